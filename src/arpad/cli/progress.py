"""Progress on standard error, for work that takes more than a moment."""

import sys
from collections.abc import Iterable

from arpad.progress import Item

_PATIENCE_SECONDS = 1


def bar(items: Iterable[Item], label: str, unit: str, /) -> Iterable[Item]:
    from tqdm import tqdm

    # A log file cannot redraw a line, so it gets few.
    interval = 0.2 if sys.stderr.isatty() else 2
    return tqdm(
        items, label, unit=f" {unit}", delay=_PATIENCE_SECONDS, mininterval=interval, leave=False
    )
