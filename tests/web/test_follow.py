"""A server with a list, followed sources, and the broadcasts that visitors name."""

import time

import pytest
from playwright.sync_api import expect

from arpad import Address, FideLists, InputError, clear_cache
from arpad.web import following, visitors_broadcasts
from tests.builders import EXAMPLES, HARBOUR
from tests.sites import ANN, BOB, CY, DI, FOUR, PAGE, THIS_MONTH, Answer, Round, game, list_text
from tests.web.browsing import PHONE, press, row, tile
from tests.web.helpers import HOSTILE

DAY = str(THIS_MONTH.first_day)
FIRST = Round("round001", "Round 1", DAY, ((ANN, BOB, "1-0"), (CY, DI, "1/2-1/2")))
SECOND = Round("round002", "Round 2", DAY, ((BOB, CY, "*"), (DI, ANN, "*")))
FINISHED = SECOND._replace(games=((BOB, CY, "*"), (DI, ANN, "0-1")))
FIDE = [FideLists()]


@pytest.fixture(autouse=True)
def lists(site):
    site.publish("standard", THIS_MONTH, *FOUR, latest=True)
    site.publish("rapid", THIS_MONTH, ANN._replace(rating=1900, k=20), latest=True)
    site.publish("blitz", THIS_MONTH, DI, latest=True)


@pytest.fixture
def cup(site):
    def cup(*rounds, name="Spring Cup"):
        info = {"fideTC": "standard", "format": "4-player round-robin"}
        return site.broadcast(
            "Cup2026x", name, [*rounds, Round("round003", "Round 3", DAY)], **info
        )

    return cup


@pytest.fixture
def polled(serve, monkeypatch):
    """A visitor to a server that asks its sources only when the test says so."""
    monkeypatch.setattr(following.Follower, "start", lambda self: None)

    def polled(*sources, **options):
        visitor = serve(follow=sources, **options)

        def again():
            for each in visitor.app_state.follower.sources:
                each.due = 0
            visitor.app_state.follower.poll()
            return visitor.page("/follow")

        visitor.again = again
        return visitor

    return polled


def live(page):
    return {cells[2]: cells[-1] for cells in page.rows("Live ranking")}


def test_the_page_has_the_ranking_the_standings_and_the_forecast(polled, cup):
    visitor = polled(Address(cup(FIRST, SECOND)), rating_list=FIDE)
    page = visitor.page("/")
    # The draw is worth -10 x 0.42 and +20 x 0.42.
    assert live(page) == {
        f"{CY.name} FM": "2196",
        ANN.name: "2020",
        BOB.name: "1990",
        DI.name: "1808",
    }
    assert [(cells[0], cells[4], cells[5]) for cells in page.rows("Standings")] == [
        ("1", "1/1", "+20.00"),
        ("2", "0.5/1", "-4.20"),
        ("2", "0.5/1", "+8.40"),
        ("4", "0/1", "-10.00"),
    ]
    assert (len(page.rows("Forecast")), "4 games to play" in page.text) == (4, True)
    assert list(live(visitor.page("/live", women=1))) == [ANN.name, DI.name]


def test_norm_chances_are_those_of_need(polled):
    page = polled(EXAMPLES / "fjord-masters-round-7.trf").page("/follow")
    assert ["Aune, Sindre FM", "IM", "1", "2 games"] in page.rows("Norm chances")
    assert not [cells for cells in page.rows("Norm chances") if "Dahl" in cells[0]]
    assert "IM: Aune, Sindre" in polled(EXAMPLES / "fjord-masters.trf").page("/follow").text


def test_without_a_list_none_is_fetched_and_the_players_are_ranked(site, polled, cup):
    page = polled(Address(cup(FIRST))).page("/follow")
    assert live(page)[ANN.name] == "2010* (assumed)"
    assert not [name for name in site.files if name.endswith(".zip")]


