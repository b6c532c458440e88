"""Who is a member, a guest or gone, and how much of each the public pages show."""

import datetime as dt
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple, TypeVar

from arpad.book.storage.store import Store, month_of
from arpad.fide.k_factor import oldest_juniors
from arpad.model import InputError, Month
from arpad.model.values import quote

Word = TypeVar("Word", bound=StrEnum)


class Role(StrEnum):
    """Everyone's games count, but only a member is ranked."""

    MEMBER = auto()
    GUEST = auto()
    GONE = auto()


class Public(StrEnum):
    ALL = auto()
    NO_YEAR = "no-year"
    HIDDEN = auto()


class Membership(NamedTuple):
    role: Role = Role.MEMBER
    since: Month | None = None
    """The first list without a member who has gone, if that is known."""
    public: Public | None = None
    """None for the book's default."""


def _read(role: str, since: str | None, public: str | None) -> Membership:
    return Membership(
        Role(role), month_of(since) if since else None, Public(public) if public else None
    )


def of(store: Store, number: int) -> Membership:
    row = store.row("SELECT role, since, public FROM membership WHERE player = ?", number)
    return _read(*row) if row else Membership()


def everyone(store: Store) -> dict[int, Membership]:
    """Those of whom anything has been said."""
    rows = store.db.execute("SELECT player, role, since, public FROM membership")
    return {number: _read(*rest) for number, *rest in rows}


def save(store: Store, number: int, membership: Membership) -> None:
    # REPLACE would not fire the triggers that `undo` relies on.
    store.db.execute("DELETE FROM membership WHERE player = ?", [number])
    store.insert("membership", [(number, *membership, store.next_entry)], 5)


def unranked(store: Store, month: Month) -> dict[int, Role]:
    """The guests, and the members who had gone by this list."""
    return {
        number: each.role
        for number, each in everyone(store).items()
        if each.role is not Role.MEMBER and month >= min(each.since or month, store.latest)
    }


def shown(store: Store, membership: Membership, born: int | None) -> Public:
    """Unless the officer says otherwise, a club's children are shown without a year of birth."""
    is_child = born is not None and born >= oldest_juniors(dt.date.today().year)
    return membership.public or (Public.NO_YEAR if store.club and is_child else Public.ALL)


def with_role(store: Store, was: Membership, role: Role) -> Membership:
    """Whoever goes is off the list in force, and off those that follow."""
    since = (was.since or store.in_force()) if role is Role.GONE else None
    return was._replace(role=role, since=since)


def change(store: Store, number: int, role: str | None, public: str | None) -> Iterator[str]:
    """Apply what the officer typed, and say what changed. An empty `public` is the default."""
    now = was = of(store, number)
    if role is not None:
        now = with_role(store, was, _word(Role, role))
        yield f"{was.role} -> {now.role}"
    if public is not None:
        now = now._replace(public=_word(Public, public) if public.strip() else None)
        yield f"public {was.public or 'default'} -> {now.public or 'default'}"
    if now != was:
        save(store, number, now)


def _word(kind: type[Word], text: str) -> Word:
    try:
        return kind(text.strip().lower())
    except ValueError:
        *others, last = kind
        remedy = f"Write {', '.join(others)} or {last}"
        raise InputError(f"{quote(text)} is not understood", remedy) from None


def merge(store: Store, duplicate: int, kept: int) -> bool:
    """A merge makes no member a guest, and shows no more of anyone than was shown before.

    It returns whether the player who is kept has ceased to be a guest.
    """
    theirs, own = of(store, duplicate), of(store, kept)
    joined = theirs if own.role is Role.GUEST and store.has_members else own
    chosen = [each.public for each in (theirs, own) if each.public]
    joined = joined._replace(public=max(chosen, key=list(Public).index, default=None))
    if joined != own:
        save(store, kept, joined)
    return joined.role is not own.role
