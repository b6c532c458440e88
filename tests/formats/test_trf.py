import datetime as dt

import pytest

import arpad
from arpad import InputError, Status
from tests.builders import HARBOUR, trf, trf_line


def pair(white="2 w 1", black="1 b 0", **details):
    return trf(
        trf_line(1, "Ann", 1800, white, **details), trf_line(2, "Bob", 1700, black, **details)
    )


def test_every_field(write):
    line = trf_line(1, "Ann", "0951", "0000 - H", id=1503014, born="1990/04/02", title="wf")
    [player] = arpad.read(write("a.trf", trf(line)))[0].players
    details = "Ann", 951, 1503014, None, 1990, None, None, "M", "NOR", "WFM", 1
    assert player == arpad.Player(*details, birth_date=dt.date(1990, 4, 2))


@pytest.mark.parametrize(
    ("white", "black", "status"),
    [
        ("2 W 1", "1 B 0", Status.PLAYED),
        ("2 - +", "1 - -", Status.FORFEIT),
        ("2 w -", "1 b -", Status.FORFEIT),
        ("2 w d", "1 b D", Status.NO_MOVES),
        ("2 w  ", "1 b  ", Status.UNFINISHED),
        ("2 w ?", "1 b ?", Status.UNFINISHED),
        ("2 w X", "1 b x", Status.UNFINISHED),
        ("2 w Z", "1 b Z", Status.FORFEIT),
        ("2 w +", "1 b Z", Status.FORFEIT),
        ("2 w H", "1 b H", Status.NO_MOVES),
        ("2 w 1", "1 b ?", Status.ONE_SIDED),
        ("2 w 1", "1 b  ", Status.ONE_SIDED),
        ("2 w 1", "", Status.ONE_SIDED),
        ("9 w 1", "", Status.ONE_SIDED),
        ("0000 - =", "", Status.BYE),
    ],
)
def test_results(write, white, black, status):
    [tournament] = arpad.read(write("a.trf", pair(white, black)))
    assert [game.status for game in tournament.games] == [status]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (pair(black="1 b 1"), 3, "contradict each other on the result"),
        (pair(black="1 b ="), 3, "contradict each other on the result"),
        (pair(black="1 b Z"), 3, "contradict each other on the result"),
        (pair().replace("Bob", "   "), 4, "columns"),
        (pair(black="1 w 0"), 3, "contradict each other on the colour"),
        (pair(black="3 b 0"), 3, "contradict each other on the pairing"),
        (pair(white="1 w 1", black=""), 3, "against themselves"),
        (pair(id=1503014), 4, "on two players"),
        (pair(black="1 b K"), 4, "unknown result"),
        (pair().replace("1700", "9999"), 4, "impossible rating"),
        (pair().replace("1700", "17x0"), 4, "impossible rating"),
        (pair().replace("001    2", "001    1"), 4, "start number 1"),
        (pair().replace("Bob" + " " * 9, "Bob\t"), 4, "columns"),
        (pair()[:-4], 4, "truncated"),
        (pair().replace("1 b 0", "1\nb 0"), 5, "wrapped"),
        (pair().replace(" 0.0    2", " 0.0\n   2"), 5, "wrapped"),
        (pair().replace("  1700", "1700  "), 4, "columns"),
        (pair()[:-60], 4, "truncated"),
        (pair().replace("2026/03/07", "2026/13/45"), 2, "`date`"),
        (pair().replace("2026/03/07", "10.09.13"), 2, "ambiguous"),
    ],
)
def test_refusals(write, content, line, cause):
    with pytest.raises(InputError, match=cause) as error:
        arpad.read(write("a.trf", content))
    assert error.value.place.line == line


def test_a_report_cut_between_players_is_truncated(write):
    with pytest.raises(InputError, match="ends after player 5, and games name 8"):
        arpad.read(write("a.trf", "".join(HARBOUR.read_text("utf-8").splitlines(True)[:-3])))


