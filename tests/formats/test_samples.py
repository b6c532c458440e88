"""Real reports, spreadsheets and lists."""

import csv
import random
import zipfile
from collections import Counter

import pytest
from python_calamine import CalamineWorkbook

import arpad
from arpad import Status
from tests.builders import figures

# counts.csv leaves these out for their two-digit years; the titles give the year.
STARTS = {"armstrong": "2010-09-13", "lask": "2007-09-18", "stockholm": "2017-08-30"}


def statuses(tournaments):
    return Counter(game.status for tournament in tournaments for game in tournament.games)


def test_reports_have_their_known_counts(shared):
    rows = list(csv.DictReader((shared / "samples/counts.csv").read_text().splitlines()))
    assert len(rows) == 35
    for row in rows:
        tournaments = arpad.read(shared / "samples" / row["file"])
        is_trf = row["file"].startswith("trf")
        players = [
            (player.number if is_trf else player.fide_id or player.name, player)
            for tournament in tournaments
            for player in tournament.players
        ]
        games = statuses(tournaments)
        assert (
            row["file"],
            len({key for key, _ in players}),
            len({key for key, player in players if player.rating}),
            games[Status.PLAYED] + games[Status.VARIANT] + games[Status.NO_MOVES],
            games[Status.FORFEIT],
        ) == (
            row["file"],
            *(int(row[n]) for n in ("players", "rated_players", "played_games", "forfeited_games")),
        )
        if is_trf:
            start = row["start_date"] or STARTS[row["file"][4:].split("-")[0]]
            assert str(tournaments[0].start) == start


@pytest.mark.parametrize(
    ("name", "players", "played", "other"),
    [
        ("cr-crosstable-swiss-senior-2013-sv.xls", 120, 474, {Status.FORFEIT: 2}),
        ("cr-crosstable-swiss-club-2016-sv.xls", 57, 106, {Status.UNFINISHED: 6}),
        ("cr-crosstable-swiss-top150.xlsx", 150, 425, {Status.ONE_SIDED: 409}),
        ("cr-crosstable-roundrobin-2012-sv.xls", 13, 34, {Status.BYE: 6}),
    ],
)
def test_cross_tables(shared, name, players, played, other):
    [tournament] = arpad.read(shared / "samples/sheets" / name)
    assert (len(tournament.players), len(tournament.played)) == (players, played)
    assert other.items() <= statuses([tournament]).items()


def test_a_cross_tables_games_add_up_to_its_points_column(shared):
    path = shared / "samples/sheets/cr-crosstable-roundrobin-2012-sv.xls"
    period = arpad.rate(path, date="2012-09-01")
    scores = [period.player(name).score for name in ("Skogman", "Wennström", "Radon", "Hartmann")]
    assert scores == [5, 4.5, 4, 3.5]


def test_a_table_of_many_years_is_read_whole(shared):
    path = shared / "samples/sheets/elite-games-one-row-each.csv"
    assert statuses(arpad.read(path)) == {Status.PLAYED: 4624}
    assert sum(r.games for r in arpad.rate(path).players) == 2 * 4624
    assert sum(r.games for r in arpad.rate(path, month="2020-01").players) == 2 * 71


@pytest.mark.parametrize(
    ("name", "size", "month"),
    [
        ("lists/blitz-2012-09-whole.txt", 5873, (2012, 9)),
        ("lists/blitz-2014-09-head.txt", 3000, (2014, 9)),
        ("lists/rapid-2014-03-head.txt", 3000, (2014, 3)),
        ("lists/combined-foa-excerpt.txt", 999, None),
        ("lists/combined-excerpt.xml", 11, None),
        ("sheets/cr-startlist-brazil-2026-pt.xlsx", 47, None),
        ("sheets/cr-startlist-don-bosco-2019.xls", 150, None),
        ("sheets/cr-startlist-kuantan-2018.xlsx", 150, None),
    ],
)
def test_lists_plain_and_zipped(shared, tmp_path, name, size, month):
    path = shared / "samples" / name
    plain = arpad.read_list(path)
    assert (len(plain.entries), plain.month) == (size, month)
    with zipfile.ZipFile(tmp_path / "list.zip", "w") as archive:
        archive.write(path, path.name)
    assert arpad.read_list(tmp_path / "list.zip").entries == plain.entries
    with pytest.raises(arpad.InputError, match="`rating_list`"):
        arpad.read(path)