@pytest.mark.parametrize(
    "answer", [500, PAGE, Answer("[Ev", missing=9), game(ANN, BOB)[:-9], ""], ids=range(5)
)
def test_a_failing_source_keeps_its_last_good_games(site, polled, cup, write, answer):
    report = write("club.pgn", game(CY, BOB, "*", Event="Club", Date=DAY))
    visitor = polled(Address(cup(FIRST)), report, rating_list=FIDE)
    heard = visitor.app_state.follower.sources[0].heard
    site.answers["/api/broadcast/Cup2026x.pgn"] = answer
    report.write_text(game(CY, BOB, Event="Club", Date=DAY))
    page = visitor.again()
    assert (live(page)[ANN.name], live(page)[BOB.name]) == ("2020", "1985")
    assert page.rows("Sources")[0] == ["Spring Cup", f"{heard:%H:%M:%S} UTC", "failing"]
    cup(FIRST, FINISHED)
    page = visitor.again()
    assert (live(page)[ANN.name], "has failed" in page.text) == ("2030", False)


def test_a_file_that_goes_or_breaks_is_kept_too_and_its_folder_is_not_shown(polled, write):
    report = write("club.pgn", game(ANN, BOB, Date=DAY))
    visitor = polled(report, rating_list=[write("list.txt", list_text(THIS_MONTH.plus(-1), *FOUR))])
    for damage in (lambda: report.write_text("[Event"), report.unlink):
        damage()
        page = visitor.again()
        assert (live(page)[BOB.name][:4], page.rows("Sources")[0][2]) == ("1990", "failing")
        assert str(report.parent) not in page.html
    with pytest.raises(InputError, match="cannot be read"):
        polled(report)


def test_an_event_that_cannot_be_rated_stops_no_other(polled, cup, write):
    untyped = write("club.pgn", game(CY, ANN, Event="Rapid and Blitz", Date=DAY))
    page = polled(untyped, Address(cup(FIRST)), rating_list=FIDE).page("/follow")
    assert (live(page)[ANN.name], "Rapid and Blitz is left out" in page.text) == ("2020", True)


def test_a_served_file_outlasts_the_cache(polled, write, monkeypatch):
    monkeypatch.setattr("arpad.sources.list_cache.LARGE_BYTES", 100)
    report = write("club.pgn", game(ANN, BOB, "*", Date=DAY))
    visitor = polled(report, rating_list=[write("standard.txt", list_text(THIS_MONTH, *FOUR))])
    assert clear_cache().files
    report.write_text(game(ANN, BOB, Date=DAY))
    assert live(visitor.again())[ANN.name] == "2020"


def test_a_source_that_is_not_there_yet_is_waited_for(site, polled, cup):
    address = cup()
    del site.answers["/api/broadcast/Cup2026x"]
    visitor = polled(Address(address), rating_list=FIDE)
    assert visitor.page("/follow").rows("Sources")[0][1:] == ["never", "failing"]
    cup()
    assert "Spring Cup has no games yet" in visitor.again().text
    cup(FIRST)
    assert live(visitor.again())[ANN.name] == "2020"


def test_neither_visitors_nor_polling_hurry_the_site(site, polled, cup):
    visitor = polled(Address(cup(FIRST, SECOND)))
    follower = visitor.app_state.follower
    for _ in range(3):
        visitor.page("/follow")
        follower.poll()
    assert len(site.seen) == 2
    assert follower.sources[0].due - time.monotonic() > following.POLL_SECONDS - 10


def test_names_stay_text_on_the_page(polled, cup):
    hostile = ANN._replace(name=HOSTILE[1].replace('"', ""))
    first = FIRST._replace(games=((hostile, BOB, "1-0"),))
    page = polled(Address(cup(first, name=HOSTILE[0]))).page("/follow")
    assert (HOSTILE[0] in page.text, page.soup.select("main script, main img")) == (True, [])