@pytest.mark.parametrize(
    "spelled",
    [
        "2026-03-17",
        "17/03/2026",
        "17. 03. 2026",
        "March 17, 2026",
        "17 Mar 2026",
        "03/17/2026",
        "17. März 2026",
        "17-19 March 2026",
    ],
)
def test_dates(write, spelled):
    [tournament] = arpad.read(write("a.trf", pair().replace("2026/03/07", spelled)))
    assert (str(tournament.start), tournament.notes) == ("2026-03-17", ())


def test_day_first_is_assumed_aloud_and_can_be_overruled(write):
    path = write("a.trf", pair().replace("2026/03/07", "04/03/2026"))
    [tournament] = arpad.read(path)
    assert str(tournament.start) == "2026-03-04"
    assert "assumed" in tournament.notes[0]
    assert str(arpad.read(path, date_order="mdy")[0].start) == "2026-04-03"


def test_a_surplus_round_cell(write):
    content = trf(
        trf_line(1, "Ann", 1800, "0000 - F", "2 w =", "0000   -"),
        trf_line(2, "Bob", 1800, "0000 - F", "1 b ="),
    )
    ann = arpad.rate(path := write("a.trf", content)).player("Ann")
    assert (ann.games, ann.change) == (1, 0)
    [tournament] = arpad.read(path)
    assert max(game.round for game in tournament.games) == 2
    assert tournament.notes[0].endswith("passed over: round 3 on line 3")


@pytest.mark.parametrize(("header", "kept"), [("", True), ("XXR 2\n", True), ("XXR 1\n", False)])
def test_a_bye_that_is_asked_for_may_lie_ahead(write, header, kept):
    content = trf(trf_line(1, "Ann", 1800, "2 w 1", "0000 - H"), trf_line(2, "Bob", 1800, "1 b 0"))
    [tournament] = arpad.read(write("a.trf", header + content))
    assert (len(tournament.games), len(tournament.notes)) == ((2, 0) if kept else (1, 1))


@pytest.mark.parametrize(
    ("ann", "bob", "changes"),
    [
        ("2 w 0", "1 b 0", [-10, -10]),
        ("2 w =", "1 b 0", [0, -10]),
        ("2 w 0", "1 b =", [-10, 0]),
        ("2 b =", "1 w 0", [0, -10]),
    ],
)
def test_an_arbiters_result_rates_each_side_on_its_own_score(write, ann, bob, changes):
    period = arpad.rate(write("a.trf", pair(ann, bob).replace("1700", "1800")))
    assert [period.player(name).change for name in ("Ann", "Bob")] == changes


@pytest.mark.parametrize("cells", [("1 b -", "2 b -", "3 b -"), ("0000 - -",) * 3, ("-",) * 3])
def test_the_nameless_line_of_an_odd_round_robin_is_the_bye(write, cells):
    content = trf(
        trf_line(1, "Ann", 1800, "4 w +", "3 w 1", "2 w 1"),
        trf_line(2, "Bob", 1800, "3 w =", "4 w +", "1 b 0"),
        trf_line(3, "Cy", 1800, "2 b =", "1 b 0", "4 w +"),
        trf_line(4, "", None, *cells),
    )
    [tournament] = arpad.read(path := write("a.trf", content))
    assert [player.name for player in tournament.players] == ["Ann", "Bob", "Cy"]
    assert [game.status for game in tournament.games].count(Status.BYE) == 3
    assert tournament.notes == ("The nameless line 6 is taken to stand for a bye",)
    assert arpad.rate(path).player("Ann").change == 20


def test_a_birth_date_without_a_full_year_is_not_dropped_in_silence(write):
    [tournament] = arpad.read(write("a.trf", trf(trf_line(1, "Ann", 1800, born="12.04.11"))))
    assert "'12.04.11' on line 3" in tournament.notes[0]


def test_namesakes_stay_apart(write):
    period = arpad.rate(write("a.trf", pair().replace("Bob", "Ann").replace("1700", "1800")))
    assert [period.player(number).new_rating for number in ("#1", "#2")] == [1810, 1790]


def test_a_given_date_stands_in_for_an_unreadable_one(write):
    path = write("a.trf", pair().replace("2026/03/07", "Easter 2026"))
    assert str(arpad.rate(path, date="2026-04-05").events[0].start) == "2026-04-05"
