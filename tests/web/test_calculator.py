import re

import pytest

GAMES = {"opponent": [2000, 1800, 1650], "result": ["win", "draw", "loss"]}


def test_the_working_and_the_next_game(visitor):
    page = visitor.page("/", rating=1800, k=40, next=1900, **GAMES)
    assert page.tiles == {
        "New rating": "1802",
        "Change": "+2.40",
        "K": "40",
        "Score": "1.5/3",
        "Performance": "1817",
    }
    assert page.rows("Games") == [
        ["1", "2000", "win", "-200", "0.24", "+30.40"],
        ["2", "1800", "draw", "0", "0.50", "0.00"],
        ["3", "1650", "loss", "+150", "0.70", "-28.00"],
    ]
    # The table expects 0.36 at a gap of 100, and each result is added to the 2.40 so far.
    assert page.rows("The next game") == [
        ["Win", "+25.60", "1828"],
        ["Draw", "+5.60", "1808"],
        ["Loss", "-14.40", "1788"],
    ]


def test_the_formula(visitor):
    page = visitor.page("/calculator", rating=1800, k=40, formula=1, next=1900, **GAMES)
    assert page.rows("Games")[0][4:] == ["0.2403", "+30.39"]
    assert page.rows("The next game")[2][1] == f"{-40 / (1 + 10**0.25):.2f}"


@pytest.mark.parametrize(
    ("facts", "k", "assumed"),
    [
        ({}, "20", True),
        ({"born": 1980, "games_played": 5, "peak": 1800}, "40", False),
        ({"peak": 2400}, "10", False),
    ],
)
def test_k_is_derived(visitor, facts, k, assumed):
    page = visitor.page("/calculator", rating=1800, **facts, **GAMES)
    assert (page.tiles["K"], "assumed" in page.soup.select_one(".tiles").text) == (k, assumed)


def test_a_first_rating(visitor):
    games = {"opponent": [1900, 1850, 1800, 1950, 2000], "result": [1, 0.5, 0, 1, 0]}
    # With two draws against 1800: 13,100 / 7 = 1871, at 50%.
    assert visitor.page("/calculator", **games).tiles["First rating"] == "1871"
    short = visitor.page("/calculator", rating="unrated", **GAMES)
    assert "needs 2 more rated games" in short.text


def test_a_half_typed_game_is_kept_and_not_counted(visitor):
    page = visitor.page("/calculator", rating=1800, opponent=[1700, "", 2000], result=["", "", "½"])
    assert (page.tiles["Score"], "Not counted yet: game 1." in page.text) == ("0.5/1", True)
    assert page.rows("Games")[0][:3] == ["3", "2000", "draw"]
    assert [each["value"] for each in page.soup.select("[name=opponent]")][:3] == [
        "1700",
        "",
        "2000",
    ]


def test_a_bad_opponent_is_named_and_an_unlikely_one_noted(visitor):
    page = visitor.page("/calculator", rating=1800, opponent=[1700, 19000], result=[1, 1])
    assert page.problem.startswith("Game 2: '19000' is an impossible rating")
    assert (
        "no rating under 1400"
        in visitor.page("/calculator", rating=1800, opponent=19, result=1).text
    )


def test_a_next_game_that_lowers_k(visitor):
    page = visitor.page("/calculator", rating=1800, k=40, opponent=[1900] * 17, result=[1] * 17)
    assert "lowers K to 38 for all of them" in page.text


def test_a_date_that_was_used_is_shown_however_it_is_spelt(visitor):
    field = visitor.page("/calculator", rating=1800, date="2010-1-1").soup.select_one("[name=date]")
    assert (field["type"], field["value"]) == ("text", "2010-1-1")


def test_a_next_game_that_would_not_count(visitor):
    assert "It would not count" in visitor.page("/calculator", rating=1800, next=0).text


