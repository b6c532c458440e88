"""In Chromium, with and without the script: one report after another on the report page."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import arpad
from tests.builders import EXAMPLES, HARBOUR
from tests.tournament.helpers import field, scoring, swiss
from tests.web.browsing import PHONE, drop, press, row

PLAYERS = EXAMPLES / "players.csv"
COLUMNS = "white,black,result,white_rating,black_rating"


@pytest.fixture(params=[True, False], ids=["script", "no script"])
def page(request, tab, visitor):
    return tab(f"{visitor.address}/report", java_script_enabled=request.param, **PHONE)


def rate(page, report):
    page.get_by_label("Reports").set_input_files(report)
    press(page, "Rate")


def test_what_was_typed_for_one_report_is_cleared_for_the_next(page, write):
    page.get_by_text("More options").click()
    page.get_by_label("First day").fill("2010-05-01")
    page.get_by_label("Kind of event").select_option("zonal")
    page.get_by_label("as fast classic").check()
    rate(page, write("undated.csv", f"{COLUMNS}\nAnn,Bob,1-0,1800,1800\n"))
    expect(row(page, "Ann")).to_contain_text("+7.50")  # K was 15 then.

    rate(page, write("dated.csv", f"date,{COLUMNS}\n2026-03-01,Cy,Di,1-0,1800,1800\n"))
    expect(row(page, "Cy")).to_contain_text("+10.00")
    expect(page.locator("#answer")).to_contain_text("cleared: “First day” (2010-05-01), “FIDE")
    expect(page.locator("[name=date]")).to_have_value("")
    expect(page.locator("[name=kind]")).to_have_value("")
    expect(page.locator("[name=fast_classic]")).not_to_be_checked()

    if not page.locator("[name=date]").is_visible():
        page.get_by_text("More options", exact=True).click()
    page.get_by_label("First day").fill("2010-05-01")
    press(page, "Rate")
    expect(row(page, "Cy")).to_contain_text("+7.50")
    expect(page.locator("#answer")).to_contain_text("overrules the report's own date")


def test_a_list_that_comes_first_is_kept(page):
    rate(page, PLAYERS)
    expect(page.locator("#answer")).to_contain_text("Now add the tournament’s report")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".drop").last).to_contain_text("players.csv")
    rate(page, HARBOUR)
    expect(row(page, "Moreau")).to_contain_text("-1.30")


@pytest.mark.parametrize("on", ["h1", "[name=lists]"])
@pytest.mark.parametrize("waits", [True, False])
def test_a_list_that_is_dropped_first_is_kept(tab, visitor, on, waits):
    page = tab(f"{visitor.address}/report")
    drop(page, "players.csv", PLAYERS.read_text("utf-8"), on)
    if waits:
        expect(page.locator("#answer")).to_contain_text("Now add the tournament’s report")
    drop(page, "open.trf", HARBOUR.read_text("utf-8"))
    expect(row(page, "Moreau")).to_contain_text("-1.30")
    expect(page.locator("[data-chosen]")).to_have_text(["Remove open.trf", "Remove players.csv"])


def test_any_player_can_be_checked_for_each_title(page):
    rate(page, HARBOUR)
    for player in ("Moreau, Étienne (2035)", "Lindqvist, Saga (1874)"):
        page.locator("[name=candidate]").select_option(label=player)
        press(page, "Check this player")
        grandmaster = page.locator("#checked summary").first
        expect(grandmaster).to_contain_text(f"GM: {player[:-7]}")
        expect(grandmaster).to_be_in_viewport()
    expect(grandmaster).to_contain_text("Games against GM opponents: 0, and 3 are needed.")
    grandmaster.click()
    expect(row(page.locator("#checked"), "Games against GM opponents")).to_be_visible()

    rate(page, EXAMPLES / "fjord-masters.trf")
    expect(page.locator("#norms")).to_contain_text("IM: Aune, Sindre")
    expect(page.locator("#checked summary")).to_have_count(0)


@pytest.mark.parametrize("games", [9, 18, 40])
def test_a_certificate_prints_on_one_a4_page(tab, tmp_path, games):
    opponents = [
        replace(p, name=f"Opponent with a rather long name, {p.name}") for p in field(number=games)
    ]
    found = arpad.norms(swiss(opponents, scoring(0.75 * games, games)), title="IM")
    arpad.write_certificate(found, tmp_path / "it1.html")
    pdf = tab((tmp_path / "it1.html").as_uri()).pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == 1
    assert re.search(rb"/MediaBox \[0 0 59[45][.0-9]* 84[12]", pdf)
