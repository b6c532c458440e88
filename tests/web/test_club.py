"""A club's pages, and its desk."""

import datetime as dt
import io
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from arpad import Book, Upload
from arpad.web.site import write_site
from tests.book.helpers import members, ratings
from tests.web.browsing import PHONE, follow, press, row
from tests.web.helpers import Page

CHILD = dt.date.today().year - 11
GAMES = """date,white,black,result
2024-10-01,Ann Ash,Bob Bay,1-0
2025-10-07,Ann Ash,Bob Bay,1/2
2025-10-07,Kid Kaur,Vic Visitor,0-1
2025-11-04,Bob Bay,Ann Ash,0-1
2025-11-04,Hugo Hyde,Kid Kaur,1-0
"""


@pytest.fixture
def ladder(tmp_path, write):
    people = ("Ann Ash", None, 1971), ("Bob Bay", None, 1982), ("Kid Kaur", None, CHILD)
    listed = write("m.csv", members(*people, ("Hugo Hyde", None, 1957, None, None, 77665544)))
    book = Book.create(tmp_path / "club.arpad", listed, club=True)
    book.add(Upload("games.csv", GAMES.encode()))
    return book


@pytest.fixture
def site(ladder, tmp_path):
    def page(name):
        write_site(ladder.path, tmp_path / "site")
        return Page((tmp_path / "site" / name).read_text("utf-8"))

    return page


def test_the_site_leads_with_the_current_ratings_and_the_latest_seasons_games(site):
    page = site("index.html")
    # Ann at 1530 drops 60 x 0.08 in October, and then at 1525 gains 60 x 0.43.
    assert page.rows("Ranking")[0][-5:] == ["Ann Ash", "1971", "1551", "+21", "2"]
    assert "Current ratings" in page.soup.h1.text
    assert "4 November 2025" in page.text
    assert ("Vic Visitor" in page.text, "Live" in page.text) == (False, False)


def test_what_members_look_at(site):
    season = site("season.html")
    assert season.rows("Season")[0] == ["Ann Ash", "2", "1", "1", "0", "1.5", "+21", "1551"]
    assert season.rows("Season")[-1][0] == "Vic Visitor guest"
    assert "Most improved Ann Ash +21 Hugo Hyde +28 new" in season.text.replace(
        "+21Hugo", "+21 Hugo"
    )
    assert site("players/1.html").rows("Opponents") == [["Bob Bay", "3", "2", "1", "0"]]
    assert site("events/1.html").rows("Cross-table")[0] == [
        "1",
        "Ann Ash",
        "2.5",
        "",
        "",
        "",
        "1 ½ 1",
        "",
    ]


def test_the_site_explains_the_clubs_rules_and_not_fides(site, ladder, tmp_path):
    ladder.set_rules({"starting_rating": 1000, "k": {"newcomer": 50, "established": 25}})
    text = site("how.html").text
    assert ("you start at 1000" in text, "It is 50 for a newcomer" in text) == (True, True)
    for path in (tmp_path / "site").rglob("*.html"):
        assert not re.findall(r"FIDE|art\. \d|pending", Page(path.read_text("utf-8")).text), path


def everything_public(serve, book, folder):
    write_site(book.path, folder)
    files = [p for p in folder.rglob("*.*") if p.suffix in (".html", ".csv")]
    visitor = serve(book)
    paths = ["/list?inactive=1", "/list?juniors=1", "/list?month=2025-12", "/season", "/events/1"]
    paths += ["/api/lists/latest?inactive=true", "/api/lists/live", "/download/list.csv?inactive=1"]
    paths += [f"{kind}/players/{n}" for kind in ("", "/api") for n in range(1, 8)]
    paths += ["/api/players?search=h", "/list?search=h"]
    texts = [*(p.read_text("utf-8") for p in files), *(visitor.get(path).text for path in paths)]
    return "\n".join(texts)


