"""One player's claim to one title's norm, on one choice of their games."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from arpad.fide.norms import conditions
from arpad.fide.norms.conditions import GAMES, TEAM_GAMES, Condition
from arpad.fide.norms.facts import Candidate, NormGame, Verdict
from arpad.fide.performance import average_opponent
from arpad.fide.titles import TitleRules
from arpad.model import Player, Score, points

FORFEIT_ARTICLE = "1.4.2c"
"""It lets a last round that was won by forfeit count as a loss."""
_LONGEST = 13  # 1.7
_NEAR_RATING = 30


@dataclass(frozen=True, repr=False)
class Norm:
    """The figures are those of FIDE's IT1 certificate, and are read off `games`."""

    rules: TitleRules
    entry: Candidate
    games: tuple[NormGame, ...]
    provisional: tuple[Condition, ...] = ()
    """The conditions, where the verdict also depends on games that the report does not settle."""

    @property
    def player(self) -> Player:
        return self.entry.player

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def title(self) -> str:
        return self.rules.name

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        return self.provisional or conditions.conditions(self.rules, self.entry, self.games)

    @cached_property
    def verdict(self) -> Verdict:
        return conditions.worst(self.conditions)

    @property
    def achieved(self) -> bool:
        return self.verdict is Verdict.MET

    @cached_property
    def ratings(self) -> list[int]:
        """Each game's opponent, as the norm counts them."""
        return conditions.counted_ratings(self.rules, self.games)

    @property
    def raised(self) -> Player | None:
        """The opponent who is counted at the title's floor (1.4.6c)."""
        lowest = min(self.games, key=conditions.by_rating).opponent if self.games else None
        return lowest if lowest and (lowest.rating or 0) < self.rules.floor else None

    @cached_property
    def average(self) -> int:
        return average_opponent(self.ratings) if self.games else 0

    @cached_property
    def _score(self) -> int:
        return sum(game.score for game in self.games)

    @property
    def score(self) -> Decimal:
        return points(self._score)

    @property
    def performance(self) -> int | None:
        games = len(self.games)
        return conditions.performance(self.average, self._score, games) if games else None

    @property
    def _least(self) -> int | None:
        return conditions.least_score(self.rules, self.average, len(self.games))

    @property
    def score_required(self) -> Decimal | None:
        """None if the opponents are too weak for any."""
        return None if self._least is None else points(self._least)

    @property
    def length(self) -> int | None:
        """What an achieved norm adds to the 27 games (1.4.1b to d, 1.7)."""
        if not self.achieved:
            return None
        fewest = conditions.fewest_games(self.entry)[0]
        games = max(len(self.games), GAMES if fewest == GAMES - 1 else 0)
        return min(_LONGEST, games + (self._score - (self._least or 0)) // Score.WIN)

    @property
    def ignored(self) -> tuple[NormGame, ...]:
        kept = set(map(id, self.games))
        return tuple(game for game in self.entry.games if id(game) not in kept)

    @property
    def ignoring_article(self) -> str:
        """What allows the `ignored` games to be left out: as last rounds, or only as wins."""
        last = max((game.round or 0 for game in self.games), default=0)
        later = not self.entry.setting.cycles and any((g.round or 0) > last for g in self.ignored)
        return "1.4.1e and f" if later else "1.4.1f"

    @property
    def near(self) -> bool:
        """Whether half a point more, and a slightly higher average, would give the performance."""
        games = len(self.games)
        score = min(self._score + Score.DRAW, Score.WIN * games)
        average = max(self.average, min(self.average + _NEAR_RATING, self.rules.average))
        return games >= TEAM_GAMES and conditions.performs(self.rules, average, score, games)

    def __repr__(self) -> str:
        figures = f"{self.score}/{len(self.games)}, performance {self.performance}"
        return f"<Norm: {self.name}, {self.title} {self.verdict} ({figures})>"
