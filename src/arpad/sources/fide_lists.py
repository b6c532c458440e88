"""The request for FIDE's own lists, which stands wherever a list's file may."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from arpad.formats.files import Readable
from arpad.formats.rating_list import RatingList
from arpad.progress import Progress, silent

OneList = TypeVar("OneList")


@dataclass(frozen=True, kw_only=True)
class FideLists:
    """As a `rating_list`, it takes the lists that are needed from the cache or from FIDE's site."""

    progress: Progress = field(default=silent, repr=False, compare=False)
    served: bool = False
    """For a server, whose visitors must neither be kept waiting nor fill its disk.

    Only the lists of the last two years are downloaded, and the latest stands in for any other.
    """

    def __str__(self) -> str:
        return "FIDE's list"


ListSource = Readable | RatingList | FideLists


def each_list(given: OneList | Sequence[OneList]) -> Sequence[OneList]:
    """A `rating_list` may be one list or several."""
    return given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
