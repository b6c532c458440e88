"""`columns`: its text, the tables that it applies to, and the refusals that propose it."""

import re
import shlex
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arpad
from arpad import InputError
from arpad.events.reading import Reports, read_options
from arpad.formats.column_map import ColumnMap
from tests.formats.workbooks import xlsx

GAMES = "Tag,Eins,Zwei,Ort,Pkt\n2026-03-03,Ann,Bob,Hall,1-0\n2026-03-03,Bob,Cy,Hall,½-½\n"
MEMBERS = "Wer,Zahl,k\nAnn,1800,20\nBob,1800,20\nCy,1800,20\n"
OF_GAMES, OF_MEMBERS = "white=Eins,black=Zwei,result=Pkt,date=Tag", "name=Wer,rating=Zahl"
BOTH = f"{OF_GAMES},{OF_MEMBERS}"


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write("games.csv", GAMES), write("members.csv", MEMBERS)


LABELS = st.text('ab ,="#é', min_size=1).map(lambda text: " ".join(text.split())).filter(bool)


@given(st.lists(LABELS, min_size=3, max_size=3, unique=True))
def test_a_mappings_text_parses_back_to_it(labels):
    mapping = ColumnMap.parse({"white": labels[0], "ignore": labels[1:]})
    assert [entry.label for entry in mapping.entries] == labels
    assert ColumnMap.parse(str(mapping)) == mapping


def test_a_meaning_may_be_spelt_as_a_label_is():
    typed = ' Player 1 = Eins , WhiteElo="Zahl, alt",Color=Farbe,'
    assert str(ColumnMap.parse(typed)) == 'player1=Eins,white_rating="Zahl, alt",colour=Farbe'


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Eins", "does not name a column"),
        ("white=", "no column is named for white"),
        ("whit=Eins", "Perhaps you meant white"),
        ("Eins=white", "the meaning first"),
        ("white=Eins,black=eins", "two meanings"),
        ("brackets=elo", "brackets=rating"),
        (["white"], "a list does not name columns"),
        (f"{OF_GAMES},event=Place", "no table has a column 'Place'. The columns are: Tag; Eins"),
        (f"{OF_GAMES},peak=Ort", "no use for peak"),
        (f"{OF_GAMES},white=Ort", "two columns hold the white name"),
    ],
)
@pytest.mark.parametrize("call", [arpad.read, arpad.replay])
def test_mistakes(files, call, typed, said):
    with pytest.raises(InputError, match=said):
        call(files[0], columns=typed)


def test_columns_without_any_table(write):
    pgn = write("a.pgn", '[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n\n1-0\n')
    with pytest.raises(InputError, match="none of the files is a table"):
        arpad.rate(pgn, columns="white=Home")


@pytest.mark.parametrize(
    ("command", "columns", "shown"),
    [
        ("rate games.csv --list members.csv", BOTH, "1810"),
        ("norms games.csv --list members.csv --player Ann", BOTH, "Ann"),
        ("need games.csv Cy --player Ann --list members.csv --target 1815", BOTH, "1815"),
        ("need Ann Bob:win Cy --list members.csv", OF_MEMBERS, "1800"),
        ("forecast games.csv --list members.csv --runs 100", BOTH, "Cy"),
        ("forecast members.csv --runs 100", OF_MEMBERS, "Cy"),
        ("live games.csv --list members.csv --list-month 2026-03", BOTH, "1810"),
        ("replay games.csv --list members.csv", BOTH, "1810"),
        ("compare games.csv --list members.csv --system elo", BOTH, "elo"),
        ("top members.csv", OF_MEMBERS, "1800"),
        ("lookup Ann --list members.csv", OF_MEMBERS, "1800"),
        ("calc Ann Bob:win --list members.csv", OF_MEMBERS, "1810"),
    ],
)
def test_every_command_takes_them(files, run, command, columns, shown):
    done = run(*command.split(), "--columns", columns)
    assert (done.exit_code, shown.lower() in done.stdout.lower()) == (0, True), done.stderr
    mistyped = run(*command.split(), "--columns", f"{columns},born=Jahr")
    assert (mistyped.exit_code, "no table has a column 'Jahr'" in mistyped.stderr) == (1, True)


def test_frames_take_a_mapping(files):
    games, members = map(pl.read_csv, files)
    columns = {"white": "Eins", "black": "Zwei", "result": "Pkt", "name": "Wer", "rating": "Zahl"}
    assert arpad.replay(games, rating_list=members, columns=columns).players["rating"][0] == 1810


