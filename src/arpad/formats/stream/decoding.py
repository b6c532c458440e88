"""Text that is decoded a chunk at a time, all in one encoding."""

from arpad.formats import files
from arpad.model import InputError, Place


class Decoder:
    """One file's encoding. It is settled by the first chunk that is not plain ASCII."""

    def __init__(self, source: str, given: str | None) -> None:
        self._source, self._given = source, given
        self._encoding = given

    def decode(self, data: bytes, first_line: int | None = None) -> files.Text:
        """`first_line` is the chunk's place in the file, if its lines are the file's own."""
        if self._encoding is None and not data.isascii():
            self._encoding = files.encoding_of(data, self._source, None)
        encoding = self._encoding or "utf-8"
        try:
            text = files.decode(data, self._source, encoding)
        except InputError as error:
            at = error.place and error.place.line
            line = at + first_line - 1 if at and first_line else None
            raise InputError(error.cause, error.remedy, Place(self._source, line)) from None
        return text._replace(notes=files.guess_notes(encoding, self._given))
