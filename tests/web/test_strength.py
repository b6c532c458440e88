import sys
import threading
import time

import pytest

import arpad
from arpad.formats.files import Text
from arpad.web.routes import strength
from tests.builders import EXAMPLES
from tests.web.helpers import Page

PGN = (EXAMPLES / "club-rapid.pgn").read_text("utf-8")


def outcome(visitor, address):
    while (page := visitor.page(address)).soup.select_one("[data-poll]"):
        time.sleep(0.05)
    return page


def start(visitor, **fields):
    return str(visitor.post("/strength", data=fields).url)


def test_pasted_games(visitor, stockfish):
    page = outcome(visitor, start(visitor, pgn=PGN.replace("\n", "\r\n")))
    _, low, high = arpad.estimate_strength(pgn=PGN).levels[0].range
    assert page.tiles == {"Lindqvist, Saga, rapid": f"{low} to {high}"}
    assert "not an official rating" in page.text
    assert "As a FIDE rating" in page.text
    assert [row[0] for row in page.rows("Phases")][:2] == ["Opening", "Middlegame"]
    assert "too short" in page.rows("Estimates")[3][2]


def test_a_user_name_goes_to_the_chosen_site(visitor, no_engine, monkeypatch):
    asked = []
    games = PGN.replace("Lindqvist, Saga", "saga")
    monkeypatch.setattr(
        "arpad.sources.playing_sites.chesscom", lambda *a: asked.append(a) or Text(games, ())
    )
    page = outcome(visitor, start(visitor, user="saga", site="chesscom", limit=2))
    assert (asked, len(page.rows("Estimates"))) == ([("saga", 2, True)], 2)
    assert "after the first 2, which is the limit (2 games)" in page.text


def test_one_at_a_time_with_progress(visitor, monkeypatch):
    halfway, go_on = threading.Event(), threading.Event()

    def slow(progress, **options):
        for n in progress(range(4), "Analysing", "games"):
            if n == 2:
                halfway.set()
                go_on.wait(30)
        raise arpad.InputError("it is over", "Start again")

    monkeypatch.setattr(strength, "estimate_strength", slow)
    address = start(visitor, pgn="1. e4")
    halfway.wait(30)
    assert "Analysed 2 of 4 games" in visitor.page(address).text
    assert start(visitor, pgn="1. e4") == address  # A double click.
    second = visitor.submit("/strength", pgn="1. d4")
    assert (second.status, second.value("pgn")) == (429, "1. d4")
    go_on.set()
    failed = outcome(visitor, address)
    assert (failed.problem, failed.value("pgn")) == ("it is over. Start again.", "1. e4")
    assert "/strength/" in start(visitor, pgn="1. c4")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "need one source"),
        ({"pgn": "1. e4", "user": "saga"}, "need one source"),
        ({"pgn": "1. e4", "limit": 201}, "from 1 to 200"),
        ({"pgn": "1. e4 " * 200_000}, "Paste fewer games"),
    ],
)
def test_refusals(visitor, fields, message):
    assert message in visitor.submit("/strength", **fields).problem


def test_without_the_extra(visitor, monkeypatch):
    monkeypatch.setitem(sys.modules, "chess", None)
    page = Page(visitor.get("/strength").text)
    assert ("cannot estimate strength" in page.text, page.soup.form) == (True, None)


def test_bare_moves_and_a_game_to_mend(visitor, stockfish):
    moves = PGN.split("\n\n")[1]
    assert list(outcome(visitor, start(visitor, pgn=moves)).tiles) == ["White", "Black"]
    page = outcome(visitor, start(visitor, pgn="1. e4 e5 2. Sf3 d6"))
    assert ("not in English notation" in page.text, page.value("pgn")) == (
        True,
        "1. e4 e5 2. Sf3 d6",
    )


def test_all_pasted_games_are_judged_and_their_sides_can_be_marked(visitor, no_engine):
    text = "\n".join([PGN.split("\n\n")[1].replace("\n", " ")] * 145)
    page = outcome(visitor, start(visitor, pgn=text))
    assert (len(page.rows("Estimates")), "Which side is yours?" in page.text) == (145, True)
    marks = {f"game-{number}": "b" for number in range(2, 146)}
    games = page.soup.select_one("[name=marked]")["value"]
    page = outcome(visitor, start(visitor, pgn=text, marked=games, **marks))
    assert (list(page.tiles), page.value("side")) == (
        ["Your side, rapid (assumed)"],
        "-" + "b" * 144,
    )


def test_a_name_can_be_chosen(visitor, no_engine):
    page = outcome(visitor, start(visitor, pgn=(text := PGN.replace("Lindqvist, Saga", "<b>", 1))))
    name = page.soup.select_one("[name=chosen]")["value"]
    page = outcome(visitor, start(visitor, pgn=text, chosen=name))
    assert list(page.tiles) == ["Lindqvist, Saga, rapid"]
