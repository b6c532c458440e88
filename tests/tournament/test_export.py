"""An export reads back as its source, in Arpad and in an independent reader."""

import datetime as dt
import random
from collections import Counter

import pytest
from gacrux.trf2json import trf2json

import arpad
from arpad import Game, InputError, Player, Score, Status, Tournament
from arpad.formats import time_control
from tests.builders import HARBOUR, pgn_game

TABLE = """round,white,black,result,white_rating,black_rating
1,Ann Ash,Bob Bay,1-0,1800,1700
1,Cy Cole,bye,1-0,1500,
2,Cy Cole,Ann Ash,+/-,1500,1800
"""


def read_back(found):
    (tournament,) = arpad.read(arpad.Upload("back.trf", found.text.encode()))
    return tournament


def contents(tournament, with_rounds=True):
    def game(each):
        sides = [
            (p and p.name, s) for p, s in zip((each.white, each.black), each.scores, strict=True)
        ]
        coloured = each.colours_known and each.black
        return (
            each.status,
            each.allocated,
            with_rounds and each.round,
            (tuple if coloured else frozenset)(sides),
        )

    players = Counter(
        (p.name, p.rating, p.fide_id, p.title, p.born, p.sex) for p in tournament.players
    )
    return players, Counter(map(game, tournament.games)), tournament.time_control, tournament.start


def independently(found):
    """The number of players, and of games that were played."""
    reader = trf2json()
    reader.parse_file(found.text, 0)
    tournament = reader.get_tournament(1)
    played = [g for g in tournament["gameList"] if g["played"] and g["white"] and g["black"]]
    return len(tournament["competitors"]), len(played)


def test_every_sample_reads_back_or_lacks_rounds(shared):
    refused, exported = set(), 0
    kinds = (
        "trf/*",
        "pgn/*",
        "sheets/cr-cross*",
        "sheets/*.csv",
        "pages/*-art[25]-*",
        "norm-events/*",
    )
    for path in (path for kind in kinds for path in shared.glob(f"samples/{kind}")):
        for source in arpad.read(path, by_month=False):
            try:
                found = arpad.export(source)
            except InputError as error:
                assert "gives no rounds" in error.cause  # noqa: PT017
                refused.add(path.stem)
                continue
            renumbered = any("a round of its own" in note for note in found.notes)
            assert contents(read_back(found), not renumbered) == contents(source, not renumbered), (
                path
            )
            exported += 1
    assert exported > 60
    assert refused == {
        *(
            "chesscom-export",
            "lichess-export",
            "moscow-club-2025-cyrillic",
            "elite-games-one-row-each",
        ),
        *("cr-crosstable-roundrobin-2012-sv", "cr-art5-roundrobin-ussa-2026"),
    }


@pytest.mark.parametrize(
    ("name", "players", "games"),
    [
        ("pgn/grand-swiss-2021.pgn", 108, 594),
        ("pgn/lichess-broadcast-world-rapid-women-2024.pgn", 110, 605),
        ("trf/karl-mala-2005.trf", 284, 970),
        ("trf/san-viator-2018.trf", 137, 396),
        ("trf/bunratty-masters-2011.trf", 34, 97),
        ("trf/made-up-utf8-bytepad.trf", 9, 7),
    ],
)
def test_an_independent_reader_finds_the_samples_counts(shared, name, players, games):
    assert independently(arpad.export(shared / "samples" / name)) == (players, games)


@pytest.mark.parametrize("seed", range(25))
def test_any_event_reads_back(seed):
    chance = random.Random(seed)
    players = [
        Player(
            f"Étoile{n}, Zoë",
            chance.choice([None, 1100 + 97 * n]),
            chance.choice([None, 9000 + n]),
            born=chance.choice([None, 1980]),
            title=chance.choice([None, "WGM", "IM"]),
        )
        for n in range(chance.randint(4, 14))
    ]
    games = []
    for round in range(1, chance.randint(2, 6)):
        order = chance.sample(players, len(players))
        for n, (white, black) in enumerate(zip(order[:-2:2], order[1:-2:2], strict=False)):
            status = (
                chance.choice([Status.PLAYED, Status.FORFEIT, Status.NO_MOVES, Status.UNFINISHED])
                if n
                else Status.PLAYED
            )
            scores = {Status.UNFINISHED: [None], Status.FORFEIT: [Score.WIN, Score.LOSS, None]}
            games.append(
                Game(white, black, chance.choice(scores.get(status, [*Score])), status, round)
            )
        games.append(Game(order[-1], None, chance.choice([*Score]), Status.BYE, round))
    source = Tournament("Open", tuple(players), tuple(games), dt.date(2026, 3, 7))
    found = arpad.export(source)
    assert contents(read_back(found)) == contents(source)
    assert not arpad.check(arpad.Upload("back.trf", found.text.encode())).errors


def test_nothing_is_invented_and_what_is_missing_is_said(run, write, tmp_path):
    result = run("export", write("spring.csv", TABLE), "--output", tmp_path / "out.trf")
    lines = (tmp_path / "out.trf").read_bytes().decode().split("\r\n")
    assert [line[:3] for line in lines] == ["062", "072", "001", "001", "001", ""]
    assert lines[4] == f"001    3      {'Cy Cole':33} 1500{'':28} 2.0    1  0000 - U     1 w +"
    for option in ("name", "city", "host", "date", "end", "arbiter", "round-dates", "time-control"):
        assert f"--{option}." in result.stderr
    assert "the FIDE id of every player" in result.stderr


