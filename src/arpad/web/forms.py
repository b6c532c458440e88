"""Submitted forms, read as the library's arguments and kept to fill the form in again."""

import hashlib
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from arpad.formats.files import MB, Upload
from arpad.model.values import clean

MAX_FILES, MAX_FIELDS = 2500, 300
MAX_TEXT_BYTES = 10 * MB
_LONGEST_NAME = 200


class Fields:
    def __init__(self, items: Iterable[tuple[str, str | UploadFile]] = ()) -> None:
        self._items = list(items)

    def every(self, name: str) -> list[str]:
        return [v.strip() for key, v in self._items if key == name and isinstance(v, str)]

    def get(self, name: str) -> str | None:
        """None for a field that was left empty."""
        return next(filter(None, self.every(name)), None)

    def raw(self, name: str) -> str:
        """A text with the tabs and line ends around it, or else an empty one."""
        return next(
            (v for key, v in self._items if key == name and isinstance(v, str) and v.strip()), ""
        )

    def ticked(self, name: str) -> bool:
        return (self.get(name) or "0").lower() not in ("0", "false", "no", "off")

    def options(self, *names: str) -> dict[str, Any]:
        """Those that were filled in. The library reads numbers from text, as for a command."""
        return {name: value for name in names if (value := self.get(name))}

    def filled(self) -> list[tuple[str, str]]:
        """Each name and text, of the fields that hold any."""
        return [(key, v.strip()) for key, v in self._items if isinstance(v, str) and v.strip()]

    def texts(self) -> "Fields":
        return Fields((key, value) for key, value in self._items if isinstance(value, str))

    def without(self, *names: str) -> "Fields":
        return Fields((key, value) for key, value in self._items if key not in names)

    def plus(self, name: str, text: str) -> "Fields":
        return Fields([*self._items, (name, text)])

    def changed(self, change: Callable[[str, str], str]) -> "Fields":
        """With each text passed through a function, which is given its field's name too."""
        return Fields((k, change(k, v) if isinstance(v, str) else v) for k, v in self._items)

    def digest(self) -> bytes:
        digest = hashlib.sha256()
        for key, value in self._items:
            content = value if isinstance(value, str) else (value.filename, hash(_data(value)))
            digest.update(ascii((key, content)).encode())
        return digest.digest()

    def uploads(self, name: str) -> list[Upload]:
        files = (v for key, v in self._items if key == name and isinstance(v, UploadFile))
        return [Upload(file_name(f.filename), _data(f)) for f in files if f.filename or f.size]


def _data(file: UploadFile) -> bytes:
    file.file.seek(0)
    return file.file.read()


def file_name(sent: str | None) -> str:
    return clean(PureWindowsPath(sent or "").name)[-_LONGEST_NAME:] or "upload"


async def _asked(request: Request) -> Fields:
    return Fields(request.query_params.multi_items())


async def _posted(request: Request) -> AsyncIterator[Fields]:
    """An upload waits in memory or in a file without a name, until the answer has been sent."""
    try:
        form = await request.form(
            max_files=MAX_FILES, max_fields=MAX_FIELDS, max_part_size=MAX_TEXT_BYTES
        )
    except (HTTPException, ClientDisconnect):
        limits = f"{MAX_FILES:,} files, or {MAX_TEXT_BYTES // MB} MB of text in a field"
        raise HTTPException(400, f"The form is damaged, or holds over {limits}.") from None
    try:
        yield Fields(form.multi_items())
    finally:
        await form.close()


Asked = Annotated[Fields, Depends(_asked)]
Posted = Annotated[Fields, Depends(_posted)]
