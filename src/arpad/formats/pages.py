"""A web page saved from a browser, as its headings and the rows of its tables."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from arpad.formats import files
from arpad.model import InputError, Place

MAX_BYTES = 20 * files.MB
MAX_CELLS = 2_000_000
MAX_DEPTH = 250
MAX_SPAN = 1000
WHICH_TO_SAVE = (
    "From chess-results.com, save a cross-table, the pairings or a player's card, in English"
)

_SIGN = re.compile(r"(?i)<(?:!doctype html|html|table)[\s>]")
_SINGLE_FILE = re.compile(rb"(?is)(?:From|MIME-Version): .{0,4000}?Type: multipart/related")
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_UNSEEN = {"script", "style", "template", "noscript", "select", "svg"}
_BREAKS = {"br", "div", "p", "li", "td", "th"}
_COLOUR_CLASSES = {"FarbewT": "w", "FarbesT": "s"}
"""chess-results draws a player's colour as an empty square. Its exports write these letters."""


class PageRow(NamedTuple):
    """A table's row, or a heading."""

    line: int
    cells: list[str]
    table: int = 0
    """The same for all the rows of one table, and 0 for a heading."""
    heading: str = ""
    """Its tag, such as h2."""


def is_page(content: str) -> bool:
    return content[:1000].lstrip().startswith("<") and _SIGN.search(content) is not None


def is_single_file(head: bytes) -> bool:
    """Whether this is MHTML, in which a browser packs a page together with its pictures."""
    return _SINGLE_FILE.match(head) is not None


def unpacked(single_file: bytes) -> bytes:
    import email

    parts = email.message_from_bytes(single_file).walk()
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    return data if page and isinstance(data := page.get_payload(decode=True), bytes) else b""


def rows_of(content: str, source: str) -> list[PageRow]:
    from lxml import etree

    data = content.encode(errors="replace")
    if len(data) > MAX_BYTES:
        raise past_limit(f"{MAX_BYTES // files.MB} MB", Place(source))
    lower = data.lower()
    if lower.rfind(b"<tr") > max(lower.rfind(b"</table"), lower.rfind(b"</html")):
        raise files.truncated("the page ends within a table", Place(source))
    # Without a tree, memory stays small. Fed line by line, the reader knows where it is.
    reader = _Reader(source)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    for reader.line, line in enumerate(data.splitlines(keepends=True), 1):
        parser.feed(line)
    parser.close()
    return reader.rows


def past_limit(limit: str, place: Place) -> InputError:
    remedy = "Copy its table into a text file, and give that"
    return InputError(f"the page is past the limit of {limit}", remedy, place)


class _Cell(NamedTuple):
    text: str
    columns: int
    rows: int


@dataclass
class _Table:
    number: int
    cells: list[_Cell] = field(default_factory=list)
    """Those of the row that is being read."""
    hanging: dict[int, _Cell] = field(default_factory=dict)
    """By column, the cells that reach down from a row above."""
    is_frame: bool = False
    """The row only arranges the page."""


class _Open(NamedTuple):
    """An element whose end is yet to come, and how much had been read before it."""

    line: int
    texts: int
    rows: int
    attributes: dict[str, str]


class _Reader:
    """Takes the parser's events.

    A cell that holds a heading or several rows only arranges the page, and what it holds is read in
    its place. A single row within a cell is just that cell's text.
    """

    def __init__(self, source: str) -> None:
        self.line = 1
        self.rows: list[PageRow] = []
        self._source = source
        self._open: list[_Open] = []
        self._tables = [_Table(-1)]
        self._texts: list[str] = []
        self._unseen = self._cells = self._tables_seen = 0
        self._colour = 0, ""  # The last square, after its position among the texts.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) >= MAX_DEPTH:
            raise self._past(f"{MAX_DEPTH} elements within one another")
        self._open.append(_Open(self.line, len(self._texts), len(self.rows), attributes))
        if tag in _UNSEEN:
            self._unseen += 1
        elif tag == "table":
            self._tables_seen += 1
            self._tables.append(_Table(self._tables_seen))
        elif tag in _BREAKS:
            self._texts.append(" ")
        if attributes and (colour := _COLOUR_CLASSES.get(attributes.get("class", ""))):
            self._colour = len(self._texts), colour

    def data(self, text: str) -> None:
        if not self._unseen:
            self._texts.append(text)

    def end(self, tag: str) -> None:
        began = self._open.pop()
        if tag in _UNSEEN:
            self._unseen -= 1
        elif tag in ("td", "th"):
            self._end_cell(began)
        elif tag == "tr":
            self._end_row(began)
        elif tag == "table":
            self._tables.pop()
        elif tag in _HEADINGS and len(self.rows) == began.rows:
            self.rows.append(PageRow(began.line, [self._text(began)], heading=tag))

    def close(self) -> None:
        pass

    def _text(self, began: _Open) -> str:
        return "".join(self._texts[began.texts :])

    def _end_cell(self, began: _Open) -> None:
        table, inner = self._tables[-1], self.rows[began.rows : began.rows + 2]
        # A row of more than a square and a name is a table in its own right.
        if inner[1:] or (inner and (inner[0].heading or len(inner[0].cells) > 2)):
            table.is_frame = True
            return
        text, (position, colour) = self._text(began), self._colour
        # Beside a name the square adds nothing, since the column says who has White.
        if position > began.texts and sum(map(str.isalpha, text)) < 2:
            text = f"{colour} {text}"
        spans = (self._span(began, name) for name in ("colspan", "rowspan"))
        table.cells.append(_Cell(text, *spans))

    def _span(self, began: _Open, name: str) -> int:
        text = began.attributes.get(name, "").strip() if began.attributes else ""
        span = int(text[:9]) if text.isdecimal() else 1
        if span > MAX_SPAN:
            raise self._past(f"{MAX_SPAN:,} columns or rows for one cell")
        return span or 1

    def _end_row(self, began: _Open) -> None:
        table = self._tables[-1]
        if not table.is_frame:
            del self.rows[began.rows :]
            self.rows.append(PageRow(began.line, self._laid_out(table), table.number))
        table.cells, table.is_frame = [], False

    def _laid_out(self, table: _Table) -> list[str]:
        """A wide cell's text stands in its first column, and a tall cell's in each of its rows."""
        texts: list[str] = []
        above, waiting, table.hanging = table.hanging, table.cells[::-1], {}
        while waiting or above:
            cell = above.pop(len(texts), None) or (waiting.pop() if waiting else _Cell("", 1, 1))
            if cell.rows > 1:
                table.hanging[len(texts)] = cell._replace(rows=cell.rows - 1)
            for covered in range(len(texts) + 1, len(texts) + cell.columns) if above else ():
                above.pop(covered, None)
            texts += [cell.text, *[""] * (cell.columns - 1)]
            self._cells += cell.columns
            if self._cells > MAX_CELLS:
                raise self._past(f"{MAX_CELLS:,} cells")
        return texts

    def _past(self, limit: str) -> InputError:
        return past_limit(limit, Place(self._source, self.line))