def test_the_open_page_keeps_itself_current(serve, tab, write):
    report = write("club.pgn", game(ANN, BOB, "*", Date=DAY))
    page = tab(serve(follow=[report], rating_list=FIDE).address + "/follow", **PHONE)
    expect(row(page, ANN.name)).not_to_contain_text("2020")
    report.write_text(game(ANN, BOB, Date=DAY))
    expect(row(page, ANN.name)).to_contain_text("2020")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_visitor_names_a_broadcast_and_gets_it_without_the_token(site, serve, cup, monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", "secret")
    visitor, address = serve(), cup(FIRST)
    for typed in (address, address, "round001"):
        page = visitor.submit("/report", broadcast=typed)
        assert page.rows("Everyone’s change")[1][-3] == "+10.00"
    assert site.files.count("Cup2026x.pgn") == 1
    assert {each.headers["Authorization"] for each in site.seen} == {None}


def test_a_visitor_can_name_nothing_else(site, new_site, serve):
    other, visitor = new_site(), serve()
    for typed in (
        f"{other.address}/games.pgn",
        f"{other.address}/broadcast/cup/Cup2026x",
        f"{other.address}/lichess.org/broadcast/cup/Cup2026x",
        f"{site.address}/api/account",
        str(HARBOUR),
    ):
        assert "no other is fetched" in visitor.submit("/report", broadcast=typed).problem
    assert site.seen == other.seen == []


def test_visitors_get_only_so_many_broadcasts_a_minute(site, serve):
    visitor, most = serve(), visitors_broadcasts.MOST_A_MINUTE
    typed = (f"https://lichess.org/broadcast/x/{n:08}" for n in range(most + 1))
    problems = [visitor.submit("/report", broadcast=each).problem for each in typed]
    assert (len(site.seen), "broadcasts a minute" in problems[-1]) == (most, True)


def test_the_desk_adds_a_broadcast(serve, opening, cup):
    serve(opening).as_officer().sign("add", broadcast=cup(FIRST))
    assert [(event.name, event.games) for event in opening.events()] == [("Spring Cup", 2)]


def test_the_report_page_uses_the_servers_list(site, serve):
    earlier, long_ago = THIS_MONTH.plus(-2), THIS_MONTH.plus(-30)
    for month in (earlier, long_ago):
        site.publish("standard", month, ANN._replace(k=10), BOB)
    visitor = serve(rating_list=FIDE)

    def k(month, **files):
        report = "open.pgn", game(ANN, BOB, Date=str(month.first_day)).encode()
        return visitor.submit("/report", {"reports": report} | files).rows("Everyone’s change")[0][
            2
        ]

    assert (k(THIS_MONTH), k(earlier), k(long_ago)[-9:]) == ("40", "10", "(assumed)")
    assert k(THIS_MONTH, lists=("own.csv", b'name,rating,k\n"Berg, Ann",2000,15\n')) == "15"
    assert len(site.seen) == 4


def test_without_a_list_the_calculator_stays_as_it_is(visitor):
    page = visitor.page("/calculator")
    assert (page.soup.select("[name=player], [data-names]"), "names.js" in page.html) == ([], False)
    assert visitor.get("/calculator/names?search=ann").status_code == 404


def test_the_calculator_takes_names_without_the_script(serve):
    visitor = serve(rating_list=FIDE)
    page = visitor.page("/calculator", player="ann berg", opponent="Dahl", result="win")
    assert [page.value(name) for name in ("rating", "k", "opponent")] == ["2000", "40", "2000"]
    assert (page.tiles["New rating"], "is taken to be Dahl, Bob" in page.text) == ("2020", True)
    assert (
        "no player 'Nobody'" in visitor.page("/calculator", rating=1800, opponent="Nobody").problem
    )


def test_the_calculator_suggests_names_and_fills_in_their_figures(serve, tab):
    page = tab(serve(rating_list=FIDE).address + "/calculator", **PHONE)
    page.get_by_label("Your name or FIDE id").press_sequentially("ann b")
    page.get_by_role("option", name="Berg, Ann").click()
    opponent = page.get_by_label("Opponent’s rating, game 1")
    opponent.press_sequentially("müll")
    expect(page.get_by_role("option", name="Mueller, Cy")).to_be_visible()
    opponent.press("ArrowDown")
    opponent.press("Enter")
    page.get_by_label("Your result, game 1").select_option("win")
    expect(tile(page, "New rating")).to_have_text("2030")  # 40 x 0.76
    # In rapid she has 1900 and K 20, and his standard rating counts: 20 x 0.85.
    page.locator("[name=type]").select_option("rapid")
    expect(tile(page, "New rating")).to_have_text("1917")


def test_the_report_page_takes_a_broadcast_in_place_of_a_file(visitor, tab, cup):
    page = tab(visitor.address + "/report")
    page.get_by_text("Use a Lichess broadcast instead").click()
    page.get_by_label("Lichess broadcast").fill(cup(FIRST))
    press(page, "Rate")
    expect(row(page, ANN.name)).to_contain_text("+10.00")
