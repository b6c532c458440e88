"""The preview of an uploaded table, and its menus."""

import pytest
from playwright.sync_api import expect

from arpad.formats.column_map import ColumnMap
from arpad.formats.files import Upload
from arpad.formats.preview import preview_tables
from arpad.web import table_preview
from arpad.web.forms import MAX_FIELDS, Fields
from tests.builders import HARBOUR
from tests.formats.workbooks import xlsx
from tests.web.browsing import PHONE, press

UNKNOWN = "Date,Eins,Zwei,Pkt,Elo1,Elo2\n2026-03-03,Ann,<b>Bob</b>,1-0,1800,1800\n"
LOG = "Date,Player,Opponent,Colour,Result,Mood\n14/03/2026,Ann,Bob,B,W,good\n,Ann,Cy,,2-1,bad\n"


def test_the_rows_as_they_are_understood(write):
    [table] = preview_tables(write("log.csv", LOG))
    roles = ["date", "player", "opponent", "player_colour", "result", None]
    assert ([column.role for column in table.columns], table.holds) == (roles, "games")
    assert table.columns[0].cells == ("14/03/2026", "")
    assert [(g.date, g.players, g.result, g.colours_known) for g in table.games] == [
        ("2026-03-14", ("Bob", "Ann"), "0-1", True),
        ("2026-03-14", ("Ann", "Cy"), None, False),
    ]
    assert preview_tables(HARBOUR) == []


def test_sheets_with_one_header_share_their_menus_and_the_form_stays_small():
    wide = [["White", "Black", "Result", *map("c{}".format, range(200))], ["Ann", "Bob", "1-0"]]
    book = xlsx(
        A=wide,
        B=wide,
        C=[row[::-1][-30:] for row in wide],
        D=[["Name", "Elo"], ["Ann", 1800]],
    )
    found = table_preview.preview([Upload("club.xlsx", book)], Fields())
    assert found.tables[0].alike == ["club.xlsx [B]"]
    assert found.tables[-1].preview.holds == "players"
    assert sum(len(table.menus) for table in found.tables) < MAX_FIELDS / 2


def test_a_menus_change_keeps_the_rest_of_a_remembered_mapping():
    earlier = ColumnMap.parse("white=Eins,black=Zwei,result=Pkt")
    found = table_preview.preview([Upload("a.csv", UNKNOWN.encode())], Fields(), [earlier])
    sent = Fields([("kept_columns", found.kept), ("column", ""), ("column", "ignore=Date")])
    assert table_preview.with_menus(sent).filled() == [("columns", f"{earlier},ignore=Date")]


@pytest.mark.parametrize("script", [True, False])
def test_the_menus_settle_a_refused_table(tab, visitor, write, script):
    page = tab(f"{visitor.address}/report", java_script_enabled=script, **PHONE)
    page.get_by_label("Reports").set_input_files(write("club.csv", UNKNOWN))
    press(page, "Rate")
    expect(page.get_by_role("alert")).to_contain_text("The columns are: Date; Eins; Zwei")
    choices = {"Eins": "Player 1", "Zwei": "Player 2", "Pkt": "Result"}
    for label, role in choices.items():
        menu = page.get_by_label(f"What the column {label} holds")
        menu.select_option(label=role)
        if script:
            expect(menu).to_be_focused()
            expect(menu).to_have_value("")
    if not script:
        press(page, "Read it this way")
    expect(page.locator(".understood")).to_contain_text(
        "Ann 1800 1-0 <b>Bob</b> 1800", use_inner_text=True
    )
    expect(page.locator(".changes")).to_contain_text("+10.00")
    expect(page.locator("[name=columns]")).to_have_value("player1=Eins,player2=Zwei,result=Pkt")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    plain = "Date,White,Black,Result,WhiteElo,BlackElo\n2026-03-03,Cy,Di,1-0,1800,1800\n"
    page.get_by_label("Reports").set_input_files(write("next.csv", plain))
    press(page, "Rate")
    expect(page.locator(".changes")).to_contain_text("Cy")
    expect(page.locator("[name=columns]")).to_have_value("")


def test_the_server_takes_columns_for_its_list_and_its_followed_file(serve, write):
    members = write("members.csv", "Wer,Zahl,K\nAnn,1800,20\n<b>Bob</b>,1800,20\n")
    columns = "name=Wer,rating=Zahl,player1=Eins,player2=Zwei,result=Pkt"
    sources = {"rating_list": [members], "follow": [write("club.csv", UNKNOWN)]}
    visitor = serve(columns=columns, list_month="2026-03", **sources)
    assert "1810" in visitor.get("/follow").text