def test_options_and_a_list_supply_the_rest(write):
    rows = (
        f"{name},{rating},{id},1990,F,NOR"
        for name, rating, id in [
            ("Ann Ash", 1810, 11),
            ("Bob Bay", 1700, 12),
            ("Cy Cole", 1500, 13),
        ]
    )
    found = arpad.export(
        write("spring.csv", TABLE),
        rating_list=write(
            "list.csv", "\n".join(["name,rating,fide_id,born,sex,federation", *rows])
        ),
        name="Spring\n001 Cup",
        city="Bergen",
        host="nor",
        arbiter="Lund, Eva 1500009",
        round_dates="2026-03-07, 2026-03-14",
        time_control="90+30",
        system="swiss",
    )
    back = read_back(found)
    assert (found.missing, arpad.check(arpad.Upload("a.trf", found.text.encode())).problems) == (
        (),
        (),
    )
    assert (back.name, back.federation, back.end) == ("Spring 001 Cup", "NOR", dt.date(2026, 3, 14))
    assert [(p.rating, p.fide_id, p.sex) for p in back.players] == [
        (1810, 11, "F"),
        (1700, 12, "F"),
        (1500, 13, "F"),
    ]
    assert any("Ann Ash: The list overrules the file" in note for note in found.notes)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("white,black,result\nA,B,1-0", {}, "gives no rounds"),
        ("round,white,black,result\n1,A,B,1-0\n,A,C,1-0\n2,B,C,1-0", {}, "no rounds for 1 game"),
        ("round,player1,player2,result\n1,A,B,1-0", {}, "gives no colours"),
        ("round,white,black,result\n1,A,B,1-0\n1,A,C,1-0", {}, "two different pairings"),
        ("round,white,black,result\n2026,A,B,1-0", {}, "at most 99 rounds"),
        ("event,round,white,black,result\nX,1,A,B,1-0\nY,1,A,C,1-0", {}, "there are 2 events"),
        (TABLE, {"round_dates": "2026-03-07"}, "1 date for 2 rounds"),
        (TABLE, {"round_dates": "2026-03-08,2026-03-07"}, "out of order"),
        (TABLE, {"round_dates": "2026-03-07,2026-03-08", "end": "2026-03-07"}, "outside the event"),
    ],
)
def test_refusals(write, content, options, cause):
    with pytest.raises(InputError, match=cause):
        arpad.export(write("games.csv", content), **options)


def test_the_games_of_one_round_of_a_knockout_get_rounds_of_their_own(write):
    games = [("A", "B", "1.1"), ("B", "A", "1.2"), ("C", "D", "1.1"), ("A", "C", "2.1")]
    path = write("cup.pgn", "".join(pgn_game(w, b, Round=round) for w, b, round in games))
    rounds = {(g.white.name, g.black.name): g.round for g in read_back(arpad.export(path)).games}
    assert rounds == {("A", "B"): 1, ("B", "A"): 2, ("C", "D"): 1, ("A", "C"): 3}


def test_a_last_day_that_the_report_has_wrong_is_not_made_up(write):
    path = write("a.trf", HARBOUR.read_text("utf-8").replace("052 2026/03/08", "052 2026/03/01"))
    assert "\n052" not in arpad.export(path).text
    assert "\n052 2026/03/09" in arpad.export(path, end="2026-03-09").text


def test_a_clubs_own_id_is_not_written_as_fides():
    ann, bob = Player("Ann", id=17, own_id=True), Player("B" * 40, id=18)
    found = arpad.export(Tournament("Cup", (ann, bob), (Game(ann, bob, Score.WIN, round=1),)))
    assert [(p.name, p.id) for p in read_back(found).players] == [("Ann", None), ("B" * 33, 18)]
    assert any("cut to TRF's 33 letters" in note for note in found.notes)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("90+30", "5400+30"),
        ("5400+30", "5400+30"),
        ("90 minutes + 30 seconds per move", "5400+30"),
        ("100'x40+15'+30\"", "40/6000+30:900+30"),
        ("40/120, 60", "40/7200:3600"),
        ("3+2", "180+2"),
        ("90 min, 5 sec delay", None),
        ("90 min + 30 min + 30 sec", None),
        ("120 min for 40 moves, then 30 min with 30 sec from move 41", None),
    ],
)
def test_a_rate_of_play_is_coded_only_where_it_is_plain(text, code):
    assert time_control.coded(time_control.parse(text)) == code


def test_the_source_is_never_overwritten(run, write):
    path = write("open.trf", HARBOUR.read_bytes())
    assert run("export", path, "--output", path).exit_code == 1
    assert run("export", path, "--output", path.with_suffix(".xlsx")).exit_code == 2


@pytest.mark.parametrize(
    ("date", "first"), [("2026.05.01", "042 2026/05/01"), ("2026.05.??", None)]
)
def test_dates_that_cannot_be_days_of_play_are_left_out(write, date, first):
    games = "".join(pgn_game("Ash", f"O{n}", Round=n, Date=date) for n in range(1, 10))
    found = arpad.export(write("a.pgn", games))
    assert [x for x in found.text.splitlines() if x[:3] in ("042", "052", "132")] == [first] * bool(
        first
    )
    assert sum("record 052" in each or "record 132" in each for each in found.missing) == 2


def test_the_arbiters_ranks_and_coded_system_survive(shared):
    path = shared / "samples/trf/karl-mala-2005.trf"
    before, after = (
        [(each.place, each.name) for each in arpad.standings(source).players]
        for source in (path, read_back(arpad.export(path)))
    )
    assert before == after
    swiss = shared / "faults/norms/swiss-192.trf"
    assert "192 FIDE_DUTCH_2025" in arpad.export(swiss, system="swiss").text
    assert "192" not in arpad.export(swiss, system="knockout").text.replace("swiss-192", "")
