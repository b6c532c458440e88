"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Passes `items` through. `label` says what is being done, and `unit` to what."""

    def __call__(self, items: Iterable[Item], label: str, unit: str, /) -> Iterable[Item]: ...


def silent(items: Iterable[Item], label: str, unit: str, /) -> Iterable[Item]:
    return items
