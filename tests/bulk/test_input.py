"""However the games arrive, the ratings are the same, or an error says why not."""

import bz2
import datetime as dt
import gzip
import io
import lzma
import random
import subprocess
import sys
import zipfile
from importlib import import_module

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import arpad
from arpad.bulk import copies, spool
from arpad.formats.archives import HEAD_BYTES
from arpad.formats.stream import pgn, tables
from tests.builders import fide_list, pgn_game, trf, trf_line
from tests.bulk import reference
from tests.bulk.helpers import RESULTS, by_name, frame, games, notes

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

ROWS = games(7)
EXPECTED = pytest.approx(reference.elo(ROWS, "game", 20, 0))
CSV = frame(ROWS).write_csv()


def as_pgn(rows, moves="1. e4 e5"):
    """Each game has a board of its own, so that none is a copy of another."""
    return "".join(
        pgn_game(w, b, RESULTS[s], moves, Date=f"{d:%Y.%m.%d}", Board=n)
        for n, (w, b, s, d) in enumerate(rows)
    )


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("games", data)
    return buffer.getvalue()


def parquet():
    frame(ROWS).write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


PACKERS = [zstd.compress, gzip.compress, bz2.compress, lzma.compress, zipped]
FILES = {"pgn": as_pgn(ROWS).encode(), "csv": CSV.encode(), "parquet": parquet()}


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
@pytest.mark.parametrize("kind", FILES)
def test_every_format_in_every_packing(write, kind, pack):
    assert by_name(arpad.replay(write("games", pack(FILES[kind])))) == EXPECTED


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("kept", [0.5, 0.9999])
@pytest.mark.parametrize("times", [1, 100])
def test_a_truncated_archive_is_an_error(write, pack, kept, times):
    data = pack(FILES["pgn"] * times)
    with pytest.raises(arpad.InputError, match="cut short"):
        arpad.replay(write("games.pgn", data[: int(kept * len(data))]))


@pytest.mark.parametrize("data", [FILES["pgn"][:-12], FILES["pgn"][:-40], FILES["parquet"][:-9]])
def test_a_truncated_file_is_an_error(write, data):
    with pytest.raises(arpad.InputError, match=r"truncated|cut short"):
        arpad.replay(write("games", data))


def test_a_cut_anywhere_in_the_last_game_is_noticed(write):
    whole, last = as_pgn(ROWS[:2]), as_pgn(ROWS[2:3]).rstrip()
    for kept in range(1, last.index("e5")):
        with pytest.raises(arpad.InputError, match="truncated"):
            arpad.replay(write("games.pgn", whole + last[:kept]))


@pytest.mark.parametrize("data", [FILES["parquet"], gzip.compress(FILES["pgn"])], ids=len)
def test_standard_input(data):
    command = [sys.executable, "-m", "arpad", "replay", "-", "--format", "csv"]
    printed = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    assert dict(pl.read_csv(printed).select("name", "rating").rows()) == EXPECTED


def test_a_glob_takes_each_file_once_in_order_of_name(write, tmp_path):
    write("b.pgn", as_pgn(ROWS[100:]))
    first = write("a.pgn", as_pgn(ROWS[:100]))
    assert by_name(arpad.replay(tmp_path / "*.pgn", first)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (as_pgn(ROWS).replace("\n", "\r\n"), "utf-8-sig"),
        (as_pgn(ROWS).replace("\n", "\r"), "utf-8"),
        (as_pgn(ROWS), "utf-16"),
        (as_pgn(ROWS).replace("\n\n", "\n"), "utf-8"),
        (as_pgn(ROWS, '1. e4 {a remark\n[White "Nobody"]\n0-1} e5 ; 1-0 {\n'), "utf-8"),
        ("Our games\n\n" + CSV.upper().replace(",", ";").replace("\n", "\r\n\r\n"), "utf-8-sig"),
        (CSV.replace(",", "\t"), "utf-16"),
    ],
    ids=range(7),
)
def test_files_as_people_save_them(write, text, encoding):
    assert by_name(arpad.replay(write("games", text, encoding))) == EXPECTED


@pytest.mark.parametrize("kind", ["pgn", "csv"])
def test_a_file_of_many_batches(write, monkeypatch, kind):
    monkeypatch.setattr(tables, "CHUNK_BYTES", 100_003)
    monkeypatch.setattr(pgn, "CHUNK_BYTES", 100_003)
    rows = [(f"{w}, Å", f"{b}, Å", *rest) for w, b, *rest in games(8, 3000, 40)]
    remark = "long " * 100 + "\n" + "long " * 100
    padded = frame(rows).with_columns(remark=pl.lit(remark))
    text = as_pgn(rows, f"1. e4 {{{remark}}}") if kind == "pgn" else padded.write_csv()
    assert len(text) > 1.4 * HEAD_BYTES
    found = by_name(arpad.replay(write("games", text)))
    assert found == pytest.approx(reference.elo(rows, "game", 20, 0))


