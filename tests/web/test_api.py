import re

import pytest

from tests.builders import EXAMPLES, HARBOUR


def test_the_calculator_answers_as_the_command(visitor, run_json):
    games = ["2000:win", "1800:draw", "1650:loss"]
    answer = visitor.get("/api/calc", params={"rating": 1800, "k": 40, "game": games}).json()
    assert (answer["change"], answer["new_rating"]) == (2.4, 1802)
    assert answer == run_json("calc", 1800, *games, "--k", 40)
    first = visitor.get("/api/calc", params={"rating": "unrated", "game": games * 2}).json()
    assert first == run_json("calc", "unrated", *games * 2)
    assert visitor.get("/api/expect?rating=1500&opponent=1700").json() == {"expected": 0.24}
    performance = visitor.get("/api/performance", params={"game": games}).json()
    assert performance == run_json("performance", *games)


def test_the_next_opponent(visitor):
    def worths(opponent):
        answer = visitor.get(f"/api/calc?rating=1800&k=40&game=1800:1&next={opponent}").json()
        return [(each["change"], each["new_rating"]) for each in answer["next_game"]]

    # The table expects 0.36 at a gap of 100.
    assert worths(1900) == [(25.6, 1846), (5.6, 1826), (-14.4, 1806)]
    assert worths(0) == [(None, 1820)] * 3


def test_the_manual_lists_the_types_and_the_spellings_that_are_taken(visitor):
    page = visitor.page("/api")
    for path in ("calc", "expect", "lists/{month}"):
        meanings = {name: meaning for name, _, meaning in page.rows(f"Parameters of /api/{path}")}
        assert "standard, rapid, blitz" in meanings["type"]
    (game,) = page.rows("Parameters of /api/performance")
    for score, listed in zip((1, 0.5, 0), game[2].split(" is any of ")[1:], strict=True):
        games = [f"1800:{each}" for each in re.findall("“(.+?)”", listed)]
        answer = visitor.get("/api/calc", params={"rating": 1800, "game": games}).json()
        assert {each["score"] for each in answer["games"]} == {score}
    assert "“½”" in game[2]


def test_lists_and_players_answer_as_the_commands(serve, club, run_json):
    def book(*arguments):
        return run_json("book", *arguments, "--book", club.path)

    def api(path):
        return visitor.get(f"/api/{path}").raise_for_status().json()

    visitor = serve(club)
    assert api("lists")["months"] == ["2026-04", "2026-03"]
    assert api("lists/latest")["players"] == book("list")["players"]
    assert api("lists/live?women=true")["players"] == book("live", "--women")["players"]
    assert (
        api("lists/2026-04/federations")["federations"]
        == book("list", "--federations")["federations"]
    )
    page = api("lists/2026-03?offset=2&limit=2")
    assert ([each["rank"] for each in page["players"]], page["total"]) == ([3, 4], 6)
    (saga,) = api("players?search=1004")["players"]
    assert api(f"players/{saga['number']}") == book("player", 1004)
    assert api("players/8") == book("player", "Silva")


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("calc?rating=1800&game=2000", 422, "OPPONENT:RESULT"),
        ("calc?rating=1800", 422, "game: Field required"),
        ("calc?rating=1800&game=2000:1&borne=2012", 422, "borne: Extra inputs"),
        ("calc?rating=1800&game=2000:1&peak=18000", 422, "peak: "),
        ("lists/latest?limit=1001", 422, "limit"),
        ("lists/2020-01", 404, "no list of 2020-01"),
        ("players/1004", 404, "by id"),
        ("nothing", 404, "no such page"),
    ],
)
def test_errors(serve, club, path, status, message):
    answer = serve(club).get(f"/api/{path}")
    assert (answer.status_code, message in answer.json()["error"]) == (status, True)


def test_openapi_describes_only_reading(visitor):
    paths = visitor.get("/openapi.json").json()["paths"]
    assert {"/api/calc", "/api/lists/{month}", "/api/players/{number}"} <= paths.keys()
    assert all(path.startswith("/api/") and list(each) == ["get"] for path, each in paths.items())
    assert all(f"GET {path}" in visitor.page("/api").text for path in paths)


def test_openapi_describes_the_fields_of_the_answers(serve, club):
    visitor = serve(club)
    api = visitor.get("/openapi.json").json()

    def fields(path):
        answer = api["paths"][path]["get"]["responses"]["200"]["content"]["application/json"]
        name = answer["schema"]["$ref"].rpartition("/")[2]
        return api["components"]["schemas"][name]["properties"]

    for path, address in {
        "/api/calc": "/api/calc?rating=1800&game=2000:1",
        "/api/lists/{month}": "/api/lists/latest",
        "/api/lists/{month}/federations": "/api/lists/latest/federations",
        "/api/players/{number}": "/api/players/1",
    }.items():
        assert list(fields(path)) == list(visitor.get(address).json())
    assert fields("/api/calc")["change"]["description"] == "Not rounded"
    assert fields("/api/lists/{month}")["total"]["description"] == "The rows of all pages"


def test_every_address_in_the_manual(serve, club):
    manual, officer = (
        (EXAMPLES.parent / "docs/web.md").read_text("utf-8"),
        serve(club, follow=[HARBOUR]),
    )
    officer.as_officer()
    addresses = re.findall(r"`(/\S+)`", manual)
    assert len(addresses) > 20
    for address in addresses:
        assert officer.get(address.replace("/N", "/1")).status_code == 200, address