def test_a_childs_year_of_birth_is_on_no_public_page_unless_the_club_says_so(
    serve, ladder, tmp_path
):
    year = rf"(?<![\d.]){CHILD}(?![\d.])"
    assert not re.search(year, everything_public(serve, ladder, tmp_path / "site"))
    assert "Kid Kaur" in serve(ladder).page("/list", juniors=1).text
    ladder.edit("Kid", public="all")
    ladder.edit("Ann", public="no-year")
    text = everything_public(serve, ladder, tmp_path / "site")
    assert (bool(re.search(year, text)), "1971" in text) == (True, False)


def test_a_hidden_member_is_on_no_public_page_and_still_counts(serve, ladder, tmp_path):
    ladder.game("H. Hydee", "Ann Ash", "1-0", date="2025-11-11")
    ladder.merge("Hydee", "Hugo Hyde")
    ladder.game("Hugo Hyde", "Bob Bay", "1-0", date="2025-11-18", event="Hugo Hyde’s games")
    assert "77665544" in everything_public(serve, ladder, tmp_path / "site")
    ladder.edit("Hugo", public="hidden")
    text = everything_public(serve, ladder, tmp_path / "site")
    assert not re.findall(r"(?i)hugo|hyde|77665544|1957|players/4\b", text)
    officer = serve(ladder).as_officer()
    assert "Name withheld" in officer.page("/players/3").text
    assert [each[0] for each in officer.page("/list").rows("Ranking")] == ["1", "2", "3"]
    rating = ratings(ladder.list())["Hugo Hyde"]
    assert f"standard {rating}" in officer.page("/desk/player", who="Hugo").text


def test_a_club_starts_at_the_desk_and_edits_its_rules_in_a_form(visitor):
    officer = visitor.as_officer()
    assert "starts at 1500" in officer.sign("start", club=1, empty=1).text
    officer.sign("games", new_white="Ann", new_black="Bob", result="1-0")
    form = officer.page("/desk/rules")
    filled = {f["name"]: form.value(f["name"]) for f in form.soup.select("form .field [name]")}
    assert "no change" in officer.sign("rules", **filled).text
    officer.sign("rules", **filled | {"starting_rating": 1000, "k_newcomer": 40})
    assert officer.page("/").rows("Ranking")[0][1:3] == ["Ann", "1020"]


def test_one_step_makes_a_member_or_marks_one_as_gone(serve, ladder):
    officer = serve(ladder).as_officer()
    button = officer.page("/desk/members").soup.select_one("[aria-label=Guests] button")
    officer.sign("members", change=button["value"])
    officer.sign("members", change="@1 gone")
    names = officer.page("/list").text
    assert ("Vic Visitor" in names, "Ann Ash" in names) == (True, False)


def test_a_form_sent_twice_enters_one_game_and_a_stale_one_deletes_none(serve, ladder):
    officer, day = serve(ladder).as_officer(), "2026-03-03"
    game = {"white": "@1", "black": "@2", "result": "1-0", "date": day}
    for _ in range(2):
        assert "Game 1 of" in officer.sign("games", **game, again=1, serial="same").text
    assert "is already game 1" in officer.sign("games", **game).text
    seen = officer.page("/desk/games", date=day, replaces=1).value("seen")
    officer.sign("games", **game | {"result": "0-1"})
    stale = officer.sign("games", date=day, replaces=1, delete=1, seen=seen)
    assert ("has changed" in stale.problem, len(ladder.games(day))) == (True, 2)
    assert "White is given twice" in officer.sign("games", **game, new_white="Zed").problem


def test_a_night_on_a_phone(tab, serve, ladder):
    visitor = serve(ladder)
    page = tab(visitor.address + visitor.app_state.keys.link, **PHONE)
    page.locator("[name=white]").select_option(label="Ann Ash")
    page.locator("[name=black]").select_option(label="Bob Bay")
    page.get_by_label("Black won").check()
    page.get_by_role("button", name="Enter the game").dblclick()
    # 1551 against 1449 expects 0.64.
    expect(page.locator(".done")).to_contain_text("Bob Bay is rated 1487 (+38)")
    expect(page.get_by_role("button", name="Enter the game")).to_be_in_viewport()
    assert len(ladder.games()) == 1
    follow(page, "Correct or delete game 1")
    page.get_by_label("Draw").check()
    press(page, "Save the game")
    expect(row(page, "Bob Bay")).to_contain_text("1457")
    follow(page, "Correct or delete game 1")
    press(page, "Delete it")
    expect(page.locator(".done")).to_contain_text("Bob Bay is rated 1449")
    assert not ladder.games()