def test_unsorted_files_are_put_in_order(monkeypatch):
    monkeypatch.setattr(spool, "WINDOW_GAMES", 40)
    mixed = random.Random(1).sample(ROWS, len(ROWS))
    found = arpad.replay(*(frame(mixed[n : n + 50]) for n in range(0, len(ROWS), 50)))
    in_order = sorted(mixed, key=lambda game: game[3])
    assert by_name(found) == pytest.approx(reference.elo(in_order, "game", 20, 0))
    assert "put in order" in notes(found)


def test_the_time_of_day_orders_a_days_games(write):
    late = pgn_game("A", "B", "1-0", UTCDate="2026.03.07", UTCTime="21:00:00")
    early = pgn_game("A", "B", "0-1", UTCDate="2026.03.07", UTCTime="09:00:00")
    assert by_name(arpad.replay(write("games.pgn", late + early)))["A"] > 1500


@pytest.mark.parametrize(
    ("convert", "kind"),
    [
        (pl.DataFrame.lazy, pl.DataFrame),
        (pl.DataFrame.to_pandas, pd.DataFrame),
        (pl.DataFrame.to_arrow, pa.Table),
    ],
)
def test_a_frame_comes_back_as_its_own_kind(convert, kind):
    players = arpad.replay(convert(frame(ROWS))).players
    assert isinstance(players, kind)
    assert dict(pl.DataFrame(players).select("name", "rating").rows()) == EXPECTED


def test_bad_games_are_counted_and_never_reach_a_rating():
    day, nan = dt.datetime(2026, 3, 7), float("nan")
    rows = [("A", "B", 1.0), (nan, "B", 1.0), ("A", "?", 0.0), ("A", " a", 1.0), ("A", "C", 0.7)]
    rows += [("A", "C", nan)]
    found = arpad.replay(pd.DataFrame(rows, columns=["white", "black", "score"]).assign(date=day))
    assert found.players[["name", "rating"]].to_numpy().tolist() == [["A", 1510], ["B", 1490]]
    assert sum(found.left_out.values()) == 5
    assert "2 games: a missing name (the frame, line 3" in notes(found)
    assert found.left_out["a player against themselves"] == 1


def test_unfinished_games_are_reported_with_their_line(write):
    path = write("games.pgn", pgn_game("A", "B") + pgn_game("A", "C", "*"))
    found = arpad.replay(path)
    assert (found.games, found.left_out) == (1, {"unfinished": 1})
    assert f"unfinished ({path}, line 9)" in notes(found)


def test_speeds_and_variants_are_separate_pools(write):
    kinds = [
        {"Event": "Rated Blitz game", "TimeControl": "180+2"},
        {"Event": "Hourly Arena", "TimeControl": "120+1"},
        {"Event": "Hourly Arena", "TimeControl": "120+2"},
        {"Event": "Rated Atomic game", "TimeControl": "180+2", "Variant": "Atomic"},
    ]
    text = "".join(pgn_game("A", "B", Site="https://lichess.org/abcd1234", **k) for k in kinds)
    path = write("dump.pgn", text)
    found = arpad.replay(path).players.filter(name="A").select("pool", "games").rows()
    assert found == [("lichess atomic", 1), ("lichess blitz", 2), ("lichess bullet", 1)]
    assert by_name(arpad.replay(path, one_pool=True), "games") == {"A": 4, "B": 4}


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "empty"), ("name,rating\nA,1500\n", "games"), (pgn_game("A", "B", "*"), "unfinished")],
)
def test_nothing_to_rate_is_an_error(write, content, message):
    with pytest.raises(arpad.InputError, match=message):
        arpad.replay(write("games", content))


def test_real_pgn_gives_what_rates_reader_gives(shared):
    paths = sorted(shared.glob("games/lichess-league-*.pgn"))
    played = [
        (game.white.name.lower(), game.black.name.lower())
        for path in paths
        for event in arpad.read(path)
        for game in event.games
        if game.status in (arpad.Status.PLAYED, arpad.Status.VARIANT)
    ]
    found = arpad.replay(paths, one_pool=True)
    counts = pl.Series([name for pair in played for name in pair]).value_counts()
    assert {name.lower(): n for name, n in by_name(found, "games").items()} == dict(counts.rows())


