import csv
import datetime as dt
import io

import polars as pl
import pytest

import arpad
from arpad import InputError, Score, Status
from arpad.formats import files
from tests.formats.workbooks import xlsx

HEADER = ["date", "white", "black", "result", "white_rating", "black_rating"]
ROWS = [
    ["2026-03-14", "Müller, Åsa", "Bob", "1-0", "1800", "1800"],
    ["2026-03-15", "Bob", "Cy", "1/2-1/2", "1800", "2000"],
]
NEW_RATINGS = {"Müller, Åsa": 1810, "Bob": 1795, "Cy": 1995}


def text(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def parquet():
    out = io.BytesIO()
    pl.DataFrame(TYPED, HEADER, orient="row").write_parquet(out)
    return out.getvalue()


CLEAN = text([HEADER, *ROWS])
TYPED = [[dt.date.fromisoformat(r[0]), *r[1:4], int(r[4]), int(r[5])] for r in ROWS]
SAVED = {
    "clean": CLEAN,
    "semicolons": text([HEADER, *ROWS], ";").replace("1/2-1/2", "0,5"),
    "tabs in UTF-16": text([HEADER, *ROWS], "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").replace("1/2-1/2", "½–½").encode("cp1252"),
    "titles and gaps": text([["Club games, March"], [], HEADER, ROWS[0], [""] * 6, ROWS[1]]),
    "other labels": text([["Date", "WHITE", "Black ", "Result", "WhiteElo", "Black Rtg"], *ROWS]),
    "pairing list": text([["Date", "White", "Black", "Res.", "Rtg", "Rtg"], *ROWS]),
    "Black first": text(
        [
            ["Date", "Black", "Rtg", "White", "Rtg", "Result"],
            *([r[n] for n in (0, 2, 5, 1, 4, 3)] for r in ROWS),
        ]
    ),
    "reversed": text(row[::-1] for row in [HEADER, *ROWS]),
    "day first": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-03-15", "15/3/2026"),
    "month first": CLEAN.replace("2026-03-14", "3/14/2026").replace("2026-03-15", "3/15/26"),
    "serial dates": CLEAN.replace("2026-03-14", "46095").replace("2026-03-15", "46096"),
    "formatted numbers": CLEAN.replace("2000", '"2,000"').replace("1800", "1800.0"),
    "another case": CLEAN.replace("15,Bob", "15, BOB "),
    "Excel": xlsx(Notes=[["Kept by the secretary"]], Games=[HEADER, *TYPED]),
    "Parquet": parquet(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it(write, form):
    period = arpad.rate(write("games", SAVED[form]))
    assert {result.name: result.new_rating for result in period.players} == NEW_RATINGS
    assert period.events[0].start == dt.date(2026, 3, 14)


@pytest.mark.parametrize(
    ("spelled", "status", "score"),
    [
        ("1:0", Status.PLAYED, Score.WIN),
        ("0 - 1", Status.PLAYED, Score.LOSS),
        ("0.5-0.5", Status.PLAYED, Score.DRAW),
        ("Draw", Status.PLAYED, Score.DRAW),
        ("0", Status.PLAYED, Score.LOSS),
        ("+ - -", Status.FORFEIT, Score.WIN),
        ("0F-1F", Status.FORFEIT, Score.LOSS),
        ("1-0 (forfeit)", Status.FORFEIT, Score.WIN),
        ("", Status.UNFINISHED, None),
    ],
)
def test_results(write, spelled, status, score):
    [game] = arpad.read(write("a.csv", f"white,black,result\nAnn,Bob,{spelled}\n"))[0].games
    assert (game.status, game.score) == (status, score)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (CLEAN.replace("1-0", "1-1"), 2, "unknown result"),
        (CLEAN.replace("1-0", "Jan-00"), 2, "made a date of it"),
        (CLEAN.replace("2000", "-5"), 3, "impossible rating"),
        (CLEAN.replace("2000", "NaN"), 3, "impossible rating"),
        (CLEAN.replace("Cy", "Bob"), 3, "against themselves"),
        (CLEAN.replace('"', ""), 2, "quotes"),
        (CLEAN.replace('Åsa"', "Åsa"), 2, "quotation mark"),
        (CLEAN[:-12], 3, "truncated"),
        (CLEAN[:-3], 3, "truncated"),
        (CLEAN.replace("2026-03-14", "03/04/2026"), 2, "`date_order`"),
        (CLEAN.replace("2026-03-15", "2026-02-30"), 3, "not a date"),
        ("white,black,result,white_id,black_id\nAnn,Bob,1,7,8\nCy,Bob,1,7,8\n", 3, "two players"),
        ("white,black,result,type\nA,B,1,blitz\nA,C,1,bullet\n", 3, "not a rating type"),
        ("white,black,result,w_id\nJan Kowal,B,1,5\nJanina Kowalska,C,1,5\n", 3, "two players"),
        ("Name,R1,R2\nAnn,1,0\nBob,0,1\n", 2, "no opponents"),
        ("No,Name,1,2\n1,A,*,1\n2,B,0,*\n1,C,*,1\n2,D,0,*\n", 4, "second table"),
        (text([HEADER]), 1, "no games"),
        ("", None, "empty"),
        (" \n\n", None, "empty"),
        ("Dear arbiter,\nthanks\n", None, "white, black and result"),
        (SAVED["Excel"][:2000], None, "truncated"),
        (SAVED["Parquet"][:500], None, "truncated"),
        (bytes(range(256)), None, "neither text nor"),
    ],
)
def test_refusals(write, content, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        arpad.read(write("a.csv", content))
    assert error.value.place.line == line


def test_size_limits(write, monkeypatch):
    large = write("large.pgn", "")
    with large.open("wb") as file:
        file.truncate(files.MAX_REPORT_BYTES + 1)
    with pytest.raises(InputError, match="size limit of 100 MB"):
        arpad.read(large)
    monkeypatch.setattr(files, "MAX_CELLS", 10)
    for form in ("clean", "Excel", "Parquet"):
        with pytest.raises(InputError, match="size limit of 10 cells"):
            arpad.read(write("games", SAVED[form]))


@pytest.mark.parametrize(
    ("columns", "first", "second", "people"),
    [
        ("white_id", "7", "8", 2),
        ("white_id", "7", "", 1),
        ("white_born", "1970", "2010", 2),
        ("white_rating", "1500", "2100", 2),
        ("white_rating,round", "1500,1", "1520,1", 2),
        ("white_rating,round", "1500,1", "1520,2", 1),
    ],
)
def test_namesakes(write, columns, first, second, people):
    content = f"white,black,result,{columns}\nAnn,Bob,1,{first}\nAnn,Cy,1,{second}\n"
    [tournament] = arpad.read(write("a.csv", content))
    assert [player.name for player in tournament.players].count("Ann") == people
    assert bool(tournament.doubts) == (columns != "white_id")


def test_surname_first_is_one_name_unless_both_orders_play(write):
    def players(*names):
        rows = [["white", "black", "result"], *([name, "Bob", "1-0"] for name in names)]
        return len(arpad.read(write("a.csv", text(rows)))[0].players) - 1

    assert (players("Li, Wen", "Wen Li"), players("Li, Wen", "Wen, Li")) == (1, 2)


def test_byes_and_missing_opponents_are_reported(write):
    content = "white,black,result\nAnn,BYE,1-0\nBob,,1-0\nRound 2\n"
    [tournament] = arpad.read(write("a.csv", content))
    assert [game.status for game in tournament.games] == [Status.BYE, Status.UNNAMED]
    assert "line 4" in tournament.notes[0]


def test_only_a_blank_time_control_is_inherited(write):
    rows = "white,black,result,time_control\nA,B,1,90+30\nA,C,1,\nA,D,1,blitz\n"
    assert [len(t.games) for t in arpad.read(write("a.csv", rows))] == [2, 1]


def test_a_column_that_looks_relevant_is_not_ignored_silently(write):
    [tournament] = arpad.read(write("a.csv", "white,black,result,White DWZ\nA,B,1,1800\n"))
    assert "White DWZ" in tournament.notes[0]


def test_sheets_are_one_event_unless_their_names_give_other_types(write):
    header = ["white", "black", "result", "white_rating", "black_rating"]
    games = [["A", opponent, "1-0", 1800, 1800] for opponent in "BCD"]
    book = xlsx(R1=[header, games[0]], R2=[header, games[1]], Blitz=[header, games[2]])
    period = arpad.rate(write("a.xlsx", book))
    assert [(e.type, len(e.tournament.games)) for e in period.events] == [
        ("standard", 2),
        ("blitz", 1),
    ]


def test_no_games_so_far_survives_rows_that_differ(write):
    rows = "white,black,result,white_rating,white_games\nAnn,Bob,1,1800,0\nANN,Cy,1,1800,0\n"
    assert arpad.rate(write("a.csv", rows)).player("Ann").k == 40


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, pl.Binary])
def test_a_small_parquet_file_of_endless_text_is_refused(tmp_path, kind):
    cell = pl.lit("x" * 100_000).cast(kind)
    pl.select(white=pl.repeat(cell, 6000), result=1).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(arpad.InputError, match="500 MB when unpacked"):
        arpad.read(tmp_path / "a.parquet")


def test_a_nested_column_is_never_unpacked(tmp_path, monkeypatch):
    pl.select(white=pl.lit("A"), black=pl.lit("B"), result=1, moves=["e4"]).write_parquet(
        tmp_path / "a"
    )
    collect, seen = pl.LazyFrame.collect, set()

    def watched(frame, **options):
        seen.update((table := collect(frame, **options)).columns)
        return table

    monkeypatch.setattr(pl.LazyFrame, "collect", watched)
    assert len(arpad.read(tmp_path / "a")[0].games) == 1
    assert ("white" in seen, "moves" in seen) == (True, False)


def test_a_forfeit_in_a_column_without_a_label_is_pointed_out(write):
    (event,) = arpad.read(write("a.csv", "white,black,result,\nAnn,Bob,1-0,won by default\n"))
    assert "'won by default' on line 2" in " ".join(event.notes)