def test_any_months_on_the_static_site_are_as_on_the_server(tab, serve, ladder, site, tmp_path):
    site("season.html")
    page, visitor = tab((tmp_path / "site/season.html").as_uri()), serve(ladder)
    follow(page, "All, or any months")
    for first, last in [("2024-10", "2025-10"), ("2025-11", "2025-11"), ("2025-01", "2025-02")]:
        page.locator("[name=first]").select_option(first)
        page.locator("[name=last]").select_option(last)
        shown = [each.split("\t") for each in page.locator("tbody tr:visible").all_inner_texts()]
        assert sorted(shown) == sorted(
            visitor.page("/season", first=first, last=last).rows("Season")
        )


@pytest.mark.parametrize("size", [32, 76, 100, 180])
def test_the_list_prints_on_one_page(tab, write, tmp_path, size):
    names = [f"Christopher Player {n}" for n in range(size)]
    listed = write("m.csv", members(*((name, 1200 + 5 * n) for n, name in enumerate(names))))
    book = Book.create(tmp_path / "b", listed, club=True)
    book.game(names[0], names[-1], "1-0", date="2026-03-03")
    write_site(book.path, tmp_path / "site", "A Chess Club")
    page = tab((tmp_path / "site/index.html").as_uri())
    expect(page.locator("tbody tr")).to_have_count(size)
    for paper in ("A4", "Letter"):
        pdf = page.pdf(
            format=paper, margin=dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
        )
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == 1, paper


def test_the_menus_over_the_columns_settle_a_file_at_the_desk(tab, serve, ladder, write):
    visitor = serve(ladder)
    page = tab(visitor.address + visitor.app_state.keys.link, **PHONE)
    follow(page, "Add a file")
    odd = write("odd.csv", "Date,Us,Them,Result\n2026-03-03,Bob Bay,Ann Ash,1-0\n")
    page.get_by_label("Reports").set_input_files(odd)
    press(page, "Add to the book")
    for label, role in (("Us", "White"), ("Them", "Black")):
        page.get_by_label(f"What the column {label} holds").select_option(label=role)
        expect(page.locator("[name=columns]")).to_have_value(re.compile(label))
    expect(page.locator(".understood")).to_contain_text("Bob Bay")
    assert len(ladder.events()) == 1
    press(page, "Add to the book")
    expect(page.get_by_text("Done.", exact=True)).to_be_visible()
    assert (len(ladder.events()), ladder.column_mappings()[0]) == (2, "white=Us,black=Them")


def test_members_come_from_a_file_at_the_desk(serve, ladder):
    officer, listed = serve(ladder).as_officer(), {"table": ("m.csv", b"Name\nVic Visitor\n")}
    assert "How your table is read" in officer.sign("members/add", listed, preview=1).text
    assert ladder.member("Vic").status == "guest"
    assert "New members: Vic Visitor" in officer.sign("members/add", listed).text


def test_a_misspelling_of_a_hidden_name_is_hidden_until_it_is_settled(serve, ladder, tmp_path):
    ladder.edit("Hugo", public="hidden")
    ladder.game("Hugo Hide", "Anne Ash", "1-0", date="2025-11-11")
    assert "Hugo" not in everything_public(serve, ladder, tmp_path / "site")
    officer = serve(ladder).as_officer()
    assert "has changed" in officer.sign("settle/all", doubts=3).problem
    assert "is merged into Ann Ash" in officer.sign("settle/all", doubts=2).text
    assert not ladder.doubts()


def test_the_desk_gives_the_static_site(serve, ladder, site):
    with ZipFile(io.BytesIO(serve(ladder).as_officer().get("/desk/site.zip").content)) as archive:
        assert archive.read("index.html").decode() == site("index.html").html
