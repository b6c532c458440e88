"""K, the development coefficient (8.3.3): its value, and how it carries over between lists."""

from typing import NamedTuple

from arpad.fide.editions import Edition, KValues
from arpad.model import Month, Player

TOP_RATING = 2400
JUNIOR_RATING = 2300
JUNIOR_AGE = 18

# The standard rating that a title's holder has normally reached (B.01, 1.3 and 1.5.3).
_TITLE_RATINGS = {"GM": 2500, "IM": 2400, "FM": 2300, "WGM": 2300}


class KFactor(NamedTuple):
    value: int
    reason: str
    assumed: bool = False


class KFacts(NamedTuple):
    """What decides a player's K. A `Player` has these too, and takes longer to make."""

    rating: int | None
    born: int | None
    games: int | None
    peak: int | None
    title: str | None = None


class PlayerAt(NamedTuple):
    """All that decides K at one time: the player's facts, the year and the rules."""

    player: Player | KFacts
    year: int
    edition: Edition


def derive(player: Player | KFacts, year: int, edition: Edition) -> KFactor:
    """K for a rated player. The text gives no order; this one fits FIDE's lists."""
    k = edition.k
    if k.newcomer == k.established == k.top == (k.junior or k.top):
        return KFactor(k.top, "these rules give everyone the same K")
    if edition.club:
        return _in_a_club(player, year, edition)

    peak = max(player.rating or 0, player.peak or 0)
    if peak >= TOP_RATING:
        return KFactor(k.top, f"the rating has reached {TOP_RATING}")

    # A title speaks only of the standard list, and a stated peak outranks it.
    titled = 0
    if player.peak is None and edition.blitz_seconds is None:
        titled = _TITLE_RATINGS.get(player.title or "", 0)
    if titled >= TOP_RATING:
        reason = f"the {player.title} title is taken to mean a past rating of {TOP_RATING}"
        return KFactor(k.top, reason, assumed=True)

    never_top = [] if player.peak else [f"a peak under {TOP_RATING}"]
    guesses = never_top.copy()
    if k.junior and max(peak, titled) < JUNIOR_RATING:
        if player.born is None:
            guesses.append(f"an age over {JUNIOR_AGE}")
        elif player.born >= oldest_juniors(year):
            guesses = [] if player.peak else [f"a peak under {JUNIOR_RATING}"]
            return _resting_on(guesses, k.junior, _young(year))

    if player.games is None:
        guesses.append(f"{edition.newcomer_games} or more rated games")
    elif player.games < edition.newcomer_games:
        return _resting_on(never_top, k.newcomer, _few_games(edition))
    return _resting_on(guesses, k.established, f"an established player under {TOP_RATING}")


def _in_a_club(player: Player | KFacts, year: int, edition: Edition) -> KFactor:
    """Whoever came with a rating is established, so nothing has to be assumed."""
    k = edition.k
    if player.games is not None and player.games < edition.newcomer_games:
        return KFactor(k.newcomer, _few_games(edition))
    if k.junior and player.born and player.born >= oldest_juniors(year):
        return KFactor(k.junior, _young(year))
    return KFactor(k.established, "the player is not a newcomer")


def _few_games(edition: Edition) -> str:
    return f"fewer than {edition.newcomer_games} rated games so far"


def _young(year: int) -> str:
    return f"the player is {JUNIOR_AGE} or younger in {year}"


def _resting_on(guesses: list[str], value: int, reason: str) -> KFactor:
    if guesses:
        reason += f" (supposing {', '.join(guesses)})"
    return KFactor(value, reason, assumed=bool(guesses))


def oldest_juniors(year: int) -> int:
    """The earliest birth year that has a junior's K in this year."""
    return year - JUNIOR_AGE


def no_longer_juniors(month: Month) -> int | None:
    """The birth year of those who lose a junior's K on this list. Only January's has any."""
    return oldest_juniors(month.year - 1) if month.month == 1 else None


def starting(player: Player, year: int, edition: Edition) -> KFactor:
    """The K that a player from a list or a report starts with: the one given, else the rule's."""
    return KFactor(player.k, "") if player.k else derive(player, year, edition)


def standing_in(standard: KFactor, edition: Edition) -> KFactor:
    """The K of a player whose standard rating counts in rapid or blitz (7.2.1 of that chapter)."""
    if edition.standard_k_stands_in:
        return KFactor(standard.value, "the standard rating brings its K", assumed=True)
    return KFactor(edition.k.newcomer, "the player is new to this list")


def lasting(values: KValues) -> int:
    """The K that proves a past rating of 2400, and so never ends. -1 if others have it too."""
    return -1 if values.top in (values.newcomer, values.established) else values.top


def carried(
    k: int,
    derived_then: int,
    derived_now: int,
    lasting_then: int,
    top_now: int,
    amended: bool,
    afresh: int = 0,
) -> int:
    """8.3.3: what one list's K becomes on a later list, or `afresh` if it no longer holds.

    Whoever gave the K may have known more than the facts at hand, so it holds until those facts
    give another K than they did, or the values of K are `amended`. A top player's K stays.

    This takes only numbers, because the replay's kernel compiles it.
    """
    held = afresh if (derived_then != derived_now) | amended else k
    return top_now if k == lasting_then else held


def from_other_list(k: int, then: PlayerAt, now: PlayerAt, *, earlier: bool) -> int | None:
    """What another list's K is now, or None if it must be derived afresh.

    Only a list that is known to be `earlier` proves that a peak has been reached by now.
    """
    old, new = then.edition.k, now.edition.k
    derived = derive(*then).value, derive(*now).value
    return carried(k, *derived, lasting(old) if earlier else -1, new.top, old != new) or None


def games_behind(player: Player, year: int, edition: Edition) -> int | None:
    """A listed player's games. Where only their K shows them to be few, they count from 0."""
    if player.games is not None or player.k != edition.k.newcomer:
        return player.games
    return None if derive(player, year, edition).value == player.k else 0


def limited(k: int, games: int, edition: Edition) -> int:
    """The 700 rule: K times the period's games may not pass 700."""
    if edition.k_times_games is None or games == 0:
        return k
    return min(k, edition.k_times_games // games)
