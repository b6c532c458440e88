"""Lists that Arpad 0.3 published, on readings of FIDE's rules that FIDE's lists have disproved.

They keep those readings until the officer accepts the corrected ones. Later lists never use them.
"""

from collections.abc import Callable, Sequence

from arpad.book.lists import audit
from arpad.book.lists.audit import CorrectedPlayer
from arpad.book.lists.recompute import recompute_lists
from arpad.book.storage.store import Store
from arpad.model import Month
from arpad.model.messages import Command, Message, Setting, warning
from arpad.model.values import count, some

Decision = bool | Callable[[Sequence[CorrectedPlayer]], bool | None] | None
"""Whether to correct those lists. A function is given who would move. None leaves it open."""

WHAT_CHANGED = (
    "Arpad now reads three of FIDE's rules as FIDE applies them: the zero scores before a first "
    "rating, the K of a standard rating in rapid and blitz, and the rounding of halves in 2018"
)


def who_would_move(store: Store) -> tuple[CorrectedPlayer, ...]:
    """On the published lists, by the corrected readings and not by a waiting correction."""

    def movers() -> tuple[CorrectedPlayer, ...]:
        draft, _ = recompute_lists(store, store.opening, store.latest)
        return audit.compare(store, draft)

    anyway, until = set(movers() if store.stale_from else ()), store.old_readings
    store.use_old_readings(None)
    found = tuple(mover for mover in movers() if mover not in anyway)
    store.use_old_readings(until)
    return found


def undecided(movers: Sequence[CorrectedPlayer], latest: Month) -> Message:
    return warning(
        "{}. That would change the published figures of {} ({}), which stay as they are for now. "
        "To correct them, run {}. To keep them for good, run {}",
        WHAT_CHANGED,
        count(len(movers), "player"),
        some(movers),
        *(
            Command("Book.publish", (str(latest), Setting("new_readings", each)))
            for each in (True, False)
        ),
    )
