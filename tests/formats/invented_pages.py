"""A made-up Swiss, and its tables as a page, as CSV, as a workbook and as a browser copies them."""

import csv
import html
import io
import random
from typing import NamedTuple

from tests.formats.workbooks import xlsx

NAME = "Quay Open"
DETAILS = [
    ["Federation", "Norway ( NOR )"],
    ["Time control (Standard)", "90 min + 30 sec"],
    ["Number of rounds", "7"],
    ["Tournament type", "Swiss-System"],
    ["Date", "2026/03/06 to 2026/03/12"],
]
FLAG = object()
NAMES = [
    *("Ash, Ann", "Bøe, Bo", "Cole, Cy", "De Vries, Di", "Eck, Ed", "Falk, Fay", "Gál, Gus"),
    *("O'Hara, Hal", "Ito, Ida", "Jung, Jo", "Kay, Kim"),
]
RESULTS = {"1": "1 - 0", "½": "½ - ½", "0": "0 - 1", "+": "+ - -", "-": "- - +", "": ""}
OTHER_SIDE = {"1": "0", "½": "½", "0": "1", "+": "-", "-": "+", "": ""}


class Square(NamedTuple):
    """A card's result, beside the square that shows the colour."""

    colour: str
    result: str


class Swiss:
    """Players are known by their start numbers, and a game is (round, White, Black, result)."""

    def __init__(self, seed, players=7, rounds=3, results="1½01½0+-"):
        chance = random.Random(seed)
        self.numbers, self.rounds, self.games = range(1, players + 1), range(1, rounds + 1), []
        self.name = dict(zip(self.numbers, NAMES, strict=False))
        self.rating = {n: chance.randrange(1500, 2300) for n in self.numbers}
        self.title = {n: chance.choice(["", "", "FM", "WIM"]) for n in self.numbers}
        for round in self.rounds:
            order = chance.sample(self.numbers, players)
            pairs = zip(order[::2], order[1::2], strict=False)
            self.games += [(round, *pair, chance.choice(results)) for pair in pairs]

    def played(self):
        """As `played` gives them for an event that has been read."""
        points = {"1": 100, "½": 50, "0": 0}
        return {
            (round, frozenset({(self.plain(w), points[r]), (self.plain(b), 100 - points[r])}))
            for round, w, b, r in self.games
            if r in points
        }

    def plain(self, number):
        return self.name[number].replace(",", "")

    def side(self, number, round):
        """The opponent, the colour and the result; None for a bye."""
        for at, white, black, result in self.games:
            if at == round and number in (white, black):
                return (black, "w", result) if number == white else (white, "b", OTHER_SIDE[result])
        return None

    def start_list(self):
        rows = [
            [n, FLAG, self.title[n], self.name[n], 9000 + n, self.rating[n], 1990 + n]
            for n in self.numbers
        ]
        return [["No.", "", "", "Name", "FideID", "Rtg", "Year of birth"], *rows]

    def cross_table(self, order=None):
        """By start number or, in another `order`, by rank."""
        place = {n: at for at, n in enumerate(order or self.numbers, 1)}
        rows = [["Rk." if order else "No.", "", "", "Name", "Rtg"]]
        rows[0] += [f"{round}.Rd" for round in self.rounds]
        for n, at in place.items():
            sides = [self.side(n, round) for round in self.rounds]
            cells = [f"{place[s[0]]}{s[1]}{s[2]}" if s else "-1" for s in sides]
            shown = "" if order and at % 3 == 0 else at
            rows.append([shown, FLAG, self.title[n], self.plain(n), self.rating[n], *cells])
        return rows

    def pairings(self, *rounds):
        def side(n):
            return [FLAG, self.title[n], self.name[n], self.rating[n]]

        rows = []
        for round in rounds or self.rounds:
            rows.append([f"Round {round} on 2026/03/{5 + round:02} at 10:00"])
            rows.append(["Bo.", "", "", "White", "Rtg", "Result", "", "", "Black", "Rtg"])
            games = [game[1:] for game in self.games if game[0] == round]
            rows += [[1, *side(w), RESULTS[r], *side(b)] for w, b, r in games]
            alone = (n for n in self.numbers if not self.side(n, round))
            rows += [[9, *side(n), "1", "", "", "bye", ""] for n in alone]
        return rows

    def card(self, n):
        """The player's details, and their games."""
        block = [
            *(["Name", self.name[n]], ["Title", self.title[n]], ["Starting rank", n]),
            *(["Rating international", self.rating[n]], ["Fide-ID", 9000 + n]),
        ]
        rows = [["Rd.", "SNo", "", "Name", "Rtg", "Res.", "K", "rtg+/-"]]
        for round in self.rounds:
            if not (side := self.side(n, round)):
                rows.append([round, "-", "", "bye", "-", "- 1", "", ""])
                continue
            m, colour, result = side
            cell = {"+": "- 1K", "-": "- 0K"}.get(result, Square(colour.replace("b", "s"), result))
            rows.append([round, m, self.title[m], self.name[m], self.rating[m], cell, 40, "1,20"])
        return block, rows


def played(event):
    def side(player, score):
        return player.name.replace(",", ""), score

    games = [(g.round, frozenset(map(side, (g.white, g.black), g.scores))) for g in event.played]
    assert len(games) == len(set(games))
    return set(games)


def table(rows):
    def cell(value):
        if isinstance(value, Square):
            square = f'<div class="Farbe{value.colour}T"></div>'
            return f"<table><tr><td>{square}</td><td>{value.result}</td></tr></table>"
        return '<div class="flag"></div>' if value is FLAG else html.escape(str(value)) or "&nbsp;"

    lines = ("".join(f"<td>{cell(value)}</td>" for value in row) for row in rows)
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def page(*tables, name=NAME, details=DETAILS):
    """All on one line, within tables that only arrange it."""
    body = f"<h3>Welcome</h3><h2>{name}</h2>{table(details)}<p>Last update 01.04.2026 10:00:00</p>"
    return (
        "<!DOCTYPE html><html><script>document.write('<table><tr><td>White')</script><body>"
        f"<table><tr><td>Home</td></tr><tr><td>{body}{''.join(map(table, tables))}</td>"
        "<td>Advert</td></tr></table></body></html>"
    )


def _exported(tables):
    def cell(value):
        return " ".join(value) if isinstance(value, Square) else "" if value is FLAG else value

    rows = [[NAME], *([" : ".join(row)] for row in DETAILS), *(r for t in tables for r in t)]
    return [list(map(cell, row)) for row in rows]


def as_csv(*tables):
    csv.writer(out := io.StringIO()).writerows(_exported(tables))
    return out.getvalue()


def as_workbook(*tables):
    return xlsx(Sheet1=_exported(tables))


def pasted(*tables):
    """As Chrome copies it: a flag or a square ends the line, and no line begins with a tab."""

    def cell(value):
        if isinstance(value, Square):
            return f"\n{value.result}\n"
        return "\n" if value is FLAG else str(value)

    rows = [[NAME], *DETAILS, *(row for each in tables for row in each)]
    lines = "\n".join("\t".join(map(cell, row)) for row in rows).split("\n")
    return "\n".join(filter(None, (line.lstrip("\t") for line in lines)))


def pasted_whole(*tables):
    menu = "Servertime 01.04.2026 10:00:00\n" + "Home\n" * 60
    return f"{menu}{pasted(*tables)}\nChess-Tournament-Results-Server\nLegal details"
