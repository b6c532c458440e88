"""Cross-tables: whom the opponents' numbers mean, and the forms in which tables come."""

import csv
import random
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

import arpad
from arpad import InputError, Score, Status
from tests.formats.workbooks import xlsx

SWISS = [
    ["Spring Open"],
    ["Time control (Rapid) : 15+10"],
    ["Date : 2026/04/11 to 2026/04/12"],
    ["Rk.", "", "Name", "Rtg", "1.Rd", "2.Rd"],
    [1, "IM", "Ann", 1800, "2w1", "3b½"],
    ["", "", "Bob", 1800, "1b0", -1],
    [3, "", "Cy", 1800, "-½", "1w½"],
]


@pytest.mark.parametrize("rows", [SWISS, [row[::-1] for row in SWISS]])
def test_a_swiss_cross_table(write, rows):
    period = arpad.rate(write("a.xlsx", xlsx(Sheet=rows)))
    assert [result.new_rating for result in period.players] == [1810, 1790, 1800]
    [event] = period.events
    assert (event.name, event.type, str(event.start)) == ("Spring Open", "rapid", "2026-04-11")
    assert period.player("Ann").player.title == "IM"


def test_a_double_round_robin_grid(write):
    grid = "No,Name,Rtg,1,2,3\n1,Ann,1800,*,1 1,½ 0\n2,Bob,1800,0 0,*,\n3,Cy,1800,½ 1,,*\n"
    period = arpad.rate(write("a.csv", grid))
    assert [result.new_rating for result in period.players] == [1810, 1780, 1810]
    with pytest.raises(InputError, match=r"line 2: .* contradict"):
        arpad.read(write("a.csv", grid.replace("0 0", "0 1")))


def test_a_cross_is_blank_only_on_the_diagonal(write):
    grid = "No,Name,1,2,3\n1,Ann,X,1,\n2,Bob,0,X,?\n3,Cy,,?,X\n"
    assert len(arpad.read(write("a.csv", grid.replace("?", "")))[0].games) == 1
    with pytest.raises(InputError, match="lines 3, 4: 'x' is an unknown result"):
        arpad.read(write("a.csv", grid.replace("?", "x")))


def test_a_round_after_a_missing_column_is_read(write):
    [tournament] = arpad.read(write("a.csv", "Name,1.Rd,3.Rd\nAnn,2w1,2b0\nBob,1b0,1w1\n"))
    assert [game.round for game in tournament.played] == [1, 3]


ONE_ROUND = [
    "No.,,Name,Rtg,1.Rd,Pts.,Rk.",
    "1,,Ash,2000,3w1,1,2",
    "2,,Bay,1900,4w1,1,1",
    "3,,Cole,1800,1b0,0,4",
    "4,,Dunn,1500,2b0,0,3",
]


def changes(path):
    return {result.name: str(result.change) for result in arpad.rate(path).players}


def met(tournament):
    return {(game.white.name, game.black.name) for game in tournament.played}


@pytest.mark.parametrize("label", ["No.", "Start"])
def test_where_both_numbers_fit_the_sorted_column_decides(write, label):
    content = "\n".join([*ONE_ROUND, ""]).replace("No.", label)
    found = changes(write("a.csv", content))
    assert (found["Ash"], found["Bay"]) == ("4.80", "1.60")


def test_where_neither_is_sorted_the_user_is_asked(write):
    content = "\n".join([*(ONE_ROUND[n] for n in (0, 3, 1, 2, 4)), ""])
    with pytest.raises(InputError, match=r"under 'Rk\.' or under 'No\.'\. Sort the table"):
        arpad.read(write("a.csv", content))


@pytest.mark.parametrize("seed", range(12))
def test_the_games_tell_the_numbers_however_the_table_is_sorted(write, seed):
    chance = random.Random(seed)
    numbers = {label: chance.sample(range(1, 11), 10) for label in ("No.", "Rk.")}
    used, cells, games = numbers[chance.choice(["No.", "Rk."])], [[] for _ in range(10)], set()
    for _ in range(3):
        order = chance.sample(range(10), 10)
        for white, black in zip(order[::2], order[1::2], strict=True):
            cells[white].append(f"{used[black]}w1")
            cells[black].append(f"{used[white]}b0")
            games.add((f"P{white}", f"P{black}"))
    rows = [[numbers["No."][n], numbers["Rk."][n], f"P{n}", *cells[n]] for n in range(10)]
    rows.sort(key=lambda row: row[seed % 3])
    content = "No.,Rk.,Name,1.Rd,2.Rd,3.Rd\n" + "".join(",".join(map(str, r)) + "\n" for r in rows)
    assert met(arpad.read(write("a.csv", content))[0]) == games


