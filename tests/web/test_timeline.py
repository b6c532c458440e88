"""What will my rating be, and when? On the calculator and on the report page."""

import shutil

import pytest
from playwright.sync_api import expect

from arpad import Book
from tests.book.helpers import FROZEN, entry
from tests.builders import EXAMPLES, fide_list
from tests.web.browsing import PHONE, press
from tests.web.helpers import words

CHRISTMAS = EXAMPLES / "christmas-open.csv"
DECEMBER = {
    "rating": 1712,
    "opponent": [1650, 1820, 1760, 1905, 1590],
    "result": [1, 0.5, 1, 0, 1],
    "date": "2026-12-05",
    "end": "2026-12-07",
    "opponent2": [1950, 1700, 1880, 1640, 1790],
    "result2": [0.5, 1, 0, 0.5, ""],
    "date2": "2026-12-26",
    "end2": "2026-12-31",
}
UNDATED = "a.csv", b"white,black,result,white_rating,black_rating\nAnn,Bob,1-0,1800,1800\n"


def timeline(page):
    return [(words(each.span), words(each.b)) for each in page.soup.select(".timeline li")]


def test_the_calculator_takes_several_events_and_a_target(visitor):
    page = visitor.page("/calculator", born=2013, target=1800, **DECEMBER)
    assert timeline(page) == [("January 2027", "1760"), ("February 2027", "1776")]
    assert "To reach 1800 on the list of February 2027: a win in the 1 game" in page.text
    assert [row[2] for row in page.rows("What you need")] == ["1760", "1780", "1800"]
    assert "Not counted yet" not in page.text
    page = visitor.page("/calculator", born=2013, target=1800, on_list="2027-01", **DECEMBER)
    assert page.rows("What you need")[-1][2] == "1801"


def test_the_calculator_invents_no_game_to_play(visitor):
    page = visitor.page("/calculator", rating=1712, k=40, opponent=1650, result=1, target=1800)
    assert "give “Games still to play”" in page.text
    assert "Out of reach" not in page.text
    page = visitor.page("/calculator", k=40, **DECEMBER)
    assert page.rows("The next game")[0] == ["Win", "+24.40", "1800"]


def test_a_k_given_beside_a_card_is_its_players(visitor):
    page = visitor.submit("/report", {"reports": EXAMPLES / "advent-junior.html"}, k=20)
    assert (timeline(page), page.rows("Everyone’s change")) == ([("January 2027", "1736")], [])


def test_the_calculator_gives_a_juniors_figures_too(visitor):
    page = visitor.page("/calculator", **DECEMBER)
    assert timeline(page)[-1] == ("February 2027", "1744")
    assert "As a junior: January 2027: 1760. February 2027: 1776" in page.text
    assert "Not counted yet: game 5 of event 2" in page.text


def test_a_fault_names_its_event(visitor):
    page = visitor.page("/calculator", **DECEMBER | {"opponent2": "x", "result2": 1})
    assert page.problem.startswith("Game 1 of event 2: 'x'")
    page = visitor.page("/calculator", **DECEMBER | {"date2": ""})
    assert page.problem.startswith("Event 2: the first day is missing")


def test_rapid_without_a_rating_asks_for_the_standard_one(visitor):
    games = {"type": "rapid", "opponent": [1800] * 5, "result": [1, 1, 0.5, 0, 0.5], "born": 1980}
    page = visitor.page("/calculator", **games)
    assert (page.tiles, "Do you have a standard rating?" in page.text) == ({}, True)
    assert visitor.page("/calculator", standard=1800, **games).tiles["New rating"] == "1810"
    assert visitor.page("/calculator", standard=0, **games).tiles["First rating"] == "1850"
    page = visitor.page("/calculator", type="blitz", rating=1800, opponent=0, result=1)
    assert "If an unrated opponent has a standard rating" in page.text


def test_a_report_without_a_date_is_asked_for_it_first(visitor):
    page = visitor.submit("/report", {"reports": UNDATED})
    assert ("When was it played?" in page.text, page.rows("Everyone’s change")) == (True, [])
    assert visitor.submit("/report", {"reports": UNDATED}, undated=1).rows("Everyone’s change")
    listed = "standard.txt", fide_list((1, "Ann", 1800, 15, 1980), month="JUN13").encode()
    page = visitor.submit("/report", {"reports": UNDATED, "lists": listed})
    assert "assumed to be of 2013-06" in words(page.soup.select_one("#answer .notice"))
    assert "The list of July 2013" in page.text


def test_a_pasted_card_shows_its_players_rating(visitor):
    card = (
        "Name\tNovak Mia\nRating international\t1712\nYear of birth\t2013\n"
        "Rd.\tBo.\tSNo\t\tName\tRtg\tFED\tPts.\tRes.\n1\t5\t22\t\tAdler Tom\t1712\tCZE\t2\tw 1\n"
    )
    page = visitor.submit("/report", pasted=card, date="2026-03-07")
    assert timeline(page) == [("April 2026", "1732")]


@pytest.mark.parametrize(("answer", "rating"), [(0, 1817), (1, 1857)])
def test_the_desk_asks_about_lists_on_the_old_readings(serve, tmp_path, answer, rating):
    book = Book(shutil.copy(FROZEN / "format-1-readings.arpad", tmp_path / "book"))
    officer = serve(book).as_officer()
    rows = officer.page("/desk/publish", month="2026-05").rows("Lists from Arpad 0.3")
    assert rows[0] == ["New", "standard", "2026-04", "1817", "1857", "+40"]
    officer.publish("2026-05", new_readings=answer)
    assert (entry(book, "New").rating, book.preview().reread) == (rating, ())


@pytest.mark.parametrize("script", [True, False])
def test_on_a_phone_a_player_finds_their_name_and_sets_their_k(tab, visitor, script):
    page = tab(f"{visitor.address}/report", java_script_enabled=script, **PHONE)
    page.get_by_label("Reports").set_input_files(CHRISTMAS)
    press(page, "Rate")
    page.get_by_label("Your name").select_option("Novak, Mia")
    press(page, "Show my rating")
    expect(page.locator("#own")).to_contain_text("As a junior: February 2027: 1728 so far")
    page.locator("[name=k]").fill("40")
    press(page, "Show my rating")
    expect(page.locator(".timeline b")).to_have_text("1728")
    expect(page.locator(".timeline")).to_be_in_viewport()


def test_on_a_phone_a_second_event_is_added(tab, visitor):
    page = tab(f"{visitor.address}/calculator?rating=1800&k=20&opponent=1800&result=1", **PHONE)
    page.locator("[name=date]").fill("2026-03-07")
    page.get_by_text("Add event 2").click()
    page.get_by_label("Opponent’s rating, event 2, game 1").fill("1810")
    page.get_by_label("Your result, event 2, game 1").select_option("win")
    page.locator("[name=date2]").fill("2026-04-11")
    expect(page.locator(".timeline b")).to_have_text(["1810", "1820"])
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
