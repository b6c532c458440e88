"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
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
    """Pass large items through `progress`, which counts thousands of what they hold."""
    steps = (step for item in items for step in (*repeat(None, size(item) // 1000), item))
    return (step for step in progress(steps, label, f"thousand {unit}") if step is not None)
