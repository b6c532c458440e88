import io
import zipfile
from decimal import Decimal

import pytest
from python_calamine import CalamineWorkbook

import arpad
from arpad import InputError
from tests.builders import EXAMPLES, HARBOUR, trf, trf_line

PLAYERS, MASTERS = EXAMPLES / "players.csv", EXAMPLES / "fjord-masters.trf"
NIGHT = """round,date,white,black,result,white_rating,black_rating
1,2026-03-07,Ann,Bob,1-0,1800,1800
1,2026-03-07,Cy,bye,1-0,1600,
2,2026-03-07,Bob,Cy,+/-,1800,1600
"""


def table(found):
    return [(each.place, each.name.partition(",")[0], each.points) for each in found]


def test_byes_and_forfeits_score_and_equal_scores_share_a_place(run_json, write):
    players = run_json("standings", write("night.csv", NIGHT))["players"]
    shown = [
        [p[key] for key in ("place", "name", "points", "performance", "change")] for p in players
    ]
    assert shown == [[1, "Ann", 1, 2600, 10], [1, "Bob", 1, 1000, -10], [1, "Cy", 1, None, 0]]
    assert [p["results"] for p in players] == [["2w1", ""], ["1b0", "3w+"], ["bye 1", "2b-"]]


def test_the_arbiters_ranks_break_ties_unless_they_contradict_the_points(write):
    assert table(arpad.standings(HARBOUR).players[:2]) == [(1, "Varga", 4), (2, "Lindqvist", 4)]
    lines = trf_line(1, "Ann", 1800, "   2 w 0"), trf_line(2, "Bob", 1800, "   1 b 1")
    found = arpad.standings(write("a.trf", trf(*lines)))
    assert table(found.players) == [(1, "Bob", 1), (2, "Ann", 0)]
    assert "do not follow the points" in found.notes[0]


def test_a_reports_own_scoring_counts(write):
    lines = trf_line(1, "Ann", 1800, "   2 w 1"), trf_line(2, "Bob", 1800, "   1 b 0", "0000 - H")
    path = write("a.trf", trf("162  W 3.0    D 1.0    L 0.5", "142 3", *lines))
    assert [each.points for each in arpad.standings(path).players] == [3, 1.5]


@pytest.mark.parametrize("name", ["san-viator-2018", "karl-mala-2005", "gonzaga-2008", "gros-2010"])
def test_real_reports_have_their_own_points_and_ranks_and_the_changes_of_rate(shared, name):
    path = shared / f"samples/trf/{name}.trf"
    lines = {int(x[4:8]): x for x in path.read_text("latin-1").splitlines() if x.startswith("001")}
    found, period = arpad.standings(path), arpad.rate(path)
    assert len(found.players) == len(lines)
    for each in found.players:
        line = lines[each.player.number]
        assert (each.points, each.place) == (
            Decimal(line[80:84]),
            int(line[85:89]) or each.place,
        )
        assert each.change == period.player(f"#{each.player.number}").change


def test_an_extract_keeps_the_points_won_against_those_outside_it(shared):
    path = shared / "samples/sheets/cr-crosstable-swiss-top150.xlsx"
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    stated = {
        " ".join(row[header.index("Name")].split()): float(
            str(row[header.index("Pts. ")]).replace(",", ".")
        )
        for row in rows
    }
    assert {each.name: each.points for each in arpad.standings(path).players} == stated


@pytest.mark.parametrize(
    ("group", "names"),
    [
        ("U2035", "Lindqvist Brennan Rao"),
        ("under 2036", "Lindqvist Moreau Brennan Rao"),
        ("1796 - 2035", "Lindqvist Moreau Rao"),
        ("2168+", "Varga Okafor"),
        ("unrated", "Tanaka Silva"),
        ("U15", "Lindqvist"),  # Born in 2011, so 15 in the event's year.
        ("U14", ""),
        ("women", "Lindqvist Okafor Tanaka"),
        ("U-2000 Women", "Lindqvist"),
    ],
)
def test_prize_groups(group, names):
    (prize,) = arpad.standings(HARBOUR, rating_list=PLAYERS, prizes=group).prizes
    assert [each[:2] for each in table(prize.players)] == list(enumerate(names.split(), 1))


