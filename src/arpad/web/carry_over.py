"""Keeps what was typed about one file from being applied to the next.

The server keeps nothing, so the form itself records which files it was last sent with, and what
its fields then held.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from arpad.formats.broadcast import Broadcast
from arpad.formats.files import Upload
from arpad.web import labels
from arpad.web.forms import Fields

# The departures from FIDE's rules are the reader's own choice, whatever the file.
_OF_NO_FILE = "formula", "cap", "floor", "broadcast"
_OF_LISTS = ("list_month",)
_OF_REPORTS = tuple(
    name for name in labels.REPORT | labels.OWN_FACTS if name not in (*_OF_NO_FILE, *_OF_LISTS)
)
_ABOUT = {"reports": _OF_REPORTS, "lists": _OF_LISTS}
_RECORD = "typed_for"


class Renewed(NamedTuple):
    form: Fields
    cleared: dict[str, str]
    """The fields that were emptied, and what they held."""


def _digest(file: Upload) -> str:
    """A broadcast stays the same report as its games go on."""
    content = file.name.encode() if isinstance(file, Broadcast) else file.data
    return hashlib.sha256(content).hexdigest()[:16]


def renewed(form: Fields, files: Mapping[str, Sequence[Upload]]) -> Renewed:
    """The form, less each field that has stayed as it was although a file is new."""
    before = Fields(parse_qsl(form.get(_RECORD) or ""))
    cleared: dict[str, str] = {}
    record: list[tuple[str, str]] = []
    for field, about in _ABOUT.items():
        now = {_digest(file) for file in files[field]}
        then, typed = set(before.every(field)), form.options(*about)
        if now - then:
            cleared |= {name: text for name, text in typed.items() if text == before.get(name)}
        record += [(field, each) for each in sorted(now or then)]
        kept = typed if now else before.options(*about)
        record += [(name, text) for name, text in kept.items() if name not in cleared]
    return Renewed(form.without(*cleared, _RECORD).plus(_RECORD, urlencode(record)), cleared)
