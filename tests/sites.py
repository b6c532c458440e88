"""A loopback server that follows the sites' documents, and invented lists and broadcasts for it."""

import datetime as dt
import io
import json
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from arpad import Month
from tests.builders import pgn_game

THIS_MONTH = Month.of(dt.date.today())
LAST_MONTH = THIS_MONTH.plus(-1)


class Answer(NamedTuple):
    body: bytes | str = b""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()
    missing: int = 0
    """Bytes that are announced, but never sent."""
    pause: float = 0
    """Before the answer, or before each byte if it `drips`."""
    drips: bool = False


class Seen(NamedTuple):
    path: str
    query: str
    headers: object
    time: float


HANG = Answer(pause=3)
PAGE = Answer("<!doctype html><html><body>Maintenance</body></html>")


def redirect(address):
    return Answer(status=302, headers=(("Location", address),))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, (path, _, query) = self.server, self.path.partition("?")
        with site.lock:
            site.seen.append(Seen(path, query, self.headers, time.monotonic()))
            answer = site.answers.get(path, 404)
            if isinstance(answer, list):  # In turn, and the last one from then on.
                answer = answer.pop(0) if answer[1:] else answer[0]
        if not self.headers["User-Agent"].startswith("arpad/"):
            answer = 403
        if not isinstance(answer, Answer):
            answer = Answer(status=answer) if isinstance(answer, int) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        time.sleep(answer.pause)
        self.send_response(answer.status)
        for header in (("Content-Length", len(body) + answer.missing), *answer.headers):
            self.send_header(*header)
        self.end_headers()
        for piece in [body[n : n + 1] for n in range(len(body))] if answer.drips else [body]:
            self.wfile.write(piece)
            time.sleep(answer.pause * answer.drips)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`answers` has a body, a status or an `Answer` for each path, or a list of those."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.seen, self.lock = {}, [], threading.Lock()
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.go_offline()

    def handle_error(self, *_):
        """A client that gives up is no fault of the server's."""

    def go_offline(self):
        self.shutdown()
        self.server_close()

    @property
    def files(self):
        return [each.path.rpartition("/")[2] for each in self.seen]

    def publish(self, kind, month, *players, latest=False):
        """A list in the archive, or else as the latest. It returns the path."""
        stem = f"{kind}_rating_list" if latest else f"{kind}_{month.first_day:%b%y}frl".lower()
        self.answers[f"/download/{stem}.zip"] = zipped(f"{stem}.txt", list_text(month, *players))
        return f"/download/{stem}.zip"

    def broadcast(self, id, name, rounds, **info):
        """Every endpoint of one tournament. It returns the address that a browser shows."""
        tour = {"id": id, "name": name, "info": {"timeZone": "Europe/Oslo"} | info}
        texts = [each.pgn(name) for each in rounds]
        described = [each.json() for each in rounds]
        self.answers[f"/api/broadcast/{id}"] = json.dumps({"tour": tour, "rounds": described})
        self.answers[f"/api/broadcast/{id}.pgn"] = "".join(texts)
        for round, text in zip(described, texts, strict=True):
            self.answers[f"/api/broadcast/round/{round['id']}.pgn"] = text
            answer = json.dumps({"tour": tour, "round": round})
            self.answers[f"/api/broadcast/-/-/{round['id']}"] = answer
        return f"https://lichess.org/broadcast/some-event/{id}"


class Listed(NamedTuple):
    id: int
    name: str
    rating: int | str
    k: int = 20
    born: int = 1990
    federation: str = "NOR"
    sex: str = "M"
    title: str = ""
    flag: str = ""

    def tags(self, side):
        tags = {"Elo": self.rating, "FideId": self.id, "Title": self.title}
        return {side + tag: value for tag, value in tags.items() if value}


def list_text(month, *players):
    label = f"{month.first_day:%b%y}".upper()
    header = (
        f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit {'OTit':15}FOA {label} Gms K  B-day Flag"
    )
    rows = (
        f"{p.id:<15}{p.name:61}{p.federation} {p.sex:4}{p.title:29}{p.rating:<6}3   {p.k:<3}"
        f"{p.born:<6}{p.flag:4}"
        for p in players
    )
    return "\r\n".join([header, *rows, ""])


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo(name), text)
    return data.getvalue()


def game(white, black, result="1-0", moves="1. e4 e5", **tags):
    """A PGN game between two listed players."""
    tags = white.tags("White") | black.tags("Black") | tags
    return pgn_game(white.name, black.name, result, moves, **tags)


class Round(NamedTuple):
    id: str
    name: str
    start: str | None
    """In UTC. A day alone means noon."""
    games: tuple = ()
    """Each is White, Black and the result, and may go on with the moves and more tags."""
    rated: bool = True

    def json(self):
        found = {"id": self.id, "name": self.name, "rated": self.rated}
        if self.games and all(each[2] != "*" for each in self.games):
            found["finished"] = True
        if not self.start:
            return found | {"startsAfterPrevious": True}
        moment = dt.datetime.fromisoformat(self.start + ("" if "T" in self.start else "T12") + "Z")
        return found | {"startsAt": int(1000 * moment.timestamp())}

    def pgn(self, event):
        """As Lichess writes it: every game is dated when its board was set up."""
        common = {"Date": "2020.01.01", "UTCDate": "2020.01.01", "BroadcastName": event}
        address = f"https://lichess.org/broadcast/some-event/some-round/{self.id}"
        if not self.games:
            return f'[Event "{self.name}: Chapter 1"]\n[Result "*"]\n[Site "{address}"]\n\n *\n\n'
        return "".join(
            game(*each[:4], **common, GameURL=f"{address}/{self.id[-4:]}{n:04}", **dict(*each[4:]))
            for n, each in enumerate(self.games)
        )


ANN = Listed(10000001, "Berg, Ann", 2000, 40, 2010, sex="F")
BOB = Listed(10000002, "Dahl, Bob", 2000, 20)
CY = Listed(10000003, "Mueller, Cy", 2200, 10, 1970, "GER", title="FM")
DI = Listed(10000004, "Ray, Di", 1800, 20, 1985, "IND", "F")
FOUR = ANN, BOB, CY, DI