@pytest.mark.parametrize(
    ("late", "early"),
    [
        ("1/13/2024 1:00:00 PM", "1/13/2024 11:00:00 AM"),
        ("1/13/2024 1:00 am", "1/13/2024 12:30 am"),
        ("2024-01-01T09:00:00-05:00", "2024-01-01T12:00:00.250+01:00"),
        ("1700000001", "1700000000999"),
        pd.to_datetime(["2023-10-29 01:10Z", "2023-10-29 00:50Z"]).tz_convert("Europe/Berlin"),
    ],
)
@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("label", ["date", "timestamp"])
def test_times_in_other_spellings(late, early, convert, label):
    table = pd.DataFrame({"white": "A", "black": "B", "result": [1, 0], label: [late, early]})
    assert "put in order" in notes(arpad.replay(convert(table)))


@pytest.mark.parametrize("blank", ["NA", "N/A", "NULL", "None", r"\N", "??", "N.N."])
def test_a_blank_in_any_spelling_is_no_player(write, blank):
    found = arpad.replay(write("games.csv", f"white,black,result\n1,2.0,1\n2,{blank},1\n"))
    assert (by_name(found), found.left_out) == ({"1": 1510, "2": 1490}, {"a missing name": 1})


@pytest.fixture
def long_table(write):
    """Its end is past the part that the reader of small files takes."""

    def long_table(end):
        rows = f"13/01/2024,A,B,{'x' * 1000},1/2-1/2\n" * 2100
        return write("games.csv", f"date,white,black,remark,result\n{rows}{end}")

    return long_table


@pytest.mark.parametrize(
    ("end", "winner"),
    [
        ('05/02/2024, "A", "B",, "1-0"\n', "A"),
        ('05/02/2024,O"Neil,B,,1-0\n', 'O"Neil'),
        ("05/02/2024,A,B,,1-0,,\n", "A"),
    ],
)
def test_untidy_rows_late_in_a_long_table(long_table, end, winner):
    found = by_name(arpad.replay(long_table(end)))
    assert (found[winner], found["B"]) == (1510, 1490)


@pytest.mark.parametrize("end", ["14/01/2024,A,B,,1", "14/01/2024,A,B,,1-0,,x\n", "x,A,B,,1-0\n"])
def test_faults_late_in_a_long_table(long_table, end):
    with pytest.raises(arpad.InputError, match="line 2102"):
        arpad.replay(long_table(end))


def test_a_file_beside_its_archive_counts_once_or_is_refused(write, tmp_path):
    for kind in ("pgn", "csv"):
        write(f"a.{kind}", FILES[kind])
        write(f"a.{kind}.gz", gzip.compress(FILES[kind]))
    assert by_name(arpad.replay(tmp_path / "a.pgn*")) == EXPECTED
    with pytest.raises(arpad.InputError, match="same games as"):
        arpad.replay(tmp_path / "a.csv*")


def test_one_unit_holds_for_a_column_of_time_controls(write):
    rows = "white,black,result,time control\nA,B,1,60+0\n"
    minutes, seconds = (arpad.replay(write("g.csv", t)) for t in (rows, rows + "A,B,1,300+2\n"))
    assert (set(minutes.players["pool"]), set(seconds.players["pool"])) == ({"standard"}, {"blitz"})
    assert "assumed to start with minutes" in notes(minutes)


@pytest.mark.parametrize(
    "text", [as_pgn(ROWS).replace("\n", " "), as_pgn(ROWS).rstrip() + " {end}"], ids=len
)
def test_pgn_on_one_line_or_with_a_last_remark(write, text):
    assert by_name(arpad.replay(write("games.pgn", text))) == EXPECTED


def test_results_for_pandas_can_be_plotted(tmp_path):
    table = frame(ROWS).to_pandas().set_index("date")
    arpad.plot(arpad.replay(table, follow="P0"), out := tmp_path / "chart.svg")
    assert "<!-- 2024 -->" in out.read_text("utf-8")
    arpad.plot(arpad.compare(table), out)
    assert "Calibration on 300 games" in out.read_text("utf-8")


@pytest.mark.parametrize("source", [{"white": []}, pd.Series([1]), io.StringIO(CSV)])
def test_other_objects_are_refused(source):
    with pytest.raises(arpad.InputError, match="no source of games"):
        arpad.replay(source)


def test_a_file_with_no_played_game_spoils_no_other(write):
    unplayed = write("b.csv", "date,white,black,result,time_control\n2026-03-01,A,B,*,90+30\n")
    found = arpad.replay(write("a.pgn", pgn_game("A", "B")), unplayed)
    assert (found.games, found.left_out) == (1, {"unfinished": 1})


