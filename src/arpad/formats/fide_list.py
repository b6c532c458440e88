"""FIDE's monthly list, as text or XML. It has millions of rows, so it is streamed."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO
from xml.etree import ElementTree

from arpad.formats import dates
from arpad.formats.files import MB, too_large, truncated
from arpad.model import InputError, Month, Place

MAX_CHARACTERS = 2000 * MB
_LONGEST_ENTRY = 10_000

_TEXT_HEADER = re.compile(r"^ID Number +Name +Fed .*", re.IGNORECASE | re.MULTILINE)
_TEXT_LABELS = {
    "id number": "id",
    "name": "name",
    "fed": "federation",
    "sex": "sex",
    "tit": "title",
    "wtit": "women_title",
    "otit": "other_titles",
    "b-day": "born",
    "flag": "flag",
    "gms": "rating_games",
    "sgm": "standard_games",
    "rgm": "rapid_games",
    "bgm": "blitz_games",
    "k": "k",
    "srtng": "standard",
    "sk": "standard_k",
    "rrtng": "rapid",
    "rk": "rapid_k",
    "brtng": "blitz",
    "bk": "blitz_k",
}
_XML_TAGS = {
    "fideid": "id",
    "name": "name",
    "country": "federation",
    "sex": "sex",
    "title": "title",
    "w_title": "women_title",
    "birthday": "born",
    "flag": "flag",
    "games": "rating_games",
    "rapid_games": "rapid_games",
    "blitz_games": "blitz_games",
    "rating": "rating",
    "k": "k",
    "rapid_rating": "rapid",
    "rapid_k": "rapid_k",
    "blitz_rating": "blitz",
    "blitz_k": "blitz_k",
}
_OTHER_TITLES = re.compile(r"[A-Z,]*?(?=(?:A[GIFC]M)?(?![A-Z,]))")
"""Arbiters' and trainers' titles, up to the online title that may follow without a space."""
_XML_START = re.compile(r"<player[\s>]", re.IGNORECASE)
_XML_END = re.compile(r"</player>|</PLAYER>")
_XML_ID = re.compile(r"""fideid(?:>|=["'])\s*([0-9]+)""", re.IGNORECASE)
_XML_NAME = re.compile(r"<name>([^<]*)", re.IGNORECASE)

Wanted = Callable[[str, str], bool]
"""Asked of every entry's id and name, before the rest is read."""


class ListRow(NamedTuple):
    cells: dict[str, str]
    place: Place


def is_fide_list(head: str) -> bool:
    return bool(_TEXT_HEADER.search(head)) or "<playerslist" in head.lower()


def is_combined(head: str) -> bool:
    return re.search(r"\bSRtng\b|<rapid_rating", head, re.IGNORECASE) is not None


def month_named(text: str) -> Month | None:
    """The month of a column label or file name: `SEP14`, `standard_oct25frl`, `2025-10`."""
    for word, year in re.findall(
        r"(?<![a-z])([a-z]{3})[_-]?(?:20)?([0-9]{2})(?![0-9])", text.lower()
    ):
        if word in dates.ABBREVIATIONS:
            return Month(2000 + int(year), dates.ABBREVIATIONS.index(word) + 1)
    match = re.search(r"(?<![0-9])(20[0-9]{2})[_.-](0[1-9]|1[0-2])(?![0-9])", text)
    return Month(int(match[1]), int(match[2])) if match else None


def stated_month(head: str) -> Month | None:
    """A single-type text list labels its rating column with the month."""
    header = _TEXT_HEADER.search(head)
    return month_named(header[0]) if header else None


def entries(file: TextIO, head: str, source: str, wanted: Wanted) -> Iterator[ListRow]:
    read = _text_entries if _TEXT_HEADER.search(head) else _xml_entries
    return read(file, source, wanted)


def _past_limit(source: str) -> InputError:
    return too_large(source, f"{MAX_CHARACTERS // MB:,} MB, or {_LONGEST_ENTRY:,} bytes a player")


def _text_entries(file: TextIO, source: str, wanted: Wanted) -> Iterator[ListRow]:
    columns: dict[str, slice] = {}
    size = 0
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_ENTRY), ""), 1):
        size += len(line)
        if size > MAX_CHARACTERS or len(line) == _LONGEST_ENTRY:
            raise _past_limit(source)
        if not columns:
            columns = _columns(line.lstrip("\ufeff"))
        elif not line.isspace():
            if line[-1] != "\n" and len(line) < columns.get("born", columns["name"]).start + 4:
                raise truncated("the last line stops short", Place(source, number))
            if wanted(line[columns["id"]].strip(), line[columns["name"]]):
                line = _aligned(line, columns.get("other_titles"))
                cells = {field: line[at] for field, at in columns.items()}
                yield ListRow(cells, Place(source, number))


def _aligned(line: str, titles: slice | None) -> str:
    """Many titles overflow their column, and push the rest of the line to the right."""
    if titles is None or titles.stop is None or line[titles.stop - 1 : titles.stop] == " ":
        return line
    found = _OTHER_TITLES.match(line, titles.start)
    return line[: titles.stop] + line[max(titles.stop, found.end() if found else 0) :]


def _columns(header: str) -> dict[str, slice]:
    """Each field runs up to the next label."""
    if not _TEXT_HEADER.match(header):
        return {}
    labels = list(re.finditer(r"id number|[!-~]+", header.lower()))
    ends = [label.start() for label in labels[1:]]
    return {
        field: slice(label.start(), end)
        for label, end in zip(labels, [*ends, None], strict=True)
        if (field := "rating" if month_named(label[0]) else _TEXT_LABELS.get(label[0]))
    }


def _xml_entries(file: TextIO, source: str, wanted: Wanted) -> Iterator[ListRow]:
    """Only the wanted players are parsed, each alone, so no declared entity is ever expanded."""
    rest, line, size = "", 1, 0
    while chunk := file.read(MB):
        size += len(chunk)
        *players, rest = _XML_END.split(rest + chunk)
        if size > MAX_CHARACTERS or len(rest) > _LONGEST_ENTRY:
            raise _past_limit(source)
        for text in players:
            id, name = _XML_ID.search(text), _XML_NAME.search(text)
            if wanted(id[1] if id else "", name[1] if name else ""):
                yield _xml_entry(text, source, line)
            line += text.count("\n")
    if "</playerslist>" not in rest.lower():
        raise truncated("the list is never closed", Place(source, line + rest.count("\n")))


def _xml_entry(text: str, source: str, line: int) -> ListRow:
    start = match.start() if (match := _XML_START.search(text)) else 0
    place = Place(source, line + text.count("\n", 0, start))
    try:
        player = ElementTree.fromstring(f"{text[start:]}</{text[start + 1 : start + 7]}>")
    except ElementTree.ParseError:
        raise InputError("this player's XML is malformed", "Download it again", place) from None
    found = [*player.attrib.items(), *((child.tag, child.text or "") for child in player)]
    cells = {_XML_TAGS[tag.lower()]: value for tag, value in found if tag.lower() in _XML_TAGS}
    if "rapid" in cells:
        cells["standard"], cells["standard_k"] = cells.pop("rating", ""), cells.pop("k", "")
        cells["standard_games"] = cells.pop("rating_games", "")
    return ListRow(cells, place)
