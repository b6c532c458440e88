"""Which games count, and on which list (articles 1, 5, 6 and 8.3.1)."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from arpad.fide.editions import FIRST_RATINGS_SINCE, Edition, earliest, in_force
from arpad.fide.working import Card, Encounter, Exclusion
from arpad.model import Game, PairingSystem, Player, RatingType, Score, Status, TimeControl

STANDARD_SECONDS = 60 * 60
NO_FIRST_RATINGS = (
    f"First ratings are not computed for events before {FIRST_RATINGS_SINCE.in_words}"
)

_NOT_PLAYED = {
    Status.FORFEIT: "forfeit",
    Status.NO_MOVES: "no moves were made",
    Status.BYE: "bye or absence",
    Status.UNFINISHED: "unfinished",
    Status.ONE_SIDED: "the other side is missing from the file",
    Status.UNNAMED: "the opponent is not named",
}
_NOT_CHESS = {Status.VARIANT: "a variant", Status.SET_UP: "a set-up position"}
_UNRATED_PAIRINGS = (
    "one player is unrated, so it counts only toward their first rating",
    "both players are unrated",
)


def type_of(control: TimeControl, date: dt.date) -> RatingType:
    """1.1 of both chapters. A game too fast for blitz is classed as blitz, then left out."""
    if control.seconds >= STANDARD_SECONDS:
        return RatingType.STANDARD
    date = max(date, earliest(RatingType.BLITZ).first_day)
    blitz = in_force(RatingType.BLITZ, date).blitz_seconds
    assert blitz is not None
    return RatingType.RAPID if control.seconds >= blitz.stop else RatingType.BLITZ


def unplayed(game: Game, edition: Edition) -> Exclusion | None:
    if game.status is Status.PLAYED:
        return None
    if game.status in _NOT_CHESS:
        reason, article = f"{_NOT_CHESS[game.status]}, not played under the Laws of Chess", "2.1"
    elif game.status is Status.CASUAL:  # Only games that are registered for rating are rated.
        reason, article = "the file marks it as casual or unrated", "0.2"
    else:
        reason, article = _NOT_PLAYED[game.status], edition.articles.unplayed
    return Exclusion(reason, "" if edition.club else article)


def is_unfinished(why: Exclusion | None) -> bool:
    return why is not None and why.reason == _NOT_PLAYED[Status.UNFINISHED]


def armageddon(edition: Edition) -> Exclusion:
    return Exclusion("Armageddon, assumed to have unequal clocks", edition.articles.clocks)


def too_fast(control: TimeControl, higher_rating: int, edition: Edition) -> Exclusion | None:
    """Article 1, for a game whose stronger player has this rating (0 if both are unrated)."""
    articles = edition.articles
    if edition.blitz_seconds is not None:
        if not control.equal_clocks:
            return Exclusion("unequal clocks", articles.clocks)
        if control.seconds < edition.blitz_seconds.start:
            return Exclusion(f"{control.minutes} minutes is too fast for blitz", articles.time)
    for rating, minutes in edition.minimum_minutes:
        if higher_rating >= rating and control.seconds < 60 * minutes:
            who = f"a player rated {rating} or more" if rating else "a standard game"
            reason = f"too fast: {who} needs {minutes} minutes, not {control.minutes}"
            return Exclusion(reason, articles.time)
    moves, needed = control.first_period_moves, edition.first_period_moves
    if moves and needed and moves < needed:
        return Exclusion(f"the first period has {moves} moves, not {needed}", articles.clocks)
    return None


def mismatch(
    ratings: Sequence[int | None], on_this_list: Sequence[int | None], edition: Edition
) -> Exclusion | None:
    """7.3.1 for rapid and blitz. `on_this_list` omits standard ratings that stand in."""
    rule, (one, other) = edition.mismatch, ratings
    if rule is None or one is None or other is None or abs(one - other) < rule.gap:
        return None
    if not any(rating and rating > rule.above for rating in on_this_list):
        return None
    reason = f"a gap of {rule.gap} or more, with a player over {rule.above}"
    return Exclusion(reason, edition.articles.gap)


def unrated_match(edition: Edition) -> Exclusion:
    return Exclusion("a match with an unrated player", edition.articles.unrated_match)


def unapproved_format(system: PairingSystem) -> Exclusion:
    """The rule is in a notice, and has no article."""
    return Exclusion(f"a {system.capitalize()} event gives no first ratings", "")


def decided_match(edition: Edition) -> Exclusion:
    return Exclusion("played after the match was decided", edition.articles.decided_match)


def games_to_decide(games: Sequence[Game], length: int) -> int:
    """6.2: how many games it took one player to pass half the scheduled points."""
    totals: Counter[Player | None] = Counter()
    for number, game in enumerate(games, 1):
        if game.black and game.score is not None:
            totals[game.white] += game.score
            totals[game.black] += game.scores[1] or 0
            if max(totals.values()) > Score.DRAW * length:
                return number
    return len(games)


def unrated_opponent(edition: Edition) -> Exclusion:
    return Exclusion("the opponent is unrated", edition.articles.opponent)


def opponent_under_floor(edition: Edition) -> Exclusion:
    reason = f"the opponent is under the floor of {edition.floor}"
    return Exclusion(reason, edition.articles.floor)


def unrated_pairing(edition: Edition, both: bool) -> Exclusion:
    return Exclusion(_UNRATED_PAIRINGS[both], edition.articles.opponent)


def is_for_want_of_a_rating(why: Exclusion) -> bool:
    return why.reason in _UNRATED_PAIRINGS


def exclusion_for_side(encounter: Encounter, edition: Edition) -> Exclusion | None:
    if encounter.left_out is None and encounter.opponent_rating is None:
        return unrated_opponent(edition)
    return encounter.left_out


def countable(card: Card) -> list[tuple[int, Score]]:
    """The opponent's rating and the score of each game that counts."""
    return [
        (game.opponent_rating, game.score)
        for game in card.encounters
        if game.left_out is None and game.opponent_rating is not None and game.score is not None
    ]


def unrated_players_caveats(edition: Edition, is_round_robin: Callable[[], bool]) -> Iterator[str]:
    """What Arpad does not do for unrated players under the older rules."""
    if edition.round_robins_differ and is_round_robin():
        yield (
            "This round robin with unrated players is rated as a Swiss. Before 2022 FIDE also "
            "counted games against the unrated, so its figures may differ"
        )
    if edition.first_rating is None:
        yield NO_FIRST_RATINGS
