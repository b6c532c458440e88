"""In Chromium: the ways between lists and players, and how they read on a phone."""

from playwright.sync_api import expect

from arpad import Book
from arpad.web.site import write_site
from tests.book.helpers import members, play
from tests.identity.test_search import FOUND, NAMES
from tests.web.browsing import PHONE, follow, tile

BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const [range, broken] = [new Range(), []];
    for (let text; (text = texts.nextNode()); ) {
        if (!text.parentElement.closest("table")) continue;
        for (const word of text.data.matchAll(/\\p{L}+/gu)) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


def test_the_live_list_keeps_the_filters_and_a_name_keeps_the_type(tab, serve, club):
    games = ("Okafor, Adaeze", "Lindqvist, Saga", 0), ("Varga, Tibor", "Rao, Kiran", 1)
    club.add(play("2026-03-20", *games, name="Blitz night", control="3+2"))
    club.publish("2026-05", confirm=True)
    page = tab(f"{serve(club).address}/list")
    heading = page.get_by_role("heading", level=1)
    page.get_by_label("Type").select_option("blitz")
    page.get_by_label("Women").check()
    expect(heading).to_have_text("Blitz, May 2026, women")
    follow(page, "Live")
    expect(heading).to_have_text("Blitz, live, women")

    for name in ("Lindqvist, Saga", "Okafor, Adaeze"):  # From the list, then from her games.
        follow(page, name)
        expect(heading).to_contain_text(name)
        expect(heading).to_be_in_viewport()
        expect(page.get_by_role("heading", level=2)).to_have_text(["Blitz"])
    page.get_by_role("link", name="Standard 2").click()
    expect(page.get_by_role("heading", level=2)).to_have_text(["Standard"])
    expect(tile(page, "Rating").first).to_be_visible()


def test_the_static_sites_search_finds_what_the_others_do(tab, write, tmp_path):
    listed = write("m.csv", members(*((name, 1800) for name in NAMES)))
    write_site(Book.create(tmp_path / "b", listed, month="2026-03").path, tmp_path / "site")
    page = tab((tmp_path / "site/players.html").as_uri())
    for text, names in FOUND.items():
        page.get_by_label("Name or id").fill(text)
        assert sorted(page.locator(".directory a:visible").all_inner_texts()) == names, text
        assert page.get_by_text("No player fits").is_visible() == (not names)


def test_on_a_phone_words_stay_whole_namesakes_differ_and_the_menu_suits_a_finger(tab, serve, club):
    club.edit("Okafor", name="Praggnanandhaa, Rameshbabu")
    club.edit("Moreau", name="Rao, Kiran")
    address = serve(club).address
    page = tab(f"{address}/", **PHONE)
    for path in ("api", "federations", "players/4", "events/1", "live"):
        page.goto(f"{address}/{path}")
        assert page.evaluate(BROKEN_WORDS) == [], path
    for year in (1975, 1996):
        expect(
            page.locator("th", has_text="Rao, Kiran").get_by_text(f"born {year}")
        ).to_be_visible()
    assert (
        min(link.bounding_box()["height"] for link in page.locator("#site a:visible").all()) >= 44
    )