def test_a_games_label_does_not_spoil_the_members_sheet(write):
    book = xlsx(
        Games=[["Name", "Gegen", "Pkt"], ["Ann", "Bob", "1-0"]],
        Members=[["Name", "Zahl", "K"], ["Ann", 1800, 20], ["Bob", 1800, 20]],
    )
    path, columns = write("club.xlsx", book), "white=Name,black=Gegen,result=Pkt,rating=Zahl"
    assert arpad.rate(path, rating_list=path, columns=columns).player("Ann").new_rating == 1810


def test_naming_one_side_names_its_other_columns_and_the_other_side(write):
    path = write("a.csv", "Home,Home Elo,Away,Away Elo,Score\nAnn,1800,Bob,2000,Home win\n")
    [game] = arpad.read(path, columns="black=Home")[0].games
    assert (game.black.name, game.black.rating, game.white.rating) == ("Ann", 1800, 2000)
    assert (game.score, game.colours_known) == (0, True)


def test_ignored_repeated_and_unlabelled_columns(write):
    path = write("a.csv", "White,Black,,Zahl,Zahl,Rated,Ort\nAnn,Bob,1-0,1800,2000,no,Hall\n")
    columns = "result=#3,black_rating=Zahl#2,white_rating=Zahl,ignore=Rated,ignore=Ort"
    [event] = arpad.read(path, columns=columns)
    assert ([p.rating for p in event.players], len(event.played), event.notes) == (
        [1800, 2000],
        1,
        (),
    )


@pytest.mark.parametrize(
    "content",
    [
        GAMES,
        f"Vereinsmeisterschaft\n\n{GAMES.replace(',', ';')}",
        GAMES.partition("\n")[2],
        GAMES.replace("Tag,Eins,Zwei,Ort,Pkt", 'Date,White,Black,Venue,"How it ""ended"", $"'),
        GAMES.replace("Eins,Zwei", "Name,Vs"),
        GAMES.replace("Tag,Eins,Zwei,Ort,Pkt", "Date,Player,Vs,Rating,Result").replace("Hall", ""),
        xlsx(Spiele=[line.split(",") for line in GAMES.splitlines()]),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("command", ["rate", "replay"])
def test_a_refusal_proposes_columns_that_work(write, run, run_json, command, content):
    path = write("games", content)
    refused = run(command, path)
    assert (refused.exit_code, "The columns are: " in refused.stderr) == (1, True)
    option = re.search(r"""--columns ("[^"]*"|'[^']*')""", " ".join(refused.stderr.split()))[0]
    players = run_json(command, path, *shlex.split(option))["players"]
    assert {player["name"] for player in players} == {"Ann", "Bob", "Cy"}
    assert str(arpad.read(path, columns=shlex.split(option)[1])[0].start) == "2026-03-03"


def test_a_refusal_names_what_is_found_and_what_is_missing(write, files):
    with pytest.raises(
        InputError, match=r"are: Home; Away; Ort\. None is known to hold result"
    ) as e:
        arpad.read(write("a.csv", "Home,Away,Ort\nAnn,Bob,Hall\n"))
    assert e.value.settings == (arpad.Setting("columns", "result=LABEL"),)
    with pytest.raises(InputError, match="are: Wer; Zahl; k") as e:
        arpad.read_list(files[1])
    assert e.value.settings == (arpad.Setting("columns", OF_MEMBERS),)


def test_a_sheet_of_games_that_is_left_out_is_named(write):
    book = xlsx(
        League=[["White", "Black", "Result"], ["Ann", "Bob", "1-0"]],
        Cup=[line.split(",") for line in GAMES.splitlines()],
    )
    path = write("club.xlsx", book)
    for notes in (arpad.read(path)[0].notes, arpad.replay(path).notes):
        assert "'Cup' are left out" in notes[0]
        assert "player1=Eins,player2=Zwei,result=Pkt" in notes[0]


def test_a_table_uses_the_first_earlier_mapping_that_fits_it(files):
    swapped = "white=Zwei,black=Eins,result=Pkt"
    earlier = "white=Eins,black=Drei,result=Pkt", f"{swapped},{OF_MEMBERS}", OF_GAMES

    def first_game(path, columns=None):
        options = read_options(None, None, None, columns)
        options = replace(options, remembered=tuple(map(ColumnMap.parse, earlier)))
        [event] = Reports([path], options).by_file()[0].tournaments
        return event.games[0].white.name, any(swapped in note for note in event.notes)

    assert first_game(files[0]) == ("Bob", True)
    assert first_game(files[0], OF_GAMES) == ("Ann", False)
    files[0].write_text("White,Black,Result\nAnn,Bob,1-0\n")
    assert first_game(files[0]) == ("Ann", False)
