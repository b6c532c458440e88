"""The players of an event with the ratings and titles that count for norms (B.01 1.1.4, 1.4.6a)."""

from collections.abc import Sequence
from dataclasses import replace

from arpad.events import length
from arpad.events.entrants import SEVERAL_RATINGS
from arpad.fide import titles
from arpad.formats.rating_list import ListedPlayer
from arpad.model import Game, Month, Player, RatingType
from arpad.rating.list_lookup import ListIndex
from arpad.tournament.single_event import SingleEvent


class Opponents:
    """Each is known by the report's own player."""

    def __init__(self, settled: SingleEvent) -> None:
        self._tournament, self._first = settled.tournament, Month.of(settled.event.start)
        self._long = length.is_long(settled.tournament)
        self._lists = [each for each in settled.lists if each.rates(RatingType.STANDARD)]
        self._later: dict[tuple[Player, Month], Player | None] = {}
        # A title that was gained after the event began does not count.
        current = [
            each for each in settled.lists if (each.list.month or self._first) <= self._first
        ]
        self.women_titles = {
            p: _women_title(e.player, current) for p, e in settled.entrants.items()
        }
        self.at_start = {
            reported: _as_titled(entrant.player, self.women_titles[reported])
            for reported, entrant in settled.entrants.items()
        }
        # A file of games may give a player several ratings, and then only a list can choose.
        self._in_doubt = {
            player
            for player, doubt in self._tournament.doubts
            if doubt == SEVERAL_RATINGS and not settled.entrants[player].listed_in
        }
        self._any_rated = any(player.rating for player in self.at_start.values())

    def in_game(self, reported: Player, game: Game) -> Player | None:
        """None if the rating that held for the game is not known."""
        if not self._long:
            known = self._any_rated and reported not in self._in_doubt
            return self.at_start[reported] if known else None
        if (day := self._tournament.day_of(game)) is None:
            return None
        if (month := Month.of(day)) == self._first and self._any_rated:
            return self.at_start[reported]
        if (reported, month) not in self._later:
            self._later[reported, month] = self._on_list(self.at_start[reported], month)
        return self._later[reported, month]

    def lists_missing(self) -> tuple[Month, ...]:
        days = map(self._tournament.day_of, self._tournament.played) if self._long else ()
        given = {each.list.month for each in self._lists} | {self._first} if self._any_rated else ()
        return tuple(sorted({Month.of(day) for day in days if day}.difference(given)))

    def _on_list(self, player: Player, month: Month) -> Player | None:
        lists = [each for each in self._lists if each.list.month == month]
        for index in lists:
            if listed := index.find(player):
                return _as_listed(player, listed, index)
        unrated = any(each.rules_out(player) or not player.rating for each in lists)
        return replace(player, rating=None) if unrated else None


def _as_listed(player: Player, listed: ListedPlayer, index: ListIndex) -> Player:
    """Only FIDE's list shows, by giving no title, that a player has none."""
    standing = index.standing(listed, RatingType.STANDARD)
    title = listed.player.title or (None if index.list.from_fide else player.title)
    then = replace(player, rating=standing and standing.rating, title=title)
    return _as_titled(then, listed.women_title)


def _women_title(player: Player, lists: Sequence[ListIndex]) -> str | None:
    """FIDE's list shows it beside an open title, and a report does not."""
    found = (index.find(player) for index in (lists if player.title and player.id else ()))
    return next((each.women_title for each in found if each and each.women_title), None)


def _as_titled(player: Player, women_title: str | None) -> Player:
    """FIDE lists an FM who is also a WIM as an FM, yet for norms the WIM counts for more."""
    better = titles.NORMS if player.title == "FM" else titles.TITLED if player.title == "CM" else ()
    return replace(player, title=women_title) if women_title in better else player
