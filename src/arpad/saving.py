"""Writing a file or a folder whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arpad.model import InputError, Place


def unwritable(path: str | os.PathLike[str], error: OSError) -> InputError:
    cause = f"cannot be written: {error.strerror or error}"
    return InputError(cause, "Check the folder and its free space", Place(str(path)))


def in_the_way(path: Path, remedy: str) -> InputError:
    return InputError("this already exists, and is never overwritten", remedy, Place(str(path)))


@contextmanager
def drafting(target: Path, shown: Path | None = None) -> Iterator[Path]:
    """A free name at which to make a file or a folder, which then becomes `target` in one step.

    After a failure the draft is gone and `target` is as it was. The error names `shown`, if given.
    """
    draft = target.with_name(f".{os.urandom(16).hex()}.part")
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        raise unwritable(shown or target, error) from None
    finally:
        _discard(draft)


def _discard(draft: Path) -> None:
    with suppress(OSError):
        if draft.is_dir():
            import shutil

            shutil.rmtree(draft)
        else:
            draft.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft for a file that the user named. A link is followed, and a device is written to."""
    if not path.exists() or path.is_file():
        with drafting(path.resolve(), path) as draft:
            yield draft
        return
    try:
        yield path
    except OSError as error:
        raise unwritable(path, error) from None


@contextmanager
def creating(path: Path, remedy: str) -> Iterator[Path]:
    """A draft for a new file. `remedy` says what to do if the name is taken, now or by the end."""
    if path.exists():
        raise in_the_way(path, remedy)
    with drafting(path) as draft:
        yield draft
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise in_the_way(path, remedy) from None