@pytest.mark.parametrize(
    ("query", "place", "arguments"),
    [
        ({"rating": "18OO"}, "Your rating: ", ["18OO", "2000:1"]),
        ({"k": 0}, "K: ", [1800, "2000:1", "--k", 0]),
        ({"result": "2-0"}, "Game 1: ", [1800, "2000:2-0"]),
        ({"date": "1999-01-01"}, "", [1800, "2000:1", "--date", "1999-01-01"]),
    ],
)
def test_an_error_is_the_commands_and_the_form_stays(visitor, run, query, place, arguments):
    query = {"rating": 1800, "opponent": 2000, "result": "win"} | query
    page = visitor.page("/calculator", **query)
    typed = run("calc", *arguments).stderr.replace("Error: ", f"Error: {place}")
    expected = typed.replace("--rules 2003-01", "“Month of the rules” (2003-01)")
    assert (page.status, f"Error: {page.problem}\n") == (422, expected)
    assert {name: page.value(name) for name in query} == {n: str(v) for n, v in query.items()}


def test_every_bad_field_is_named_and_marked_although_all_hold_the_same(visitor):
    labels = {
        "rating": "Your rating",
        "k": "K",
        "born": "Birth year",
        "peak": "Peak rating",
        "games_played": "Games in your career",
        "next": "Next opponent",
        "type": "List",
        "date": "First day",
        "rules": "Month of the rules",
    }
    page = visitor.page("/calculator", **dict.fromkeys(labels, "x"))
    named = {fault.text.partition(":")[0] for fault in page.soup.select(".problem li")}
    assert named == set(labels.values())
    assert {field["name"] for field in page.soup.select("[aria-invalid]")} == labels.keys()


@pytest.mark.parametrize(
    ("facts", "note"),
    [
        ({"rating": 1800, "k": 20, "born": 2015}, "history is not used while “K” is filled in"),
        ({"k": 20}, "A first rating depends on neither “K” nor your history"),
    ],
)
def test_what_is_typed_and_not_used_is_said_beside_k_and_in_the_answer(visitor, facts, note):
    page = visitor.page("/calculator", **facts, **GAMES)
    for place in ("[name=k] ~ .advice", "#answer .notice"):
        assert note in page.soup.select_one(place).text
    assert not visitor.page("/calculator", rating=1800, born=2015, **GAMES).soup.select(".notice")


@pytest.mark.parametrize(
    ("query", "tile"),
    [
        ({"opponent": [1900] * 6, "result": [0] * 6}, ["0/6", "not counted"]),
        ({"rating": 1800, "opponent": 0, "result": 1}, ["1/1", "not counted"]),
        (
            {"rating": 1800, "opponent": [0, 1800], "result": [0.5, 0.5]},
            ["1/2", "0.5/1 counted, 0.50 expected"],
        ),
    ],
)
def test_the_score_is_of_all_the_games_and_says_what_counts(visitor, query, tile):
    shown = visitor.page("/calculator", **query).soup.find("dt", string="Score").find_next("dd")
    assert list(shown.stripped_strings) == tile


def test_too_many_games(visitor):
    page = visitor.page("/calculator", rating=1800, opponent=[1800] * 301, result=["w"] * 301)
    assert "over 300 games" in page.problem


def test_conversion(visitor):
    query = {"from": "chesscom-blitz", "to": "lichess-blitz"}
    assert visitor.page("/convert", rating=1500, **query).tiles == {"Lichess blitz": "1560 to 2000"}
    assert "impossible rating" in visitor.page("/convert", rating="18OO", **query).problem


@pytest.mark.parametrize(
    ("rating", "answer"),
    [
        (18, "Type the whole rating"),
        (180, "probably below FIDE's floor"),
        (1400, "Lichess blitz 1400 is probably below FIDE's floor"),
        (2900, "above the survey's highest level"),
    ],
)
def test_a_rating_outside_the_survey_gets_an_answer_and_no_error(visitor, rating, answer):
    page = visitor.page("/convert", rating=rating)
    assert (page.status, page.problem) == (200, None)
    assert answer in page.soup.select_one("#answer").text


def test_the_explainer_has_fides_table_and_the_bands(visitor):
    page = visitor.page("/how")
    table = [row for part in (1, 2, 3) for row in page.rows(f"FIDE’s table, part {part}")]
    assert (len(table), table[0], table[-1]) == (
        51,
        ["0–3", "0.50", "0.50"],
        ["736 up", "1.00", "0.00"],
    )
    assert ["198–206", "0.76", "0.24"] in table
    assert ["2500", "Grandmaster", "GM"] in page.rows("Rating bands")
    assert re.search(r"L50\.0 50\.0L", page.soup.select_one("path.solid")["d"])
