"""The clients, against a loopback server that follows the two sites' documents."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import arpad
from tests.builders import EXAMPLES, pgn_game

pytest.importorskip("httpx", reason="the strength extra is not installed")
from arpad.sources import playing_sites

GAME = pgn_game("Ann", "Bob")
LICHESS, CHESSCOM = "/api/games/user/Ann", "/pub/player/ann/games/"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.seen.append((self.path, self.headers, time.monotonic()))
        answers = self.server.answers.get(path, [404])
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if not self.headers["User-Agent"].startswith("arpad/"):
            answer = 403 if path.startswith("/pub") else 404
        if answer == "silence":
            time.sleep(0.5)
            return
        body = b"" if isinstance(answer, int) else answer.encode()
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Length", len(body) + (answer == "broken"))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.answers, server.seen = {}, []
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(
            playing_sites, "ADDRESSES", dict.fromkeys(playing_sites.ADDRESSES, address)
        )
        monkeypatch.setattr(playing_sites, "WAIT_SECONDS", 0.3)
        monkeypatch.setattr(playing_sites, "BACK_OFF_SECONDS", 0.1)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("LICHESS_TOKEN", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def month(*games):
    usual = {"rules": "chess", "time_class": "blitz"}
    return [json.dumps({"games": [usual | {"end_time": n} | g for n, g in enumerate(games)]})]


def test_lichess_is_asked_for_a_set_number_and_left_alone_after_429(site):
    site.answers[LICHESS] = [429, GAME]
    assert playing_sites.lichess("Ann", 7) == GAME
    (path, headers, first), (*_, second) = site.seen
    assert ("max=7" in path, headers["Accept"]) == (True, "application/x-chess-pgn")
    assert second - first >= 0.1


def test_chesscom_is_paged_from_the_newest_month_until_there_are_enough(site):
    addresses = [f"https://elsewhere.invalid/2026/0{n}" for n in (1, 2, 3)]
    site.answers |= {
        f"{CHESSCOM}archives": [json.dumps({"archives": addresses})],
        f"{CHESSCOM}2026/03": month({"pgn": "c"}, {"pgn": "x", "rules": "chess960"}, {"pgn": "d"}),
        f"{CHESSCOM}2026/02": month(
            {"pgn": "a"}, {"pgn": "b"}, {"pgn": "x", "time_class": "bullet"}
        ),
    }
    assert playing_sites.chesscom("Ann", 3).split() == ["d", "c", "b"]
    assert len(site.seen) == 3


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (404, "has no user 'Ann'"),
        (429, "fewer requests"),
        (503, "status 503"),
        ("broken", "broke off"),
        (GAME[:-12], "broke off"),
        ("<html>Maintenance</html>", "holds no games"),
        ("silence", "was silent"),
    ],
    ids=range(7),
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
    assert len(site.seen) == 1


@pytest.mark.parametrize("token", ["lip_secret", "lip_secret\nmore"])
def test_the_token_goes_only_to_lichess_and_is_never_printed(
    site, stockfish, run, monkeypatch, token
):
    monkeypatch.setenv("LICHESS_TOKEN", token)
    site.answers[LICHESS] = [401]
    results = [run("strength", option, "Ann") for option in ("--chesscom", "--lichess")]
    assert "LICHESS_TOKEN" in results[1].stderr
    assert all("secret" not in result.output for result in results)
    sent = [headers["Authorization"] for _, headers, _ in site.seen]
    assert sent == [None, "Bearer lip_secret"][: len(sent)]


def test_from_a_site_to_a_level(site, stockfish, run_json):
    text = (EXAMPLES / "club-rapid.pgn").read_text("utf-8")
    site.answers[LICHESS] = [text.replace("Lindqvist, Saga", "ANN")]
    found = run_json("strength", "--lichess", "Ann")
    assert (found["player"], found["levels"][0]["games"]) == ("ANN", 3)
