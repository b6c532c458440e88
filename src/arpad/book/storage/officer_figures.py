"""Ratings and K values that the officer sets."""

from arpad.book.rules import set_rules
from arpad.book.storage.players import Member
from arpad.book.storage.store import LogEntry, Store, among, month_of
from arpad.fide import lists
from arpad.model import InputError, Month, RatingType, values
from arpad.model.messages import Command, Message
from arpad.rating.standing import GivenFigures

_STANDING = "withdrawn IS NULL AND type = ?"


def settings_for(store: Store, kind: RatingType, month: Month) -> dict[int, GivenFigures]:
    """A later setting overrules an earlier one, figure by figure."""
    found: dict[int, GivenFigures] = {}
    for player, entry, rating, k in store.db.execute(
        f"""SELECT player, entry, rating, k FROM setting
        WHERE {_STANDING} AND month = ? ORDER BY entry""",
        (kind, month),
    ):
        was = found.get(store.person(player), GivenFigures(None, None))
        setting = GivenFigures(
            was.rating if rating is None else rating, was.k if k is None else k, entry
        )
        found[store.person(player)] = setting
    return found


def set_figures(
    store: Store,
    player: Member,
    kind: RatingType,
    month: Month | None,
    rating: int | str | None,
    k: int | str | None,
    reason: str,
) -> LogEntry:
    if rating is None and k is None:
        raise InputError("there is nothing to set", Message("Give {rating} or {k}"))
    if not values.clean(reason):
        raise InputError("a rating or K can be set only with a reason", Message("Give {reason}"))
    in_force = store.in_force()
    month_given = month is not None or in_force != store.latest
    month = month or in_force
    if month < store.opening:
        cause = f"the book opens with the list of {store.opening}"
        raise InputError(cause, Message("Give a later {month}"))
    changes = []
    if rating is not None:
        rating = values.parse_rating(rating) or 0
        edition = store.rules.edition(kind, month)
        if rating and not lists.reaches_floor(rating, edition):
            remedy = Message("Set a higher rating, or lower the floor with {}", set_rules(month))
            raise InputError(f"{rating} is under the floor of {edition.floor}", remedy)
        changes.append(f"rating {rating}" if rating else "unrated")
    if k is not None:
        k = 0 if str(k).lower() == "auto" else values.parse_k(k)
        changes.append(f"K {k or 'by the rules'}")
    row = store.next_entry, player.number, kind, month, month_given, rating, k, None
    store.insert("setting", [row], len(row))
    store.touch(month)
    return store.log("set", f"{player}: {', '.join(changes)} on the {kind} list of {month}", reason)


def unset(
    store: Store, player: Member, kind: RatingType, month: Month | None, reason: str | None
) -> LogEntry:
    """Withdraw the latest setting for a player, or the latest for one month."""
    found = store.row(
        f"""SELECT entry, month FROM setting WHERE {_STANDING} AND month = coalesce(?, month)
        AND player IN (SELECT value FROM json_each(?)) ORDER BY entry DESC""",
        kind,
        month,
        among(store.aliases(player.number)),
    )
    if not found:
        cause = f"nothing is set for {player} on the {kind} list{f' of {month}' if month else ''}"
        raise InputError(cause, Message("To see what has been set, use {}", Command("Book.log")))
    store.db.execute(
        "UPDATE setting SET withdrawn = ? WHERE entry = ?", (store.next_entry, found[0])
    )
    store.touch(month_of(found[1]))
    return store.log("unset", f"{player}: entry {found[0]} of this log is withdrawn", reason)
