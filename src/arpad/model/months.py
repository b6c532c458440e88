"""Calendar months."""

import datetime as dt
from typing import NamedTuple

SEASON_STARTS = 8
"""Unless a club says otherwise, a season such as 2021-22 runs from August to July."""


class Month(NamedTuple):
    """A calendar month, which is FIDE's rating period."""

    year: int
    month: int

    @classmethod
    def of(cls, date: dt.date) -> "Month":
        return cls(date.year, date.month)

    @property
    def first_day(self) -> dt.date:
        return dt.date(self.year, self.month, 1)

    @property
    def in_words(self) -> str:
        return f"{self.first_day:%B %Y}"

    def since(self, earlier: "Month") -> int:
        return 12 * (self.year - earlier.year) + self.month - earlier.month

    def plus(self, months: int) -> "Month":
        years, month = divmod(self.month - 1 + months, 12)
        return Month(self.year + years, month + 1)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}"
