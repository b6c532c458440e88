"""In Chromium: an answer belongs to the form as it stands, also when the network fails."""

import re
from threading import Event

from playwright.sync_api import expect

from arpad.web.routes import strength
from tests.builders import EXAMPLES, HARBOUR
from tests.web.browsing import PHONE, press, row, tile

PLAYERS = EXAMPLES / "players.csv"


def test_a_wrong_file_can_be_removed(tab, visitor, write):
    page = tab(f"{visitor.address}/report")
    page.get_by_label("Reports").set_input_files([write("bad.csv", "white,black\nA,B\n"), HARBOUR])
    page.locator("[name=lists]").set_input_files(write("wrong.csv", "name,rating\nAnn,high\n"))
    for name in ("bad.csv", "wrong.csv"):
        press(page, "Rate")
        expect(page.get_by_role("alert")).to_be_visible()
        press(page, f"Remove {name}")
        expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Rate")
    expect(row(page, "Lindqvist")).to_contain_text("+46.40")
    expect(page.locator("[data-chosen] button")).to_have_text(["Remove harbour-open.trf"])


def test_an_answer_and_its_downloads_go_with_the_form_that_gave_them(tab, visitor):
    page = tab(f"{visitor.address}/report")
    downloads = page.get_by_role("link", name="Download")
    page.get_by_label("Reports").set_input_files(HARBOUR)
    press(page, "Rate")
    expect(row(page, "Moreau")).to_contain_text("-2.60")

    page.locator("[name=lists]").set_input_files(PLAYERS)
    expect(page.locator("#answer")).to_be_empty()
    press(page, "Rate")
    expect(row(page, "Moreau")).to_contain_text("-1.30")
    expect(downloads).to_have_count(3)

    page.get_by_text("More options").click()
    page.get_by_label("No 400-point rule").check()
    expect(page.locator("#answer")).to_contain_text("The form has changed since this answer")
    expect(downloads).to_have_count(0)
    press(page, "Rate")
    expect(downloads).to_have_count(3)


def test_the_desk_drops_the_preview_of_another_file(tab, serve, opening):
    visitor = serve(opening)
    desk = tab(visitor.address + visitor.app_state.keys.link)
    desk.get_by_label("Reports").set_input_files(EXAMPLES / "book/april.csv")
    press(desk, "Preview")
    expect(desk.locator("#answer")).to_contain_text("Spring Cup")
    desk.get_by_label("Reports").set_input_files(HARBOUR)
    expect(desk.locator("#answer")).to_be_empty()
    press(desk, "Add to the book")
    expect(desk.locator("#answer")).to_contain_text("Done.")
    expect(desk.locator("[data-chosen] button")).to_have_count(0)


def test_the_calculator_shows_a_network_cut_on_a_phone_and_recovers(tab, visitor):
    page = tab(f"{visitor.address}/calculator?rating=1800&k=20&opponent=1800&result=1", **PHONE)
    page.context.set_offline(True)
    page.get_by_label("Your rating").fill("1900")
    expect(page.locator(".ticker")).to_contain_text("does not answer")
    expect(page.locator(".ticker")).to_be_in_viewport()
    expect(page.locator(".tiles")).to_have_count(0)
    page.context.set_offline(False)
    expect(tile(page, "New rating")).to_have_text("1907")


def test_an_analysis_is_followed_through_a_network_cut(tab, visitor, stockfish, monkeypatch):
    go_on, estimate = Event(), strength.estimate_strength
    monkeypatch.setattr(strength, "estimate_strength", lambda **o: go_on.wait(60) and estimate(**o))
    page = tab(f"{visitor.address}/strength")
    page.get_by_label("Games to judge").fill((EXAMPLES / "club-rapid.pgn").read_text("utf-8"))
    press(page, "Estimate")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.wait_for_load_state()
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("Trying again")
    page.context.set_offline(False)
    go_on.set()
    expect(tile(page, "Lindqvist, Saga, rapid")).to_have_text(re.compile(r"\d+ to \d+"))


def test_the_address_holds_what_is_on_the_screen_after_back_and_forward(tab, visitor):
    page = tab(f"{visitor.address}/calculator?rating=1800&k=20&opponent=1800&result=1", **PHONE)
    page.locator(".ticker").click()
    page.get_by_label("Your result, game 1").select_option("Loss")
    expect(tile(page, "New rating")).to_have_text("1790")
    for step in (page.go_back, page.go_forward):
        step()
        expect(page).to_have_url(re.compile("result=loss"))
        expect(page.get_by_label("Your result, game 1")).to_have_value("loss")
        expect(tile(tab(page.url), "New rating")).to_have_text("1790")


def test_the_address_holds_a_search_after_back(tab, serve, club):
    page = tab(f"{serve(club).address}/events")
    page.get_by_role("link", name="Skip to the content").press("Enter")
    page.get_by_role("searchbox").fill("harbour")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.go_back()
    expect(page).to_have_url(re.compile("search=harbour"))
    expect(page.get_by_role("searchbox")).to_have_value("harbour")