def test_a_partial_date_after_the_events_first_day_keeps_its_place(write):
    may = pgn_game("A", "B", "1-0", Date="2026.05.02", EventDate="2026.01.10")
    september = pgn_game("A", "B", "0-1", Date="2026.09.??", EventDate="2026.01.10")
    assert by_name(arpad.replay(write("games.pgn", may + september)))["B"] > 1500


def test_one_unit_holds_through_a_tables_batches(write):
    rows = "".join(f"A,B,1,{'x' * 1000},{clock}\n" for clock in ["600+0", *["60+0"] * 2100])
    found = arpad.replay(write("games.csv", f"white,black,result,remark,time control\n{rows}"))
    assert set(found.players["pool"]) == {"blitz"}


@pytest.mark.parametrize("seed", range(5))
def test_copies_are_found_however_far_apart(monkeypatch, seed):
    monkeypatch.setattr(copies, "GENERATION", 10)
    chance, numbered = random.Random(seed), frame(ROWS).with_row_index("round", 1)
    parts = [numbered.slice(first, 30) for first in range(0, len(ROWS), 30)]
    again = [numbered.slice(chance.randrange(280), 20) for _ in range(4)]
    again.append(numbered.sample(20, with_replacement=True, seed=seed))
    found = arpad.replay(*parts, *again)
    assert (by_name(found), found.left_out) == (EXPECTED, {"a copy of an earlier game": 100})


def test_a_day_that_does_not_exist_keeps_its_month_or_year():
    days = ["1926.05.30", "1926.06.31", "1926.07.??", "1927.??.15", "1928.19.11", "??.03.1929"]
    table = pl.DataFrame({"white": "A", "black": "B", "result": 1, "date": days})
    found = arpad.replay(table, follow="A")
    expected = ["1926-05-30", "1926-06-01", "1926-07-01", "1927-01-01", "1928-01-01", "1929-03-01"]
    assert [f"{time:%F}" for time in found.history["time"]] == expected
    assert "'1926.06.31' (the frame, line 3)" in notes(found)


def test_three_centuries_of_real_games(shared):
    found = arpad.replay(shared / "games/history.parquet")
    assert found.games + sum(found.left_out.values()) == 380_187
    assert "a copy of an earlier game" not in found.left_out


def test_one_encoding_holds_for_all_of_a_files_chunks(write, monkeypatch):
    """On its own, a chunk with only the last name would pass for Western European."""
    monkeypatch.setattr(tables, "CHUNK_BYTES", 100_003)
    names = ["Иванов Сергей", "Петрова Анастасия", "Кузнецов Дмитрий", "Ян"]
    plain = f"A,B,1,{'x' * 1000}\n"
    cyrillic = "".join(f"{name},B,1,\n" for name in names[:3]) * 3000
    rows = [plain * 2090, cyrillic, plain * 300, "Ян,B,1,\n"]
    found = arpad.replay(write("games.csv", "white,black,result,notes\n" + "".join(rows), "cp1251"))
    assert set(by_name(found)) == {"A", "B", *names}
    assert notes(found).count("The text is assumed") == 1


def test_a_reports_namesakes_stay_two_players(write):
    lines = [
        trf_line(1, "Li, Wen", 1800, "3 w 1"),
        trf_line(2, "Li, Wen", 1500, "4 w 0"),
        trf_line(3, "Ash", 1800, "1 b 0"),
        trf_line(4, "Bay", 1800, "2 b 1"),
    ]
    players = arpad.replay(write("a.trf", trf(*lines))).players
    assert players.filter(name="Li, Wen")["rating"].to_list() == [1510, 1490]


def test_a_cross_tables_own_id_is_not_taken_for_fides(write):
    grid = write("grid.csv", 'id,name,1,2\n17,"Ash, Ann",*,1\n18,"Bay, Bob",0,*\n')
    listed = write("list.txt", fide_list((100011, "Ash, Ann", 1800, 20, 1990)))
    found = arpad.replay(grid, rating_list=listed).players.filter(name="Ash, Ann")
    assert (found["games"].to_list(), found["rating"].item() > 1800) == ([1], True)


def test_an_exports_apostrophe_is_no_part_of_a_name():
    table = pl.DataFrame({"white": ["'=Ann"], "black": ["'t Hart"], "result": [1]})
    assert set(by_name(arpad.replay(table))) == {"=Ann", "'t Hart"}


def test_progress_says_what_is_being_done(write):
    labels = []
    arpad.replay(frame(ROWS), progress=lambda items, label, unit: labels.append(label) or items)
    assert labels == ["Reading", "Rating"]
