"""A look through a workbook's XML, for what the library that loads it does not tell.

That library sets memory aside for every cell up to the farthest, copies a shared text for each
cell that shows it, and reads an error or a formula without a value as an empty cell.
"""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat
from zipfile import ZipFile

UNCOMPUTED = "#UNCOMPUTED!"
OTHER_ERROR = "#ERROR!"
ERRORS = frozenset(
    {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {UNCOMPUTED, OTHER_ERROR}
)
"""The texts that stand for a cell without a value."""

_Attributes = dict[str, str]
_CHUNK_BYTES = 1 << 16


@dataclass
class SheetSurvey:
    rows: int = 0
    columns: int = 0
    """These two reach to the farthest cell that is filled."""
    filled: int = 0
    errors: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """By row and column, from 1."""


@dataclass
class Survey:
    sheets: dict[str, SheetSurvey] = field(default_factory=dict)
    text_bytes: int = 0
    """With each repetition of a text."""


def survey(archive: ZipFile, check: Callable[[Survey], None]) -> Survey:
    """`check` sees the survey as it grows, and may stop it."""
    kind = _OpenDocument if "content.xml" in archive.namelist() else _Excel
    surveyor = kind(archive, check)
    surveyor.run()
    return surveyor.survey


def cell_name(row: int, column: int) -> str:
    """Such as `B7`. Both count from 1."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


@lru_cache(maxsize=1 << 14)
def _column_number(letters: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(letters.upper()[::-1]))


def _local(name: str) -> str:
    return name.rpartition(":")[2]


class _Surveyor:
    def __init__(self, archive: ZipFile, check: Callable[[Survey], None]) -> None:
        self.survey, self.sheet = Survey(), SheetSurvey()
        self.row = self.column = 0
        self._archive, self._check = archive, check
        self.members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def parse(
        self,
        member: str,
        start: Callable[[str, _Attributes], None],
        text: Callable[[str], None] | None = None,
        end: Callable[[str], None] | None = None,
    ) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = text
        with self._archive.open(self.members[member.lower()]) as file:
            while chunk := file.read(_CHUNK_BYTES):
                parser.Parse(chunk)
                self._check(self.survey)
        parser.Parse(b"", True)

    def fill(self, cells: int = 1) -> None:
        """Count cells that end at the present row and column."""
        sheet = self.sheet
        sheet.filled += cells
        if self.row > sheet.rows:
            sheet.rows = self.row
        if self.column > sheet.columns:
            sheet.columns = self.column


class _Excel(_Surveyor):
    """An `.xlsx` file (ECMA-376). A cell is `c`, its formula `f`, and its value `v` or `is`."""

    def run(self) -> None:
        book, links = self._elements("xl/workbook.xml"), "xl/_rels/workbook.xml.rels"
        targets = {link["Id"]: link["Target"] for link in self._elements(links)["Relationship"]}
        # A program that cannot compute asks for this, and may write 0 for every formula.
        self._stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book["calcPr"])
        self._shared: list[int] = []
        if "xl/sharedstrings.xml" in self.members:
            self.parse("xl/sharedStrings.xml", self._start_shared, self._shared_text)
        self._tag = self._type = self._value = ""
        self._has_formula = False
        for each in book["sheet"]:
            self.sheet = self.survey.sheets[each["name"]] = SheetSurvey()
            self.row = self.column = 0
            if target := targets.get(each.get("id", "")):
                member = posixpath.normpath(posixpath.join("/xl", target))[1:]
                self.parse(member, self._start, self._text)
                self._finish_cell()

    def _elements(self, member: str) -> dict[str, list[_Attributes]]:
        found = defaultdict(list)

        def start(tag: str, attributes: _Attributes) -> None:
            if (tag := _local(tag)) in ("sheet", "calcPr", "Relationship"):
                found[tag].append({_local(name): value for name, value in attributes.items()})

        self.parse(member, start)
        return found

    def _start_shared(self, tag: str, attributes: _Attributes) -> None:
        if _local(tag) == "si":
            self._shared.append(0)

    def _shared_text(self, text: str) -> None:
        if self._shared:
            self._shared[-1] += (size := len(text.encode()))
            self.survey.text_bytes += size

    def _start(self, tag: str, attributes: _Attributes) -> None:
        self._tag = tag = _local(tag) if ":" in tag else tag
        if tag == "c":
            self._finish_cell()
            self._type = attributes.get("t", "n")
            if name := attributes.get("r"):
                letters = name.rstrip("0123456789")
                self.row, self.column = int(name[len(letters) :]), _column_number(letters)
            else:
                self.column += 1
        elif tag == "v" or tag == "is":
            self.fill()
        elif tag == "f":
            self._has_formula = True
        elif tag == "row":
            self._finish_cell()
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0

    def _text(self, text: str) -> None:
        if self._tag == "v" and self._type != "str" and len(self._value) < 20:
            self._value += text
        elif self._tag != "f":
            self.survey.text_bytes += len(text.encode())

    def _finish_cell(self) -> None:
        """It waits for the next cell's start, since a call for every end tag would be slow."""
        kind, value = self._type, self._value.strip()
        if kind == "s" and value:
            self.survey.text_bytes += self._shared[int(value)]
        elif kind == "e":
            self._error(value if value in ERRORS else OTHER_ERROR)
        elif self._has_formula and kind == "n" and (not value or (self._stale and value == "0")):
            self._error(UNCOMPUTED)
        self._type, self._value, self._has_formula = "", "", False

    def _error(self, text: str) -> None:
        self.fill(0)
        self.sheet.errors[self.row][self.column] = text


class _OpenDocument(_Surveyor):
    """An `.ods` file, in which equal rows and equal cells are written once, with their number."""

    _CELLS = "table:table-cell", "table:covered-table-cell"

    def run(self) -> None:
        self._height = self._width = 1
        self._cell: _Attributes = {}
        self._shown: str | None = None
        self.parse("content.xml", self._start, self._text, self._end)

    def _start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "table:table":
            self.sheet = self.survey.sheets[attributes.get("table:name", "")] = SheetSurvey()
            self.row = 0
        elif tag == "table:table-row":
            self._height = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = self.row + self._height, 0
        elif tag in self._CELLS:
            self._width = int(attributes.get("table:number-columns-repeated", 1))
            self.column += self._width
            self._cell, self._shown = attributes, None
            self._count(len(attributes.get("office:string-value", "").encode()))
        elif tag == "text:p":
            self._shown = ""
        elif tag == "text:s":
            self._count(int(attributes.get("text:c", 1)))

    def _count(self, size: int) -> None:
        self.survey.text_bytes += size * self._height * self._width

    def _text(self, text: str) -> None:
        if self._shown is not None:
            self._shown = text
            self._count(len(text.encode()))

    def _end(self, tag: str) -> None:
        if tag not in self._CELLS:
            return
        cell, shown, self._shown = self._cell, self._shown, None
        if "office:value-type" not in cell and "table:formula" not in cell:
            return
        self.fill(self._height * self._width)
        if cell.get("calcext:value-type") == "error" or shown in ERRORS:
            error = shown if shown and shown in ERRORS else OTHER_ERROR
        elif shown is None and not any(name.endswith("value") for name in cell):
            error = UNCOMPUTED
        else:
            return
        self._check(self.survey)
        columns = range(self.column - self._width + 1, self.column + 1)
        for row in range(self.row - self._height + 1, self.row + 1):
            self.sheet.errors[row].update(dict.fromkeys(columns, error))
