"""The queue of the desk's changes to the book. A form that is sent twice acts once."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

from fastapi import Response

from arpad.book.storage import file


class Changes:
    def __init__(self) -> None:
        self._lock = Lock()
        self._last: tuple[object, Response] | None = None

    def once(self, form: object, book: Path, change: Callable[[], Response]) -> Response:
        """If this form made the book's latest change, it gets the same answer again."""
        with self._lock:
            before = file.stamp(book)
            if self._last and self._last[0] == (form, before):
                return self._last[1]
            answer = change()
            if (after := file.stamp(book)) != before:
                self._last = (form, after), answer
            return answer
