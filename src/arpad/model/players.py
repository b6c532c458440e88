"""A player's details."""

import datetime as dt
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Player:
    """A player as one report or list shows them."""

    name: str
    rating: int | None = None
    id: int | str | None = None
    """FIDE's, unless it is text or `own_id` is set."""
    k: int | None = None
    born: int | None = None
    games: int | None = None
    """Rated games played so far."""
    peak: int | None = None
    sex: str | None = None
    federation: str | None = None
    title: str | None = None
    number: int | None = None
    """The start number, which tells namesakes apart."""
    own_id: bool = False
    """The id is a club's or a database's own, or is not known to be FIDE's."""
    birth_date: dt.date | None = None
    """Where the report gives more than the year."""

    @property
    def fide_id(self) -> int | None:
        return self.id if isinstance(self.id, int) and not self.own_id else None

    def __hash__(self) -> int:
        # Players are looked up several times for each game, and these three tell them apart.
        return hash((self.name, self.id, self.number))
