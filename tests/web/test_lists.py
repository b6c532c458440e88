import logging
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from arpad import Book
from arpad.formats.files import Upload
from arpad.web import snapshot_cache
from tests.book.helpers import members, play
from tests.builders import EXAMPLES
from tests.web.helpers import words


def names(page):
    return [words(link) for link in page.soup.select(".ranking tbody th a")]


def test_a_list_with_its_movement(serve, club):
    rows = serve(club).page("/").rows("Ranking")
    assert rows[3:6] == [
        ["4", "", "Lindqvist, Saga", "SWE", "2011", "1920", "+46", "40", "3"],
        ["5", "", "Tanaka, Mio", "JPN", "2009", "1854", "new", "40", "5"],
        ["6", "▼down 1", "Rao, Kiran", "IND", "1996", "1789", "-7", "40", "3"],
    ]


def test_filters_and_search(serve, club):
    visitor, saga = serve(club), "Lindqvist, Saga"
    assert names(visitor.page("/list", women=1)) == ["Okafor, Adaeze", saga, "Tanaka, Mio"]
    assert names(visitor.page("/list", juniors=1, month="2026-03")) == [saga]
    assert names(visitor.page("/list", federation="swe")) == [saga]
    assert names(visitor.page("/list", search="etienne mor")) == ["Moreau, Étienne"]
    assert visitor.page("/list", search=1008).rows("Ranking")[0][2:6:3] == ["Silva, Duarte", "none"]
    assert visitor.page("/live", search="saga").rows("Ranking")[0][5:7] == ["1962", "+42"]
    assert "No player fits" in visitor.page("/list", search="saga", federation="NOR").text

    club.set_rules(Upload("club.toml", b"inactive_after_months = 3"))
    club.publish("2026-10", confirm=True)
    assert "Varga, Tibor" not in names(visitor.page("/list"))
    assert visitor.page("/list", inactive=1).rows("Ranking")[0][0] == "inactive"


def test_paging_keeps_the_filters(serve, write, tmp_path, run):
    rows = [(f"P{n:03}", 2400 - n, 1980, 50, None, None, "FM"[n % 2]) for n in range(450)]
    book = Book.create(tmp_path / "b", write("m.csv", members(*rows)), month="2026-03")
    visitor, seen, address = serve(book), [], "/list?women=1"
    while address:
        page = visitor.page(address)
        seen += names(page)
        address = (page.soup.select_one("[rel=next]") or {}).get("href")
    assert seen == [f"P{n:03}" for n in range(0, 450, 2)]
    assert names(visitor.page("/list", page=99))[-1] == "P449"
    command = run("book", "list", "--book", book.path, "--format", "csv")
    assert visitor.get("/download/list.csv").text == "\ufeff" + command.stdout


def test_federations(serve, club):
    page = serve(club).page("/federations", women=1)
    assert page.rows("Federations")[1] == ["2", "", "SWE", "1920.0†", "+46.0", "1"]
    assert "women=1&federation=SWE" in page.soup.find("a", string="SWE")["href"]


def test_a_change_leads_to_its_games_and_back(serve, club):
    visitor = serve(club)
    player = visitor.page("/players/4")
    assert player.tiles == {
        "Rating": "1920",
        "Live": "1962",
        "Peak": "1920",
        "Rank": "4",
        "K": "40",
    }
    assert [words(dot) for dot in player.soup.select("circle")] == [
        "2026-03: 1874",
        "2026-04: 1920",
        "2026-05: 1962",
    ]
    heights = [float(dot["cy"][:-1]) for dot in player.soup.select("circle")]
    assert (heights[0] - heights[1]) / (heights[1] - heights[2]) == pytest.approx(46 / 42, 0.01)

    april = player.soup.select_one("#standard-2026-04")
    assert april.find("a", string="Varga, Tibor")["href"] == "/players/1"
    event = visitor.page(april.find("a", string="Harbour Open")["href"])
    assert ["Lindqvist, Saga", "1874", "40", "3", "2.0", "0.84", "+46.40", "2250"] in event.rows(
        "Players"
    )
    links = [link["href"] for link in event.soup.find_all("a", string="Lindqvist, Saga")]
    assert links == ["/players/4", "/players/4#standard-2026-04"]
    assert ["2", "Lindqvist, Saga", "½–½", "Varga, Tibor"] in event.rows("Games")


