"""Keeping a set of files up to date in a folder that others write to as well.

A record in the folder lists each file with its digest. A file is ours only while it matches.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arpad.model import InputError, Place
from arpad.model.values import some
from arpad.saving import draft_in, drafting, unwritable

RECORD = ".arpad-site.json"
_NAME = re.compile(r"([a-z]+/)?[\w-]+\.[a-z]+", re.ASCII)

Digests = Mapping[str, list[str]]
"""During a run a file has two, the old and the new, so that a broken run can be repeated."""


class Written(NamedTuple):
    files: int
    written: int
    deleted: int
    spared: tuple[str, ...]
    """Once ours and now not needed, but changed by someone."""


class SiteRecord(NamedTuple):
    files: Digests
    title: str | None


def keep_in_step(
    folder: Path, files: Iterable[tuple[str, str]], title: str | None = None
) -> Written:
    """Nothing is changed if any file of someone else's is in the way."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        old = recorded(folder).files
        # Made elsewhere, so that a run that is killed leaves no pages to be uploaded unawares.
        with TemporaryDirectory(prefix="arpad-") as scratch:
            drafts, new = Path(scratch), {}
            for name, content in files:
                data = content.encode(errors="replace")
                new[name] = hashlib.sha256(data).hexdigest()
                (drafts / new[name]).write_bytes(data)
            return _install(folder, drafts, old, new, title)
    except OSError as error:
        raise unwritable(folder, error) from None


def _install(
    folder: Path, drafts: Path, old: Digests, new: Mapping[str, str], title: str | None
) -> Written:
    found = {name: digest for name in {*old, *new} if (digest := _digest(folder, name))}
    ours = {name for name, digest in found.items() if digest in old.get(name, ())}
    # Another's file that is already what we would write does no harm, and stays theirs.
    theirs = found.keys() - ours
    if blocking := sorted(name for name in theirs & new.keys() if found[name] != new[name]):
        raise InputError(
            f"files that are not as Arpad wrote them are in the way: {some(blocking)}",
            "Nothing was changed. Move them away, or name another folder",
            Place(str(folder)),
        )
    kept = {name: [digest] for name, digest in new.items() if name not in theirs}
    both = {name: [found[name], *kept.get(name, ())] for name in ours}
    _record(folder, SiteRecord(kept | both, title))
    changed = [name for name in kept if found.get(name) != new[name]]
    # The drafts are all made in the top folder, where the next run clears what a killed one left.
    with draft_in(folder) as draft:
        for name in changed:
            draft.write_bytes((drafts / new[name]).read_bytes())
            (folder / name).parent.mkdir(exist_ok=True)
            draft.replace(folder / name)
    for name in (stale := ours - new.keys()):
        (folder / name).unlink()
    _record(folder, SiteRecord(kept, title))
    return Written(len(new), len(changed), len(stale), tuple(sorted(theirs - new.keys())))


def _digest(folder: Path, name: str) -> str | None:
    """None if the name is free. What is no plain file in a plain folder matches no digest."""
    path = folder / name
    inside = path.parent != folder
    if path.is_symlink() or (inside and (path.parent.is_symlink() or path.parent.is_file())):
        return "a link"
    if not path.is_file():
        return "no file" if path.exists() else None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recorded(folder: Path) -> SiteRecord:
    path = folder / RECORD
    if not os.path.lexists(path):
        return SiteRecord({}, None)
    try:
        files, title = record = SiteRecord(**json.loads(path.read_bytes())["arpad_site"])
        digests = (digest for each in files.values() for digest in each)
        sound = all(map(_NAME.fullmatch, files)) and all(len(each) == 64 for each in digests)
        if sound and isinstance(title, str | None):
            return record
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    remedy = "Nothing was changed. Name another folder"
    raise InputError("this is not the record that Arpad wrote", remedy, Place(str(path)))


def _record(folder: Path, record: SiteRecord) -> None:
    text = json.dumps({"arpad_site": record._asdict()}, indent=0, sort_keys=True)
    with drafting(folder / RECORD) as draft:
        draft.write_bytes(text.encode())
