"""Writing a file whole, or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from arpad.model import InputError, Place


def unwritable(path: str | PathLike[str], error: OSError) -> InputError:
    cause = f"cannot be written: {error.strerror or error}"
    return InputError(cause, "Check the folder and its free space", Place(str(path)))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place in one step, so that a full disk leaves the old one."""
    special = path.exists() and not path.is_file()
    draft = path if special else path.resolve().with_name(f".{path.name}.part")
    try:
        yield draft
        if not special:
            draft.replace(path.resolve())
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        if not special and draft.is_file():
            draft.unlink()
