"""A player's details."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Player:
    """A player as one report or list shows them."""

    name: str
    rating: int | None = None
    id: int | str | None = None
    """A FIDE id is an integer. A club's own id may be text."""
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

    @property
    def fide_id(self) -> int | None:
        return self.id if isinstance(self.id, int) else None

    def __hash__(self) -> int:
        # Players are looked up several times for each game, and these three tell them apart.
        return hash((self.name, self.id, self.number))