def test_a_table_by_start_number_with_a_tie_for_first(write):
    content = "No.,Name,1.Rd,Rk.\n1,A,2w1,1\n2,B,1b0,3\n3,C,4w1,1\n4,D,3b0,3\n"
    assert met(arpad.read(write("a.csv", content))[0]) == {("A", "B"), ("C", "D")}


@pytest.mark.parametrize("name", ["roundrobin-ussa-2026", "swiss-live-jeddah-2026"])
def test_real_tables_by_start_number_add_up_to_their_points(shared, tmp_path, name):
    page = BeautifulSoup(
        (shared / f"samples/pages/cr-art5-{name}.html").read_bytes(), "html.parser"
    )
    rows = [[c.get_text().strip() for c in r.select("td,th")] for r in page.select(".CRs1 tr")]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    [event] = arpad.read(tmp_path / "a.csv")
    points = [
        sum(g.score_of(player) or 0 for g in event.games if player in (g.white, g.black))
        for player in event.players
    ]
    column = rows[0].index("Pts.")
    assert points == [100 * Decimal(row[column].replace(",", ".")) for row in rows[1:]]
    assert Status.ONE_SIDED not in {game.status for game in event.games}


@pytest.mark.parametrize(
    ("content", "ann", "bob"),
    [
        ("Name,Rtg,1.Rd\nAnn,1800,2w0\nBob,1800,1b0\n", "-10.00", "-10.00"),
        ("Name,Rtg,1.Rd\nAnn,1800,2b½\nBob,1800,1w0\n", "0.00", "-10.00"),
        ("Name,Rtg,1,2\nAnn,1800,*,0\nBob,1800,½,*\n", "-10.00", "0.00"),
    ],
)
def test_an_arbiters_result_rates_each_side_on_its_own_score(write, content, ann, bob):
    assert changes(write("a.csv", content)) == {"Ann": ann, "Bob": bob}


US = """\
------------------------------------------------------------------
 Pair | Player Name                     |Total|Round|Round|Round|
 Num  | USCF ID / Rtg (Pre->Post)       | Pts |  1  |  2  |  3  |
------------------------------------------------------------------
    1 | ANN ASH                         |3.0  |W   2|W   3|X   4|
   MI | 10000001 / R: 1800   ->1830     |N:2  |W    |B    |     |
      |            Q: 1500   ->1530     |     |     |     |     |
------------------------------------------------------------------
    2 | BOB BAY                         |1.0  |L   1|D   4|H    |
   MI | 10000002 / R: 2000P17->1950P19  |     |B    |W    |     |
------------------------------------------------------------------
    3 | CY COLE                         |1.0  |W   4|L   1|U    |
      | 10000003 / R:  700   -> 720     |     |     |W    |     |
------------------------------------------------------------------
    4 | DI DUNN                         |0.5  |L   3|D   2|F   1|
   MI | 10000004 / R: Unrated-> 900P2   |     |     |B    |     |
------------------------------------------------------------------
"""


def test_us_chess_gives_a_player_two_lines(write):
    [event] = arpad.read(path := write("a.txt", US))
    assert [(p.rating, p.id, p.fide_id) for p in event.players] == [
        (rating, 10000001 + n, None) for n, rating in enumerate([1800, 2000, 700, None])
    ]
    assert [(g.white.number, g.black.number, g.score, g.colours_known) for g in event.played] == [
        (1, 2, Score.WIN, True),
        (3, 4, Score.WIN, False),
        (3, 1, Score.LOSS, True),
        (2, 4, Score.DRAW, True),
    ]
    assert [g.status for g in event.games[4:]] == [Status.FORFEIT, Status.BYE, Status.BYE]
    assert len(arpad.read_list(path).entries) == 4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (US.replace("H    ", "K    "), "line 9: 'K' is an unknown result"),
        (US.replace("R:  700", "R:  7x0"), "line 12: '7x0' is an impossible rating"),
        (US.rsplit("\n", 3)[0] + "\n", "line 15: 'no second line'"),
        (US + US, "line 22: a second table starts here"),
    ],
    ids=["result", "rating", "cut", "sections"],
)
def test_refusals_of_us_chess_tables(write, content, cause):
    with pytest.raises(InputError, match=cause):
        arpad.read(write("a.txt", content))
