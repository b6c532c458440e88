"""All of a file's faults are reported together, each with its line."""

import gzip

import pytest

import arpad
from arpad import InputError
from tests.builders import fide_list, pgn_game, trf, trf_line

FILES = {
    "table": (
        "date,white,black,result,white_rating\n2026-03-07,A,B,2-0,1800\n2026-03-07,C,D,1-0,18000\n"
        "soon,A,C,1-0,1800\n2026-03-07,E,e,1-0,1800\n2026-03-07,A,B,1-0,1800,x\n2026-03-07,A,D,2-0,1800\n",
        [2, 3, 4, 5, 6, 7],
    ),
    "pgn": (
        pgn_game("A", "B", "2-0") + pgn_game("C", "D", WhiteElo=18000) + pgn_game("A", "a"),
        [5, 13, 18],
    ),
    "trf": (
        trf(
            trf_line(1, "A", 1800, "2 w 1", "3 w K"),
            trf_line(2, "B", 1800, "1 b 1"),
            trf_line(3, "C", 9999, "4 w 1", "1 b 0"),
            trf_line(4, "D", 1800, "3 w 0"),
            start="2026/13/45",
        ),
        [2, 3, 3, 5, 5],
    ),
    "cross-table": (
        "no,name,rtg,1.Rd,2.Rd\n1,A,x,2w1,\n2,B,1800,1b1,\n3,C,1800,,later\n",
        [2, 2, 4],
    ),
}


def lines_at_fault(read, *arguments, **options):
    with pytest.raises(InputError) as error:
        read(*arguments, **options)
    return [fault.place.line for fault in error.value.faults]


@pytest.mark.parametrize("kind", FILES)
def test_a_report(write, kind):
    content, lines = FILES[kind]
    assert lines_at_fault(arpad.rate, write("report", content)) == lines


def test_a_list(write):
    members = write("members.csv", "name,rating,born,id\nA,x,3000,1\nB,1800,,2\nC,1800,,2\n")
    games = write("games.pgn", pgn_game("A", "B"))
    assert lines_at_fault(arpad.read_list, members) == [2, 2, 4]
    assert lines_at_fault(
        arpad.replay, games, rating_list=write("m.csv", "name,rating\nA,x\nB,y\n")
    ) == [2, 3]
    listed = fide_list((1, "A", 9998, 20, 1990), (2, "B", 1800, 20, 1990), (3, "C", 9999, 20, 1990))
    assert lines_at_fault(arpad.read_list, write("list.txt", listed)) == [2, 4]


def test_several_files_on_the_terminal(write, run):
    paths = write("a.csv", FILES["table"][0]), write("b.pgn", FILES["pgn"][0])
    lines = run("rate", *paths).stderr.splitlines()
    assert len(lines) == 8
    assert f"{paths[0]}, lines 2, 7: '2-0' is an unknown result" in lines[0]
    assert lines[-1].startswith(f"{paths[1]}, line 18: ")


def test_reading_stops_at_a_thousand(write):
    rows = "".join(f"A,B,result {n}\n" for n in range(5000))
    with pytest.raises(InputError, match="Reading stopped after 1,000 faults") as error:
        arpad.read(write("games.csv", f"white,black,result\n{rows}"))
    assert len(str(error.value).splitlines()) == 51


def test_the_size_limit_holds_for_what_a_file_unpacks_to(write):
    with pytest.raises(InputError, match="size limit of 100 MB"):
        arpad.read(write("games.gz", gzip.compress(b"a" * 100_000_001, 1)))


def test_replay_gives_no_advice_that_it_cannot_take(write):
    games = write("games.pgn", pgn_game("A", "B", TimeControl="90 furlongs"))
    assert arpad.replay(games).notes == (
        "The time control '90 furlongs' was not understood, and is not used",
    )
    with pytest.raises(InputError) as error:
        arpad.replay(write("games.pgn", pgn_game("A", "B", Date="2026.13.45")))
    assert error.value.remedy == "Write it like 2026-03-14"


def test_a_file_that_names_nobody_is_refused_but_one_such_event_is_not(write):
    nameless = pgn_game("?", "?", Event="Study")
    with pytest.raises(InputError, match="none of the games names its players"):
        arpad.read(write("a.pgn", nameless))
    [event] = arpad.read(write("a.pgn", nameless + pgn_game("A", "B")))
    assert "1 game (line 1)" in event.notes[0]


@pytest.mark.parametrize("command", ["rate", "replay"])
def test_a_listed_row_without_a_name_is_reported(write, run, command):
    members = write("members.csv", "id,name,rating\n1,A,1800\n2,,1700\n")
    said = run(command, write("a.pgn", pgn_game("A", "B")), "--list", members).stderr
    assert "no name were passed over: line 3" in " ".join(said.split())


def test_a_link_to_itself_is_a_file_that_cannot_be_read(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(InputError, match="loop: cannot be read"):
        arpad.replay(tmp_path / "loop")
