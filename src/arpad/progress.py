"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Passes `items` through. `label` says what is being done, and `unit` to what."""

    def __call__(self, items: Iterable[Item], label: str, unit: str, /) -> Iterable[Item]: ...


def silent(items: Iterable[Item], label: str, unit: str, /) -> Iterable[Item]:
    return items


def weighed(
    progress: Progress, items: Iterable[Item], size: Callable[[Item], int], label: str, unit: str
) -> Iterator[Item]:
    """Pass large items through `progress`, which counts the full thousands of what they hold."""
    held, finished = 0, False
    thousands = iter(progress(iter(lambda: finished, True), label, f"thousand {unit}"))
    for item in items:
        held += size(item)
        yield item
        for _ in range(held // 1000):
            next(thousands)
        held %= 1000
    finished = True
    next(thousands, None)
