"""A player's and an officer's whole path, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from arpad.web.site import write_site
from tests.builders import EXAMPLES, HARBOUR
from tests.web.browsing import drop, follow, press, row, tile


def test_a_player_calculates_by_keyboard_and_shares_it(tab, visitor):
    page = tab(f"{visitor.address}/")
    page.get_by_label("Your rating").fill("1800")
    for keys in ("", "40", "", "2000", "1-0", "", "1800", "1/2", "", "1650", "0", "", "2290", "d"):
        page.keyboard.type(keys)
        page.keyboard.press("Tab")
    expect(tile(page, "New rating")).to_have_text("1819")
    expect(page.get_by_label("Opponent’s rating, game 5")).to_be_empty()
    expect(page.get_by_role("status")).to_have_text("New rating: 1819 (1800, +19)")

    page.keyboard.press("Enter")  # It removes the fourth game.
    expect(tile(page, "Change")).to_have_text("+2.40")
    page.get_by_label("The formula").check()
    expect(tile(page, "Change")).to_have_text("+2.25")
    page.get_by_label("Next opponent").fill("19OO")
    expect(page.get_by_role("alert")).to_contain_text("'19OO' is an impossible rating")
    page.get_by_label("Next opponent").fill("1900")
    expect(row(page, "1828")).to_contain_text("+25.60")

    friend = tab(page.url)
    expect(tile(friend, "Change")).to_have_text("+2.25")
    expect(friend.get_by_label("Your result, game 3")).to_have_value("loss")


def test_the_calculator_and_a_report_without_javascript(tab, visitor):
    page = tab(f"{visitor.address}/", java_script_enabled=False)
    page.get_by_label("Your rating").fill("1800")
    for game, (opponent, result) in enumerate([("2000", "Win")] * 4, 1):
        page.get_by_label(f"Opponent’s rating, game {game}").fill(opponent)
        page.get_by_label(f"Your result, game {game}").select_option(result)
        press(page, "Calculate")
        expect(tile(page, "Score")).to_have_text(f"{game}/{game}")
    expect(tile(page, "Change")).to_have_text("+60.80")
    follow(page, "Rate a report")
    page.get_by_label("Reports").set_input_files(HARBOUR)
    press(page, "Rate")
    expect(row(page, "Lindqvist")).to_contain_text("+46.40")


def test_a_player_drops_a_report(tab, visitor):
    page = tab(f"{visitor.address}/report")
    drop(page, "games.csv", "white,black,result\nAnn,Bob,2-0\n")
    expect(page.get_by_role("alert")).to_contain_text("games.csv, line 2")
    expect(page.get_by_label("Reports")).to_have_value(re.compile("games.csv"))

    drop(page, "two.csv", "date,white,black,result\n03/04/2026,Ann,Bob,1-0\n")
    expect(page.get_by_role("alert")).to_contain_text("“Order of dates”")
    order = page.locator("[name=date_order]")
    expect(order).to_be_visible()
    expect(order).to_have_attribute("aria-invalid", "true")
    expect(page.locator("[name=date_order] + .remedy")).to_contain_text("“Order of dates”")

    drop(page, "open.trf", HARBOUR.read_text("utf-8"))
    expect(row(page, "Moreau")).to_contain_text("-2.60")
    expect(page.locator(".remedy, [aria-invalid]")).to_have_count(0)
    drop(page, "players.csv", (EXAMPLES / "players.csv").read_text("utf-8"))
    expect(row(page, "Moreau")).to_contain_text("-1.30")
    follow(page, "Lindqvist, Saga")
    expect(page.locator("details[open]").get_by_text("-538 as -400")).to_be_visible()
    with page.expect_download() as download:
        follow(page, "Download Excel")
    assert download.value.suggested_filename == "harbour-open.xlsx"
    assert download.value.path().read_bytes().startswith(b"PK")


def test_a_player_asks_how_well_they_played(tab, visitor, stockfish):
    page = tab(f"{visitor.address}/strength")
    page.get_by_label("Games to judge").fill((EXAMPLES / "club-rapid.pgn").read_text("utf-8"))
    press(page, "Estimate")
    expect(tile(page, "Lindqvist, Saga, rapid")).to_have_text(re.compile(r"\d+ to \d+"))
    follow(page, "convert it")
    page.get_by_label("Rating", exact=True).fill("1780")
    expect(page.get_by_text("typically 1710", exact=True)).to_be_visible()


def test_an_officers_two_months_and_a_player_who_follows_them(tab, visitor):
    def add(path):
        desk.get_by_label("Reports").set_input_files(path)
        press(desk, "Preview")
        expect(desk.locator("#answer")).to_contain_text("Nothing has been changed")
        press(desk, "Add to the book")
        expect(desk.locator("#answer")).to_contain_text("Done.")

    def publish(outcome):
        press(desk, "Publish")
        expect(desk.locator("#done")).to_contain_text(outcome)

    desk = tab(visitor.address + visitor.app_state.keys.link)
    assert desk.url == f"{visitor.address}/desk"
    desk.get_by_label("Opening list").set_input_files(EXAMPLES / "book/members.csv")
    desk.get_by_label("In force in").fill("2026-03")
    desk.get_by_label("A list under FIDE’s rules").check()
    press(desk, "Start the book")
    add(HARBOUR)
    desk.get_by_label("Reports").set_input_files(HARBOUR)
    press(desk, "Add to the book")
    expect(row(desk, "Harbour Open")).to_contain_text("unchanged")
    press(desk, "Preview the list")
    expect(row(desk, "Lindqvist")).to_contain_text("1920")
    publish("Published the list of 2026-04")

    add(EXAMPLES / "book/april.csv")
    press(desk, "Same person")
    expect(desk.get_by_text("No player is in doubt")).to_be_visible()
    press(desk, "Preview the list")
    publish("Published the list of 2026-05")

    press(desk, "Undo")
    expect(desk.locator("#done")).to_contain_text("taken back: Published the list of 2026-05")
    press(desk, "Preview the list")
    publish("Published the list of 2026-05")

    desk.get_by_label("Reports").set_input_files(EXAMPLES / "book/harbour-open-corrected.trf")
    press(desk, "Add to the book")
    expect(desk.locator("#answer")).to_contain_text("1/2-1/2 is now 0-1")
    desk.get_by_label("Replace the event with this report").check()
    press(desk, "Add with this answer")
    expect(row(desk, "Harbour Open")).to_contain_text("replaced")
    press(desk, "Preview the list")
    expect(row(desk, "Lindqvist")).to_contain_text(re.compile(r"1962\s*1945\s*-17"))
    desk.get_by_label("Go ahead, although").check()
    publish("Revised the lists of 2026-04 to 2026-05")

    page = tab(f"{visitor.address}/")
    page.get_by_label("Juniors").check()
    expect(page.get_by_role("heading", level=1)).to_have_text("Standard, May 2026, juniors")
    page.get_by_label("Name or id").press_sequentially("lindq")
    expect(page.locator("tbody tr")).to_have_count(1)
    follow(page, "Lindqvist, Saga")
    expect(tile(page, "Rating")).to_have_text("1945")
    expect(page.get_by_role("img", name="The standard rating of")).to_be_visible()
    page.locator("summary", has_text="April 2026").click()
    expect(page.get_by_text("First published as 1920")).to_be_visible()
    follow(page, "Harbour Open")
    expect(row(page.get_by_label("Players"), "Lindqvist")).to_contain_text("+26.40")
    follow(page, "Officer’s desk")
    expect(page.get_by_role("alert")).to_contain_text("for the rating officer")


def test_the_static_site_from_the_disk(tab, club, tmp_path):
    write_site(club.path, tmp_path / "site")
    page = tab((tmp_path / "site/index.html").as_uri())
    follow(page, "Women")
    expect(page.locator("tbody tr")).to_have_count(3)
    follow(page, "Players")
    page.get_by_label("Name or id").fill("etien")
    page.locator(".directory").get_by_role("link").click()
    expect(tile(page, "Rating")).to_have_text("2032")


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_every_page_fits_and_every_field_has_a_label(tab, serve, club, width, scheme):
    club.edit("Varga", name="Wolfeschlegelsteinhausenbergerdorff, Hubert")
    visitor, size = serve(club), {"width": width, "height": 800}
    page = tab(visitor.address + visitor.app_state.keys.link, viewport=size, color_scheme=scheme)
    for path in (
        *("list", "live", "federations", "events", "events/1", "players/4", "report", "strength"),
        "fit",
        *("calculator?rating=1800&opponent=2300&result=1", "convert?rating=1800", "how", "api"),
        *("desk", "desk/publish", "desk/events", "desk/player?who=@4", "desk/rules", "desk/log"),
        *("season", "desk/games?date=2026-04-14", "desk/games?date=2026-04-14&replaces=1"),
        "desk/members",
    ):
        assert page.goto(f"{visitor.address}/{path}").ok
        faults = page.evaluate(
            """() => [
                [...document.querySelectorAll("html, .scroll:not(:has(.cross))")]
                    .filter((box) => box.scrollWidth > box.clientWidth).length,
                [...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
                    .filter((field) => !field.labels.length && !field.ariaLabel).length,
                getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128,
            ]"""
        )
        assert faults == [0, 0, scheme == "dark"], path