def test_a_correction_shows_only_once_published_and_the_original_stays(serve, club):
    def saga(**query):
        return visitor.page("/list", search="saga", **query).rows("Ranking")[0][5]

    visitor = serve(club)
    club.add(EXAMPLES / "book/harbour-open-corrected.trf", replaces=1)
    assert (saga(), "awaits publishing" in visitor.page("/list").text) == ("1920", True)
    club.publish("2026-04", confirm=True)
    assert (saga(), saga(revision=1)) == ("1900", "1920")


def test_a_removed_event_and_its_guests_are_gone(serve, club):
    club.add(play("2026-04-20", ("Guest", "Rao, Kiran", 1), name="Mistake"))
    visitor, guest = serve(club), f"/players/{club.find('Guest').number}"
    assert visitor.page(guest).status == 200
    club.remove("Mistake")
    assert [visitor.page(path).status for path in (guest, "/events/3")] == [404, 404]
    assert names(visitor.page("/live", search="guest")) == []
    assert "Mistake" not in visitor.page("/events").text


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/list?month=2020-01", 404),
        ("/list?month=soon", 422),
        ("/list?page=0", 422),
        ("/list?type=bullet", 422),
        ("/list?revision=9", 422),
        (f"/list?search={'x' * 201}", 422),
        ("/players/99", 404),
        (f"/players/{10**30}", 404),
        ("/events/x", 404),
        ("/download/list.exe", 404),
    ],
)
def test_bad_addresses(serve, club, address, status):
    page = serve(club).page(address)
    assert (page.status, bool(page.problem)) == (status, True)


def test_readers_during_a_publish_see_the_old_list_or_the_new(serve, club):
    visitor, stop = serve(club), Event()

    def ratings():
        answer = visitor.get("/api/lists/latest").raise_for_status().json()
        return answer["month"], tuple(each["rating"] for each in answer["players"])

    def read():
        seen = set()
        while not stop.is_set():
            seen.add(ratings())
        return seen | {ratings()}

    before = ratings()
    with ThreadPoolExecutor(8) as pool:
        readers = [pool.submit(read) for _ in range(8)]
        try:
            club.publish("2026-05")
        finally:
            stop.set()
    after = "2026-05", tuple(each.rating for each in club.list().players)
    assert set().union(*(reader.result() for reader in readers)) - {before} == {after}


def test_a_slow_renewal_leaves_the_old_pages_and_says_so(serve, club, monkeypatch):
    visitor, go_on, run = serve(club), Event(), snapshot_cache.worker.run
    monkeypatch.setattr(snapshot_cache, "_QUICK_SECONDS", 0)
    monkeypatch.setattr(snapshot_cache.worker, "run", lambda work: go_on.wait(30) and run(work))
    club.publish("2026-05")
    text = visitor.page("/list").text
    assert "will show the change in a moment, if you load it again. Standard, April 2026" in text
    renewal = visitor.app_state.snapshot_cache.renew()
    go_on.set()
    renewal.join()
    assert "The book has changed" not in (text := visitor.page("/list").text)
    assert "Standard, May 2026" in text


def test_a_damaged_book_leaves_the_last_pages_up(serve, club, caplog):
    visitor = serve(club)
    club.path.write_text("not a book")
    with caplog.at_level(logging.ERROR):
        page = visitor.page("/list")
    assert (page.status, len(names(page)), "The book has changed" in page.text) == (200, 7, True)
    assert "not a book of Arpad's" in caplog.text
    assert str(club.path) not in page.html


def test_provisional_players_are_pointed_to(serve, tmp_path, write):
    rules = write("r.toml", "starting_rating = 1000\nminimum_games = 3\nminimum_minutes = 15")
    book = Book.create(tmp_path / "b", rules=rules)
    book.add(EXAMPLES / "book/juniors.csv")
    visitor = serve(book)
    link = visitor.page("/live").soup.select_one(".empty a")
    assert (words(link), len(names(visitor.page(link["href"])))) == (
        "Inactive or provisional: 4 players",
        4,
    )


def test_forfeits_say_who_won_and_a_pool_is_shown_once(serve, club, write):
    rows = "Cup,2026-04-03,Kiran Rao,Mio Tanaka,-/+\nCup,2026-04-03,Duarte Silva,Kiran Rao,1-0\n"
    club.add(write("a.csv", f"event,date,white,black,result\n{rows}"))
    visitor = serve(club)
    assert ["Rao, Kiran", "– + forfeit", "Tanaka, Mio"] in visitor.page("/events/3").rows("Games")
    assert visitor.page("/players/8").text.count("Harbour Open") == 1


