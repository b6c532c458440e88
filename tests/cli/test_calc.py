import subprocess
import sys

import pytest


def test_json(run_json):
    result = run_json("calc", 1800, "2000:win", "1800:draw", "1650:loss", "--k", 40)
    assert {"rating": 1800, "k": 40, "change": 2.4, "new_rating": 1802}.items() <= result.items()
    first = {"opponent": 2000, "score": 1, "expected": 0.24, "change": 30.4}
    assert first.items() <= result["games"][0].items()
    assert run_json("expect", 1500, 1700) == {"expected": 0.24}


def test_json_has_the_expected_score_and_the_next_game(run_json):
    games = "2000:win", "1800:draw", "1650:loss"
    result = run_json("calc", 1800, *games, "--k", 40)
    # 0.24 + 0.50 + 0.70. Half a point is worth 20 against an equal, on top of the 2.40 so far.
    assert (result["expected"], result["next_opponent"]) == (1.44, 1800)
    assert result["next_game"] == [
        {"result": "win", "change": 20, "new_rating": 1822},
        {"result": "draw", "change": 0, "new_rating": 1802},
        {"result": "loss", "change": -20, "new_rating": 1782},
    ]
    corrected = run_json("calc", 1800, *games, "--k", 40, "--base", 1810)
    assert [each["new_rating"] for each in corrected["next_game"]] == [1832, 1812, 1792]
    unrated = run_json("calc", "unrated", *games)
    assert (unrated["expected"], unrated["next_game"]) == (None, [])


def test_options_reach_the_rules(run_json):
    def calc(*options):
        return run_json("calc", 1405, "1000:0", *options)

    assert calc()["new_rating"] is None
    assert calc("--no-floor")["new_rating"] == 1387
    assert calc("--rules", "2022-01")["new_rating"] == 1387
    assert calc("--base", 1500)["new_rating"] == 1482
    assert calc("--date", "2010-01-01")["k"] == 15
    assert calc("--born", 1980, "--games", 5)["k"] == 40
    assert calc("--peak", 2400)["k"] == 10
    assert calc("--type", "RAPID")["rules"].startswith("FIDE rapid")
    textbook = run_json("expect", 1500, 1000, "--formula", "--no-cap")["expected"]
    assert textbook == pytest.approx(1 / (1 + 10**-1.25))


@pytest.mark.parametrize(
    ("spellings", "score"), [("1 WIN w", 1), ("0.5 0,5 1/2 ½ = Draw D", 0.5), ("0 loss L", 0)]
)
def test_spellings_of_a_result(run_json, spellings, score):
    games = run_json("calc", 1800, *(f"1800:{result}" for result in spellings.split()))["games"]
    assert {game["score"] for game in games} == {score}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("calc 1800 2000:2", 1, "unknown result"),
        ("calc 1800 2000", 1, "OPPONENT:RESULT"),
        ("calc 18000 2000:1", 1, "impossible rating"),
        ("calc 1800 2000:1 --k 0", 1, "impossible K"),
        ("calc 1800 2000:1 --born 3000", 1, "impossible birth year"),
        ("calc 1800 2000:1 --date 1999-01-01", 1, "--rules"),
        ("calc 1800 2000:1 --rules soon", 1, "not a month"),
        ("expect 1500 unrated", 1, "unrated"),
        ("calc 1800", 2, "Missing argument"),
        ("calc 1800 2000:1 --output result.doc", 2, ".xlsx"),
    ],
)
def test_errors(run, arguments, status, cause):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "command",
    [
        "",
        "calc",
        "expect",
        "rate",
        "replay",
        "compare",
        "performance",
        "norms",
        "need",
        "forecast",
        "strength",
        "convert",
        "serve",
    ],
)
def test_help_has_examples_and_fits(run, command):
    text = run(*command.split(), "--help").stdout
    assert "Examples:" in text
    assert max(map(len, text.splitlines())) <= 80


def test_help_groups_the_commands_by_reader(run):
    sections = [block.splitlines() for block in run("--help").stdout.split("\n\n")[-5:]]
    assert {title: [line.split()[0] for line in lines] for title, *lines in sections} == {
        "For players:": [
            "calc",
            "expect",
            "lookup",
            "live",
            "performance",
            "need",
            "convert",
            "strength",
        ],
        "For arbiters:": ["rate", "check", "standings", "norms", "export", "forecast"],
        "For clubs and federations:": ["book", "serve", "top"],
        "For analysts:": ["replay", "compare", "fit"],
        "For everyone:": ["cache"],
    }


def test_the_calculator_loads_no_reader():
    command = [sys.executable, "-X", "importtime", "-m", "arpad", "calc", "1800", "1800:1"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "New rating: 1810" in result.stdout
    for slow in ("arpad.formats", "pydantic", "typing_extensions"):
        assert slow not in result.stderr
