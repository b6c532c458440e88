"""Writing a file or a folder whole, or not at all, and never over what must be kept."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from arpad.model import InputError, Place

BOOK_MARK = b"Arpd"
"""SQLite's application id in a book, which stands at byte 68 of the file."""

_LOCK_NAME = re.compile(r"\.arpad-[0-9a-f]{32}\.lock")


def unwritable(path: str | os.PathLike[str], error: OSError) -> InputError:
    cause = f"cannot be written: {error.strerror or error}"
    return InputError(cause, "Check the folder's permissions and free space", Place(str(path)))


def in_the_way(path: Path, remedy: str) -> InputError:
    return InputError("this already exists, and is never overwritten", remedy, Place(str(path)))


@contextmanager
def _writing(shown: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unwritable(shown, error) from None


def require_writable(path: Path) -> None:
    """Refuse now what `replacing` would refuse later. It tries the folder with a tiny draft."""
    with _writing(path):
        if _is_device(path):
            if path.is_dir() or not os.access(path, os.W_OK):
                path.open("ab").close()  # The system says why not.
            return
        target = path.resolve()
        if not target.parent.is_dir():
            cause = "cannot be written: there is no such folder"
            raise InputError(cause, "Create the folder, or choose another", Place(str(path)))
        _require_replaceable(target, path)
        with draft_in(target.parent) as draft:
            draft.write_bytes(b"\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft for a file that the user named. A link is followed, and a device is written to."""
    with _writing(path):
        if _is_device(path):
            yield path
            return
        with drafting(path.resolve(), path) as draft:
            if path.exists():  # What was private is private while it is written, too.
                draft.touch(0o600)
            yield draft


@contextmanager
def creating(path: Path, remedy: str) -> Iterator[Path]:
    """A draft for a new file. `remedy` says what to do if the name is taken, now or by the end."""
    with _writing(path):
        if path.exists():
            raise in_the_way(path, remedy)
        with draft_in(path.parent) as draft:
            yield draft
            _sync(draft)
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                raise in_the_way(path, remedy) from None
            draft.replace(path)


@contextmanager
def drafting(target: Path, shown: Path | None = None) -> Iterator[Path]:
    """A free name at which to make a file or a folder, which then becomes `target` in one step.

    After a failure the draft is gone and `target` is as it was. The error names `shown`, if given.
    """
    with _writing(shown or target), draft_in(target.parent) as draft:
        yield draft
        _sync(draft)
        _require_replaceable(target, shown or target)
        _take_over_permissions(draft, target)
        draft.replace(target)


def _is_device(path: Path) -> bool:
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False


def _require_replaceable(target: Path, shown: Path) -> None:
    if not target.is_file():
        return
    with target.open("rb") as file:
        head = file.read(72)
    if head.startswith(b"SQLite format 3\0") and head[68:] == BOOK_MARK:
        cause = "this is a book, and is never overwritten"
        raise InputError(cause, "Choose another name", Place(str(shown)))
    # A rename asks only the folder's permission, and root has every permission.
    if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        remedy = "Choose another name, or make the file writable"
        raise InputError("cannot be written: the file is read-only", remedy, Place(str(shown)))


def _take_over_permissions(draft: Path, target: Path) -> None:
    # Only root may give a file away, and some disks keep neither owners nor modes.
    if not target.exists():
        return
    old = target.stat()
    if sys.platform != "win32":
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.chown(draft, owner, old.st_gid)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _sync(draft: Path) -> None:
    """Without this, a power cut after the rename could leave an empty file in place of the old."""
    for path in filter(Path.is_file, [draft, *draft.rglob("*")]):
        with path.open("r+b") as file:
            os.fsync(file.fileno())


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A free name in `folder`. What is left there is deleted: after a kill, by the next draft.

    A lock file stands beside each draft, and the system unlocks it when its process ends.
    """
    clear_abandoned(folder)
    path = folder / f".arpad-{os.urandom(16).hex()}.lock"
    with locked(path):
        yield path.with_suffix(".part")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock file, after waiting for any other holder. Then it goes, with its draft."""
    while True:
        with path.open("ab") as held:
            # On a disk without locks, nobody waits and no draft is cleared.
            with suppress(OSError):
                _lock(held, wait=True)
            try:  # Until it was locked, another run could delete it.
                is_ours = os.path.samestat(os.fstat(held.fileno()), path.stat())
            except FileNotFoundError:
                is_ours = False
            if is_ours:
                try:
                    yield
                    return
                finally:
                    _discard(path, held)


def clear_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for lock in filter(_LOCK_NAME.fullmatch, os.listdir(folder)):  # noqa: PTH208
            _clear_if_abandoned(folder / lock)


def _clear_if_abandoned(lock: Path) -> None:
    with suppress(OSError), lock.open("r+b") as file:
        _lock(file, wait=False)
        _discard(lock, file)


def _lock(file: IO[bytes], wait: bool) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def _discard(lock: Path, held: IO[bytes]) -> None:
    draft = lock.with_suffix(".part")
    with suppress(OSError), held:
        if draft.is_dir():
            import shutil

            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
        if sys.platform == "win32":  # Windows deletes no open file.
            held.close()
        lock.unlink()
