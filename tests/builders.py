"""Small made-up files and events."""

import datetime as dt
from pathlib import Path

import arpad
from arpad.formats import time_control

EXAMPLES = Path(__file__).parents[1] / "examples"
HARBOUR = EXAMPLES / "harbour-open.trf"
SCORES = {1: arpad.Score.WIN, 0.5: arpad.Score.DRAW, 0: arpad.Score.LOSS}


def trf_line(number, name, rating, *cells, id="", born="", title=""):
    rounds = "".join(f"  {cell:>8}" for cell in cells)
    return (
        f"001 {number:4} m{title:>3} {name:33} {rating or '':>4} NOR {id:>11} {born:<10} "
        f" 0.0 {number:4}{rounds}"
    )


def trf(*lines, start="2026/03/07"):
    return "\n".join(["012 Test Open", f"042 {start}", *lines, ""])


def pgn_game(white, black, result="1-0", moves="1. e4 e5", **tags):
    tags = {"Event": "Open", "Date": "2026.03.07", "White": white, "Black": black} | tags
    lines = [f'[{tag} "{value}"]' for tag, value in (tags | {"Result": result}).items()]
    return "\n".join([*lines, "", f"{moves} {result}", "", ""])


def fide_list(*players, month="MAR26"):
    """Today's single-type layout, from (id, name, rating, K, birth year)."""
    header = (
        f"{'ID Number':15}{'Name':61}Fed Sex Tit  WTit {'OTit':15}FOA {month} Gms K  B-day Flag"
    )
    rows = (
        f"{id:<15}{name:61}NOR M{'':32}{rating or '':<6}0   {k:<3}{born:<10}"
        for id, name, rating, k, born in players
    )
    return "\n".join([header, *rows, ""])


def combined_xml(*players):
    """From (id, name, standard rating, rapid rating)."""
    rows = (
        f"<player>\n<fideid>{id}</fideid><name>{name}</name><rating>{standard}</rating><k>20</k>"
        f"<rapid_rating>{rapid}</rapid_rating><rapid_k>{20 if rapid else ''}</rapid_k>\n</player>"
        for id, name, standard, rapid in players
    )
    return "\n".join(["<playerslist>", *rows, "</playerslist>"])


def event(*games, name="Open", start="2026-03-07", end=None, control=None, **details):
    """From (white, black, White's score), with a round to each game."""
    return arpad.Tournament(
        name,
        tuple(dict.fromkeys(player for game in games for player in game[:2])),
        tuple(arpad.Game(w, b, SCORES[s], round=n) for n, (w, b, s) in enumerate(games, 1)),
        start and dt.date.fromisoformat(start),
        end and dt.date.fromisoformat(end),
        control and time_control.parse(control),
        **details,
    )


def reasons(period):
    return [str(entry.why) for entry in period.left_out]


def figures(period):
    return [
        (r.name, r.rating, r.k, r.games, r.score, r.change, r.new_rating) for r in period.players
    ]
