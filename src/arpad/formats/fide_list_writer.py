"""The writer of FIDE's list layouts, TXT and XML, which pairing programs import."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.sax.saxutils import escape

from anyascii import anyascii

from arpad.formats.dates import ABBREVIATIONS
from arpad.model import Month
from arpad.model.values import clean

_WHO = {"ID Number": 15, "Name": 61, "Fed": 4, "Sex": 4, "Tit": 5, "WTit": 5, "OTit": 15, "FOA": 4}
_COMBINED = ("SRtng", "SGm", "SK", "RRtng", "RGm", "Rk", "BRtng", "BGm", "BK")
_FIGURES = (6, 4, 3)
_XML_PREFIXES = ("", "rapid_", "blitz_")
_NOT_IN_XML = dict.fromkeys(map(ord, "\ufffe\uffff"))
_UNRATED = "", "", ""


class ListLine(NamedTuple):
    """One player, as the layouts show them."""

    id: int | str | None
    name: str
    federation: str | None
    sex: str | None
    title: str | None
    women_title: str | None
    born: int | None
    inactive: bool
    figures: list[tuple[int, int, int | None] | None]
    """The rating, games and K on one list, or on each of the three. None is unrated."""


def written_id(id: int | str | None) -> int | str:
    """The id column holds only a number that fits it, and is otherwise blank."""
    return id if isinstance(id, int) and id < 10**14 else ""


def _by_name(players: Iterable[ListLine]) -> list[ListLine]:
    return sorted(players, key=lambda player: anyascii(player.name).lower())


def _flag(player: ListLine) -> str:
    return ("w" if player.sex == "F" or _women_title(player) else "") + (
        "i" if player.inactive else ""
    )


def _women_title(player: ListLine) -> str:
    return (
        player.title if player.title and player.title.startswith("W") else player.women_title or ""
    )


def to_txt(players: Iterable[ListLine], month: Month, combined: bool) -> str:
    """One type's list, or all three combined. The columns count bytes, so the text is ASCII."""
    label = f"{ABBREVIATIONS[month.month - 1].upper()}{month.year % 100:02}"
    titles = [*_WHO, *(_COMBINED if combined else (label, "Gms", "K")), "B-day", "Flag"]
    widths = [*_WHO.values(), *_FIGURES * (3 if combined else 1), 6, 4]

    def line(cells: Iterable[object]) -> str:
        return "".join(str(cell).ljust(width) for cell, width in zip(cells, widths, strict=True))

    lines = [line(titles)]
    for p in _by_name(players):
        name, federation = clean(anyascii(p.name))[:60], clean(anyascii(p.federation or ""))
        if len(federation) > 3:  # A country's first letters may be the code of another.
            federation = ""
        who = written_id(p.id), name, federation, p.sex or "", p.title or "", _women_title(p)
        figures = (cell for each in p.figures for cell in each or _UNRATED)
        lines.append(line([*who, "", "", *figures, p.born or "0000", _flag(p)]))
    return "\r\n".join([*lines, ""])


def to_xml(players: Iterable[ListLine]) -> str:
    """A number that is missing is 0, as in FIDE's files, since importers expect a number."""
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<playerslist>"]
    for p in _by_name(players):
        tags: dict[str, object] = {
            "fideid": written_id(p.id) or 0,
            "name": p.name,
            "country": p.federation,
            "sex": p.sex,
        }
        tags |= {"title": p.title, "w_title": _women_title(p), "o_title": "", "foa_title": ""}
        for prefix, figures in zip(_XML_PREFIXES, p.figures, strict=False):
            names = f"{prefix}rating", f"{prefix}games", f"{prefix}k"
            tags |= zip(names, (each or 0 for each in figures or _UNRATED), strict=True)
        tags |= {"birthday": p.born or 0, "flag": _flag(p)}
        body = (
            f"<{tag}>{'' if value is None else escape(clean(str(value)))}</{tag}>"
            for tag, value in tags.items()
        )
        lines.append("\n".join(["<player>", *body, "</player>"]).translate(_NOT_IN_XML))
    return "\n".join([*lines, "</playerslist>", ""])
