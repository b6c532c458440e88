"""The report page's files: which are lists, and how a page without the script holds on to them.

No page can fill in a field for files. Small files therefore go back to the browser as text, which
the form sends again.
"""

import base64
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from fastapi import HTTPException

from arpad.events.reading import ReadFile, Reports, read_file, read_options, require_some
from arpad.formats.files import MB, ReadOptions, Upload
from arpad.formats.reports import OnlyPlayersError
from arpad.formats.start_list import StartList
from arpad.model import InputError
from arpad.web.forms import Fields, file_name

MAX_HELD_BYTES, MAX_HELD_FILES = 3 * MB, 30

Files = dict[str, list[Upload]]
"""Under "reports" and "lists", as the form's fields are called."""
_FIELDS = "reports", "lists"


class Sent(NamedTuple):
    """The files that have just been chosen, and those that the page held."""

    chosen: Files
    held: Files

    @classmethod
    def of(cls, form: Fields) -> "Sent":
        return cls(
            {field: form.uploads(field) for field in _FIELDS},
            {field: list(map(_from_text, form.every(f"held_{field}"))) for field in _FIELDS},
        )

    def sorted(self, is_a_list: Callable[[Upload], bool]) -> Files:
        """A list counts as one wherever it was put. New files replace the held ones."""
        strays = list(filter(is_a_list, self.chosen["reports"]))
        reports = [each for each in self.chosen["reports"] if each not in strays]
        lists = [*self.chosen["lists"], *strays]
        return {"reports": reports or self.held["reports"], "lists": lists or self.held["lists"]}


class Reader:
    """Reads each file once, unless the form's options for reading it change."""

    def __init__(self) -> None:
        # The files of one answer must share one object, which records the columns that they have.
        self._options_for = cache(read_options)
        self._read: dict[tuple[int, int], ReadFile] = {}

    def _options(self, form: Fields) -> ReadOptions:
        return self._options_for(*map(form.get, ("encoding", "date_order", "date", "columns")))

    def _file(self, file: Upload, options: ReadOptions) -> ReadFile:
        if (key := (id(file), id(options))) not in self._read:
            self._read[key] = read_file(file, options)
        return self._read[key]

    def is_a_list(self, form: Fields, file: Upload) -> bool:
        try:
            contents, faults = self._file(file, self._options(form))
        except InputError:  # An option is wrong, which the answer will say.
            return False
        if faults:
            return isinstance(faults[0], OnlyPlayersError)
        return all(isinstance(each, StartList) for each in contents)

    def reports(self, form: Fields, files: list[Upload]) -> Reports:
        options = self._options(form)
        return Reports([self._file(each, options) for each in require_some(files)], options)


def to_hold(files: list[Upload]) -> list[tuple[str, str]] | None:
    """Each file's name, and the file as text. None if they are too much for a page."""
    if len(files) > MAX_HELD_FILES or sum(len(file.data) for file in files) > MAX_HELD_BYTES:
        return None
    return [(file.name, f"{base64.b64encode(file.data).decode()}:{file.name}") for file in files]


def _from_text(text: str) -> Upload:
    data, _, name = text.partition(":")
    try:
        return Upload(file_name(name), base64.b64decode(data, validate=True))
    except ValueError:
        raise HTTPException(400, "The form is damaged. Choose the files again.") from None
