"""The cache folder, which keeps what is slow to fetch or to compute."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arpad.model import Month, RatingType

ANALYSIS = "analysis.sqlite"

_FIDE_LIST = re.compile(rf"fide-({'|'.join(RatingType)})-([0-9]{{4}})-([0-9]{{2}})\.sqlite")
_OWN_FILE = re.compile(r"list-[0-9a-f]{64}\.sqlite")


class CachedFile(NamedTuple):
    path: Path
    holds: str
    bytes: int


class Cache(NamedTuple):
    """The cache's folder, and Arpad's files in it."""

    folder: Path
    files: tuple[CachedFile, ...]

    @property
    def bytes(self) -> int:
        return sum(file.bytes for file in self.files)


def cache_folder() -> Path:
    """It may not exist yet."""
    if chosen := os.environ.get("ARPAD_CACHE"):
        return Path(chosen)
    import platformdirs

    return Path(platformdirs.user_cache_dir("arpad"))


def can_write() -> bool:
    """It makes the folder, if need be."""
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return cache_folder().is_dir() and os.access(cache_folder(), os.W_OK)


def fide_list(kind: RatingType, month: Month) -> Path:
    return cache_folder() / f"fide-{kind}-{month}.sqlite"


def fide_months(kind: RatingType) -> list[Month]:
    """The latest first."""
    found = filter(None, map(_FIDE_LIST.fullmatch, _names()))
    return sorted((Month(int(m[2]), int(m[3])) for m in found if m[1] == kind), reverse=True)


def own_file(digest: str) -> Path:
    """The index of a list that the user gave as a file."""
    return cache_folder() / f"list-{digest}.sqlite"


def own_files() -> list[Path]:
    return [cache_folder() / name for name in _names() if _OWN_FILE.fullmatch(name)]


def _names() -> list[str]:
    try:
        return sorted(path.name for path in cache_folder().iterdir())
    except OSError:
        return []


def _holds(name: str) -> str | None:
    """None for what is not Arpad's, since the folder may be shared."""
    if found := _FIDE_LIST.fullmatch(name):
        return f"FIDE's {found[1]} list of {found[2]}-{found[3]}"
    if _OWN_FILE.fullmatch(name):
        return "The index of a list that you gave as a file"
    return "The engine's analysis of games" if name == ANALYSIS else None


def cache_contents() -> Cache:
    """What the cache holds."""
    folder, files = cache_folder(), []
    for name in _names():
        with suppress(FileNotFoundError):
            if holds := _holds(name):
                files.append(CachedFile(folder / name, holds, (folder / name).stat().st_size))
    return Cache(folder, tuple(files))


def clear_cache() -> Cache:
    """Delete Arpad's files from the cache, and return what they were."""
    from arpad import saving

    found = cache_contents()
    for file in found.files:
        file.path.unlink(missing_ok=True)
    saving.clear_abandoned(found.folder)
    return found
