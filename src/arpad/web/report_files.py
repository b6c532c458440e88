"""The report page's files: which are lists, and how a page without the script holds on to them.

No page can fill in a field for files. Small files therefore go back to the browser as text, which
the form sends again.
"""

import base64
from typing import NamedTuple

from fastapi import HTTPException

from arpad.events.reading import read
from arpad.formats.files import MB, Upload
from arpad.formats.reports import OnlyPlayersError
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

    def sorted(self, encoding: str | None, columns: str | None) -> Files:
        """A list counts as one wherever it was put. New files replace the held ones."""
        strays = [each for each in self.chosen["reports"] if _is_a_list(each, encoding, columns)]
        reports = [each for each in self.chosen["reports"] if each not in strays]
        lists = [*self.chosen["lists"], *strays]
        return {"reports": reports or self.held["reports"], "lists": lists or self.held["lists"]}


def _is_a_list(file: Upload, encoding: str | None, columns: str | None) -> bool:
    try:
        read(file, encoding=encoding, columns=columns)
    except InputError as error:
        return isinstance(error, OnlyPlayersError)
    return False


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
