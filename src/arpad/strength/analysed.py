"""The engine's analyses of many games, made on all cores and cached for next time."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import joblib

from arpad.model import InputError, Place
from arpad.progress import Progress
from arpad.sources.cache import ANALYSIS, cache_folder, can_write
from arpad.strength import engine, workers
from arpad.strength.engine import Analysis

_MOST_AT_ONCE = 25
"""Each lot starts an engine of its own."""
_LOTS_A_CORE = 4
"""Progress moves only as a lot ends."""


def analysed(
    games: Sequence[Sequence[str]], path: str, name: str, progress: Progress
) -> list[Analysis]:
    """`name` is what the engine at `path` calls itself. The cache holds no moves or names."""
    keys = [hashlib.sha256(f"{name} {engine.DEPTH} {' '.join(g)}".encode()).digest() for g in games]
    file = cache_folder() / ANALYSIS
    try:
        with closing(_opened(file)) as cache:
            cache.execute("create table if not exists analysis (game blob primary key, json text)")

            def stored(key: bytes) -> tuple[str] | None:
                return cache.execute("select json from analysis where game = ?", [key]).fetchone()  # type: ignore[no-any-return]

            new = {key: game for key, game in zip(keys, games, strict=True) if not stored(key)}
            _fill(cache, new, path, progress)
            return [Analysis(*json.loads(row[0])) for row in map(stored, keys) if row]
    except (sqlite3.Error, OSError) as error:
        remedy = "Delete it, or set ARPAD_CACHE to another folder"
        raise InputError(f"the cache cannot be used: {error}", remedy, Place(str(file))) from None


def _opened(file: Path) -> sqlite3.Connection:
    """The cache only saves time, so a user whose home is read-only does without."""
    return sqlite3.connect(file if can_write() else ":memory:", timeout=60)


def _fill(
    cache: sqlite3.Connection, games: dict[bytes, Sequence[str]], path: str, progress: Progress
) -> None:
    keys, cores = list(games), joblib.cpu_count()
    size = max(2, min(_MOST_AT_ONCE, -(-len(keys) // (_LOTS_A_CORE * cores))))
    lots = [keys[first : first + size] for first in range(0, len(keys), size)]
    work = [partial(engine.analyse, path, [games[key] for key in lot]) for lot in lots]
    counted = progress(keys, "Analysing", "games")
    with workers.running(work, max(1, min(cores, len(lots)))) as done:
        for key, found in zip(counted, chain.from_iterable(done), strict=True):
            with cache:
                row = key, json.dumps(found)
                cache.execute("insert or replace into analysis values (?, ?)", row)
