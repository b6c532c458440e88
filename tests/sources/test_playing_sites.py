"""A user's games from the playing sites."""

import json

import pytest

import arpad
from arpad.sources import playing_sites
from tests.builders import EXAMPLES, pgn_game
from tests.sites import PAGE, Answer

GAME = pgn_game("Ann", "Bob")
LICHESS, CHESSCOM = "/api/games/user/Ann", "/pub/player/ann/games/"


def month(*games):
    usual = {"rules": "chess", "time_class": "blitz"}
    return [json.dumps({"games": [usual | {"end_time": n} | g for n, g in enumerate(games)]})]


def test_lichess_is_asked_for_a_set_number(site):
    site.answers[LICHESS] = GAME
    assert playing_sites.lichess("Ann", 7).content == GAME
    ((_, query, headers, _),) = site.seen
    assert ("max=7" in query and "clocks=true" in query, headers["Accept"]) == (
        True,
        "application/x-chess-pgn",
    )


def test_a_visitors_games_are_fetched_without_the_token(site, monkeypatch):
    monkeypatch.setenv("LICHESS_TOKEN", "lip_secret")
    site.answers[LICHESS] = GAME
    for visitor in (False, True):
        playing_sites.lichess("Ann", 7, visitor)
    assert [each.headers["Authorization"] for each in site.seen] == ["Bearer lip_secret", None]


def test_chesscom_is_paged_from_the_newest_month_until_there_are_enough(site):
    addresses = [f"https://elsewhere.invalid/2026/0{n}" for n in (1, 2, 3)]
    site.answers |= {
        f"{CHESSCOM}archives": [json.dumps({"archives": addresses})],
        f"{CHESSCOM}2026/03": month({"pgn": "c"}, {"pgn": "x", "rules": "chess960"}, {"pgn": "d"}),
        f"{CHESSCOM}2026/02": month(
            {"pgn": "a"}, {"pgn": "b"}, {"pgn": "x", "time_class": "bullet"}
        ),
    }
    assert playing_sites.chesscom("Ann", 3).content.split() == ["d", "c", "b"]
    assert len(site.seen) == 3


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (404, "has no user 'Ann'"),
        (429, "fewer requests"),
        (503, "status 503"),
        (Answer(GAME, missing=1), "broke off"),
        (GAME[:-12], "broke off"),
        (PAGE, "a web page"),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("fetch", [playing_sites.lichess, playing_sites.chesscom])
def test_a_failure_is_named(site, fetch, answer, message):
    site.answers |= {LICHESS: [answer], f"{CHESSCOM}archives": [answer]}
    with pytest.raises(arpad.InputError, match=message):
        fetch("Ann", 5)


@pytest.mark.parametrize("fetch", [playing_sites.lichess, playing_sites.chesscom])
def test_no_games_and_names_that_are_not_names(site, fetch):
    site.answers |= {LICHESS: [""], f"{CHESSCOM}archives": ['{"archives": []}']}
    with pytest.raises(arpad.InputError, match="no recent blitz or rapid games"):
        fetch("Ann", 5)
    for name in ("../account", "Ann?max=9", "..", "Ann\n", ""):
        with pytest.raises(arpad.InputError, match="not a user name"):
            fetch(name, 5)
    assert len(site.seen) == 2  # The games, and the profile.


def test_a_month_that_chesscom_does_not_send_is_skipped(site):
    site.answers |= {
        f"{CHESSCOM}archives": [json.dumps({"archives": ["2026/01", "2026/02"]})],
        f"{CHESSCOM}2026/02": [404],
        f"{CHESSCOM}2026/01": month({"pgn": "a"}),
    }
    found = playing_sites.chesscom("Ann", 3)
    assert (found.content, "2026-02" in found.notes[0]) == ("a", True)


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ('{"disabled": true, "status": "closed:fair_play_violations"}', "'Ann' is closed"),
        ('{"status": "basic"}', "has no user"),
        ("[1]", "has no user"),
        (503, "has no user"),
    ],
)
@pytest.mark.parametrize("fetch", [playing_sites.lichess, playing_sites.chesscom])
def test_a_closed_account_is_told_from_an_unknown_one(site, fetch, profile, message):
    site.answers |= {LICHESS: [404], f"{CHESSCOM}archives": [404]}
    site.answers |= {"/api/user/Ann": [profile], "/pub/player/ann": [profile]}
    with pytest.raises(arpad.InputError, match=message):
        fetch("Ann", 5)


@pytest.mark.parametrize("token", ["lip_secret", "lip_secret\nmore"])
def test_the_token_goes_only_to_lichess_and_is_never_printed(
    site, no_engine, run, monkeypatch, token
):
    monkeypatch.setenv("LICHESS_TOKEN", token)
    site.answers[LICHESS] = [401]
    results = [run("strength", option, "Ann") for option in ("--chesscom", "--lichess")]
    assert "LICHESS_TOKEN" in results[1].stderr
    assert all("secret" not in result.output for result in results)
    sent = [each.headers["Authorization"] for each in site.seen]
    assert sent == [None, None, "Bearer lip_secret"][: len(sent)]


def test_from_a_site_to_a_level(site, no_engine, run_json):
    text = (EXAMPLES / "club-rapid.pgn").read_text("utf-8")
    site.answers[LICHESS] = [text.replace("Lindqvist, Saga", "ANN")]
    found = run_json("strength", "--lichess", "Ann")
    assert (found["player"], found["levels"][0]["games"]) == ("ANN", 3)