def test_the_columns_of_a_combined_list(shared):
    entries = arpad.read_list(shared / "samples/lists/combined-foa-excerpt.txt").entries
    player, standings, *_ = entries[0]
    assert (player.id, player.federation, player.born) == (419214, "ENG", None)
    assert list(standings.values()) == [(1736, 20, 0), (1587, 20, 10), (None, None, 0)]


def test_the_2022_candidates_winner_gains_what_the_table_gives(shared):
    # 9.5/14 at 2766, twice each against 2806, 2793, 2783, 2764, 2760, 2753 and 2750:
    # 9.5 - 2 x (.44 + .46 + .48 + .50 + .51 + .52 + .52) = 2.64.
    result = arpad.rate(shared / "samples/pgn/candidates-2022.pgn").player("Nepomniachtchi")
    assert (str(result.change), result.new_rating) == ("26.40", 2792)


def test_every_report_is_rated_within_80_columns(shared, run):
    options = {"bali": ["--rules", "2003-01"], "twic": ["--month", "2019-11"]}
    options |= {"chesscom": ["--month", "2025-04"], "elite": ["--month", "2020-01"]}
    paths = [*shared.glob("samples/trf/*"), *shared.glob("samples/pgn/*")]
    paths += [p for p in shared.glob("samples/sheets/*") if "startlist" not in p.name]
    assert len(paths) == 40
    for path in paths:
        result = run("rate", path, *options.get(path.name.split("-")[0], []))
        assert result.exit_code == 0, result.stderr
        assert max(map(len, result.output.splitlines())) <= 80, path


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("trf/made-up-utf8-bytepad.trf", "cp1252"),
        ("trf/made-up-swiss-manager-utf8-charpad.trf", "cp1252"),
        ("trf/stockholm-seniors-1-2017-rr.trf", "utf-16"),
        ("trf/irish-u19-2010.trf", "utf-8-sig"),
        ("pgn/moscow-club-2025-cyrillic.pgn", "cp1251"),
    ],
)
@pytest.mark.parametrize("newline", ["\r\n", "\r", " \n\n"])
def test_saved_again(shared, write, name, encoding, newline):
    path = shared / "samples" / name
    copy = write("copy.txt", path.read_text("utf-8").replace("\n", newline), encoding)
    assert figures(arpad.rate(copy)) == figures(arpad.rate(path))


@pytest.mark.parametrize(
    "name",
    [
        "trf/gros-2010.trf",
        "trf/stockholm-seniors-1-2017-rr.trf",
        "pgn/lichess-broadcast-uzchess-2025.pgn",
        "sheets/cr-crosstable-roundrobin-2012-sv.xls",
    ],
)
def test_damage_gives_a_result_or_a_placed_error(shared, write, name):
    chance = random.Random(name)
    whole = (shared / "samples" / name).read_bytes()
    places = []
    for _ in range(60):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(len(whole))])])
        for _ in range(4):
            data[chance.randrange(len(data))] = chance.choice(b'0159 \n"[]{=w-\xe9')
        try:
            arpad.explain(arpad.rate(write("damaged", bytes(data)), rules="2024-03"))
        except arpad.InputError as error:
            places.append(error.place or "month=" in error.remedy)
    assert places
    assert all(places)


def test_a_cross_table_saved_as_windows_csv(shared, tmp_path):
    path = shared / "samples/sheets/cr-crosstable-swiss-top150.xlsx"
    with (tmp_path / "a.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file).writerows(
            CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        )
    assert figures(arpad.rate(tmp_path / "a.csv")) == figures(arpad.rate(path))
