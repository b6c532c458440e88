"""The error for unusable input, and the place in a file that it points to."""

from typing import NamedTuple


class Place(NamedTuple):
    """Where a fact was read."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class InputError(ValueError):
    """Input that cannot be rated: where it is, what is wrong, and what to do."""

    def __init__(self, cause: str, remedy: str, place: Place | None = None) -> None:
        super().__init__(cause, remedy, place)
        self.cause, self.remedy, self.place = cause, remedy, place

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        return f"{where}{self.cause}. {self.remedy}."
