"""What a page adds to the names of players who share one."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from arpad.book.storage.players import Member
from arpad.fide.ranking import RankedPlayer
from arpad.identity.names import words

Shown = Member | RankedPlayer

_MARKS = {"born": "born {}", "federation": "{}", "id": "id {}", "number": "no. {}"}


def told_apart(players: Iterable[Shown], shown: Collection[str] = ()) -> dict[int | None, str]:
    """A mark for each namesake, by their number, unless the page has `shown` that detail."""
    bearers = defaultdict(list)
    for player in players:
        bearers[tuple(sorted(words(player.name)))].append(player)
    return {
        player.number: _MARKS[detail].format(getattr(player, detail))
        for group in bearers.values()
        if len(group) > 1 and (detail := _telling(group)) not in shown
        for player in group
    }


def _telling(namesakes: Sequence[Shown]) -> str:
    """The first detail that each of them has, and no two share."""

    def tells(detail: str) -> bool:
        return len({getattr(player, detail) for player in namesakes} - {None}) == len(namesakes)

    return next(filter(tells, _MARKS), "number")