def test_a_mistyped_year_leaves_the_juniors_on_the_live_list(serve, club):
    before = [each.name for each in club.live(juniors=True).players]
    club.add(play("2062-04-20", ("Varga, Tibor", "Rao, Kiran", 1)))
    assert names(serve(club).page("/live", juniors=1)) == before != []
    assert [each.name for each in club.live(juniors=True).players] == before


def test_a_blitz_book_opens_on_blitz(serve, tmp_path):
    book = Book.create(tmp_path / "b", EXAMPLES / "book/members.csv", month="2026-03", type="blitz")
    book.set("Rao", rating=1500, reason="A slip")
    officer = serve(book).as_officer()
    assert "Blitz, March 2026" in officer.page("/").text
    assert officer.page("/desk/player", who="Varga").value("type") == "blitz"


def test_a_search_hides_nothing_that_fits(serve, club):
    for day, name in enumerate(("Club Night", "Club Night 2"), 20):
        club.add(
            play(f"2026-04-{day}", ("Varga, Tibor", "Rao, Kiran", day % 2), name=name), new=True
        )
    club.edit("Varga", id="tan")
    visitor = serve(club)
    found = visitor.page("/events", search="club night").rows("Events")
    assert [row[0] for row in found] == ["Club Night 2", "Club Night"]
    assert names(visitor.page("/players", search="tan")) == ["Varga, Tibor", "Tanaka, Mio"]
    assert len(names(visitor.page("/players"))) == 7


def test_the_live_list_names_the_pending_events_of_each_type(serve, club):
    def said(page):
        return [words(line) for line in page.soup.select(".pending-events p")]

    club.add(play("2026-04-20", ("Varga, Tibor", "Rao, Kiran", 1), name="Friday", control="3+2"))
    visitor = serve(club)
    assert said(page := visitor.page("/live")) == [
        "Included: Spring Cup.",
        "Not included, but on the live blitz list: Friday.",
    ]
    assert said(visitor.page(page.soup.find("a", string="the live blitz list")["href"])) == [
        "Included: Friday.",
        "Not included, but on the live standard list: Spring Cup.",
    ]
    assert said(visitor.page("/list")) == []
    club.publish("2026-05", confirm=True)
    assert said(visitor.page("/live")) == ["No standard event is pending."]


def test_namesakes_get_the_first_detail_that_tells_them_apart(serve, write, tmp_path):
    rows = [("Ann Lee", 1900, 1980), ("Lee, Ann", 1890, 1990), ("Cy Fox", 1880, 1980)]
    rows += [("Bo Dahl", 1800 - id, 1980, 50, None, id) for id in (11, 12)]
    book = Book.create(tmp_path / "b", write("m.csv", members(*rows)), month="2026-03")
    assert [row[1] for row in serve(book).page("/list").rows("Ranking")] == [
        *("Ann Lee born 1980", "Lee, Ann born 1990", "Cy Fox", "Bo Dahl id 11", "Bo Dahl id 12")
    ]


def test_a_womens_title_is_enough_for_the_womens_list(serve, write, tmp_path):
    listed = write("m.csv", "name,rating,title,federation\nAnn,2200,WIM,NOR\nBo,2400,IM,SWE\n")
    visitor = serve(Book.create(tmp_path / "b", listed, month="2026-03"))
    assert names(visitor.page("/list", women=1)) == ["Ann"]
    assert [row[1] for row in visitor.page("/federations", women=1).rows("Federations")] == ["NOR"]


def test_decembers_live_juniors_are_those_of_the_caption(serve, write, tmp_path):
    listed = write("m.csv", members(("Twenty", 1800, 2005), ("Older", 1800, 2004)))
    book = Book.create(tmp_path / "b", listed, month="2025-12")
    book.add(play("2025-12-10", ("Twenty", "Older", 1)))
    page = serve(book).page("/live", juniors=1)
    assert names(page) == ["Twenty"]
    assert "the list of December 2025" in page.text
    assert "Juniors were born in 2005 or later" in page.text


def test_a_history_counts_no_game_that_it_marks_as_not_counted(serve, club):
    april = serve(club).page("/players/8").soup.select_one(".history details")
    assert words(april).count("a first event with a score of 0 is dropped") == 3
    assert words(april.summary).endswith(" 0 rated")


def test_an_arbiters_result_shows_both_scores(serve, club, write):
    row = "Cup,2026-04-03,Kiran Rao,Mio Tanaka,1/2-0\n"
    club.add(write("a.csv", f"event,date,white,black,result\n{row}"))
    assert serve(club).page("/events/3").rows("Games") == [["Rao, Kiran", "½–0", "Tanaka, Mio"]]
