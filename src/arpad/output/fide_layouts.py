"""Lists in the layouts of FIDE's downloads, which pairing programs import."""

from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from anyascii import anyascii

from arpad.fide.ranking import RankedPlayer
from arpad.formats.dates import ABBREVIATIONS
from arpad.model.values import clean, count
from arpad.rating.rankings import Ranking

_WHO = {"ID Number": 15, "Name": 61, "Fed": 4, "Sex": 4, "Tit": 5, "WTit": 5, "OTit": 15, "FOA": 4}
_COMBINED = ("SRtng", "SGm", "SK", "RRtng", "RGm", "Rk", "BRtng", "BGm", "BK")
_FIGURES = (6, 4, 3)
_XML_PREFIXES = ("", "rapid_", "blitz_")
_NOT_IN_XML = dict.fromkeys(map(ord, "\ufffe\uffff"))


def _players(lists: Sequence[Ranking]) -> Iterator[tuple[RankedPlayer, list[RankedPlayer | None]]]:
    """Each player in order of name, with their entry on each list."""
    by_number = [{entry.number: entry for entry in ranking.players} for ranking in lists]
    everyone = {number: entry for found in reversed(by_number) for number, entry in found.items()}
    for number, player in sorted(everyone.items(), key=lambda each: anyascii(each[1].name).lower()):
        yield (
            player,
            [
                entry if (entry := found.get(number)) and entry.rating else None
                for found in by_number
            ],
        )


def _id(player: RankedPlayer) -> int | str:
    return player.id if isinstance(player.id, int) and player.id < 10**14 else ""


def _flag(player: RankedPlayer, entries: Sequence[RankedPlayer | None]) -> str:
    """One flag serves all lists, and is that of the first on which the player is rated."""
    rated = next(filter(None, entries), None)
    return ("w" if player.sex == "F" else "") + ("i" if rated and not rated.active else "")


def _women_title(player: RankedPlayer) -> str:
    return (
        player.title if player.title and player.title.startswith("W") else player.women_title or ""
    )


def _figures(entry: RankedPlayer | None) -> tuple[object, ...]:
    return (entry.rating, entry.games, entry.k) if entry else ("", "", "")


def to_txt(lists: Sequence[Ranking]) -> str:
    """One type's list, or all three combined. The columns count bytes, so the text is ASCII."""
    month = lists[0].month
    assert month is not None
    label = f"{ABBREVIATIONS[month.month - 1].upper()}{month.year % 100:02}"
    titles = [*_WHO, *(_COMBINED if len(lists) > 1 else (label, "Gms", "K")), "B-day", "Flag"]
    widths = [*_WHO.values(), *_FIGURES * len(lists), 6, 4]

    def line(cells: Sequence[object]) -> str:
        return "".join(str(cell).ljust(width) for cell, width in zip(cells, widths, strict=True))

    lines = [line(titles)]
    for p, entries in _players(lists):
        name, federation = clean(anyascii(p.name))[:60], clean(anyascii(p.federation or ""))[:3]
        who = _id(p), name, federation, p.sex or "", p.title or "", _women_title(p), "", ""
        figures = (cell for entry in entries for cell in _figures(entry))
        lines.append(line([*who, *figures, p.born or "0000", _flag(p, entries)]))
    return "\r\n".join([*lines, ""])


def to_xml(lists: Sequence[Ranking]) -> str:
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<playerslist>"]
    for p, entries in _players(lists):
        tags: dict[str, object] = {
            "fideid": _id(p),
            "name": p.name,
            "country": p.federation,
            "sex": p.sex,
        }
        tags |= {"title": p.title, "w_title": _women_title(p), "o_title": "", "foa_title": ""}
        for prefix, entry in zip(_XML_PREFIXES, entries, strict=False):
            tags |= zip(
                (f"{prefix}rating", f"{prefix}games", f"{prefix}k"), _figures(entry), strict=True
            )
        tags |= {"birthday": p.born, "flag": _flag(p, entries)}
        body = (
            f"<{tag}>{'' if value is None else escape(clean(str(value)))}</{tag}>"
            for tag, value in tags.items()
        )
        lines.append("\n".join(["<player>", *body, "</player>"]).translate(_NOT_IN_XML))
    return "\n".join([*lines, "</playerslist>", ""])


def notes(lists: Sequence[Ranking]) -> list[str]:
    unnumbered = {entry.number for ranking in lists for entry in ranking.players if not _id(entry)}
    if not unnumbered:
        return []
    return [
        f"The id is blank for {count(len(unnumbered), 'player')} without a numeric one. A pairing "
        "program may need it: arpad book edit NAME --id NUMBER"
    ]
