"""The options for reading games in bulk."""

from dataclasses import dataclass

from arpad.formats.files import ReadOptions


@dataclass(frozen=True)
class StreamOptions(ReadOptions):
    """What the user has said about the files, and what the work needs from them."""

    one_pool: bool = False
    no_shows: bool = False
    """Rate a game in which a player never moved, as Lichess does."""
    ratings: bool = False
    """Keep the ratings that the games carry."""
    fitting: bool = False
    """Keep each game's opening and kind, and put a game that has only a year in its middle."""