def test_prizes_by_score_above_expectation():
    """Each is the change in the manual's table, divided by K."""
    (prize,) = arpad.standings(HARBOUR, rating_list=PLAYERS, by="expectation").prizes
    gains = [str(each.above_expectation) for each in prize.players]
    assert gains == ["1.16", "-0.13", "-0.15", "-0.16", "-0.17", "-0.55"]


def test_a_player_whose_age_is_unknown_is_named(write):
    found = arpad.standings(write("night.csv", NIGHT), prizes=["50+, U1700"])
    assert [len(prize.players) for prize in found.prizes] == [0, 1]
    assert "50+ leaves out 3 players whose age or sex is not known: Ann; Bob; Cy" in found.notes[0]


@pytest.mark.parametrize("group", ["best hat", "U0", "U", "18-1800", "+"])
def test_a_group_that_is_not_understood(group):
    with pytest.raises(InputError, match="is not a prize group"):
        arpad.standings(HARBOUR, prizes=group)


def test_one_workbook_is_named_after_the_event(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        run("standings", MASTERS, "--prize", "women", "--workbook").stdout
        == "Wrote fjord-masters.xlsx.\n"
    )
    data = (tmp_path / "fjord-masters.xlsx").read_bytes()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {name: workbook.get_sheet_by_name(name).to_python() for name in workbook.sheet_names}
    assert list(sheets)[:5] == ["Standings", "Cross-table", "Prizes", "Changes", "Norms"]
    assert all(
        cell[0].isupper() and "_" not in cell for rows in sheets.values() for cell in rows[0]
    )
    assert sheets["Norms"][1][:4] == ["Aune, Sindre", "", "IM", True]
    assert (
        "<dc:title>Fjord Masters<"
        in zipfile.ZipFile(io.BytesIO(data)).read("docProps/core.xml").decode()
    )
    again = run("standings", MASTERS, "--workbook")
    assert (again.exit_code, (tmp_path / "fjord-masters.xlsx").read_bytes()) == (1, data)


def test_a_wide_cross_table_keeps_to_the_line(run, shared):
    text = run("standings", shared / "samples/pgn/grand-swiss-2021.pgn").stdout
    assert (max(map(len, text.splitlines())) <= 80, text.count("Cross-table")) == (True, 2)


def test_a_tables_own_points_are_noted_and_a_blank_rank_is_shared_only_on_equal_points(write):
    rows = [
        "Rk.,Name,Rtg,1.Rd,Pts.",
        "1,Ann,1500,3w1,3",
        "2,Bob,1600,4b1,3",
        "3,Cy,1700,1b0,0",
        ",Di,1800,2w0,0",
    ]
    found = arpad.standings(write("a.csv", "\n".join(rows)))
    assert table(found.players) == [(1, "Ann", 1), (2, "Bob", 1), (3, "Di", 0), (3, "Cy", 0)]
    assert found.notes[0].endswith("The report gives other points for Ann; Bob")


@pytest.mark.parametrize(
    "name", ["half-point bye", "Bye (requested)", "1/2 point bye", "absent", "Withdrawn"]
)
def test_a_bye_in_words_is_no_player(write, name):
    path = write("night.csv", NIGHT.replace("Cy,bye,1-0", f"Cy,{name},1/2-1/2"))
    assert table(arpad.standings(path).players) == [(1, "Ann", 1), (1, "Bob", 1), (3, "Cy", 0.5)]


def test_a_bye_without_its_points_takes_them_from_the_total_or_is_noted(write):
    rows = ["No.,Name,1.Rd,2.Rd,Total", "1,Ann,2w1,bye,2", "2,Bob,1b0,3w1,1", "3,Cy,bye ½,2b0,0.5"]
    assert table(arpad.standings(write("a.csv", "\n".join(rows))).players)[::2] == [
        (1, "Ann", 2),
        (3, "Cy", 0.5),
    ]
    untotalled = write("b.csv", "\n".join(row.rpartition(",")[0] for row in rows))
    assert "taken to score nothing, for Ann" in arpad.standings(untotalled).notes[0]


def test_a_long_events_groups_go_by_the_first_days_rating(write):
    path = write(
        "league.csv", NIGHT.replace("2,2026-03-07,Bob,Cy,+/-,1800", "2,2026-05-07,Bob,Cy,1-0,1790")
    )
    assert [each.name for each in arpad.standings(path, prizes="U1800").prizes[0].players] == ["Cy"]
