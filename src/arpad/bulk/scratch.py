"""A temporary file of records, which stays in memory while it is small."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arpad.formats import files
from arpad.model import InputError, Place

IN_MEMORY = 50 * files.MB


@contextmanager
def using_temporary_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"temporary files cannot be written: {error.strerror or error}"
        remedy = "Free some space there, or name another folder in TMPDIR"
        raise InputError(cause, remedy, Place(tempfile.tempdir or "TMPDIR")) from None


class ScratchFile:
    def __init__(self, record: np.dtype[Any]) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._record, self.size = record, 0

    def close(self) -> None:
        with suppress(OSError):  # On a full disk it fails again, over data that nobody needs.
            self._file.close()

    def append(self, records: NDArray[Any]) -> None:
        with using_temporary_files():
            self._file.seek(0, os.SEEK_END)
            self._file.write(records.tobytes())
            self._file.flush()
        self.size += len(records)

    def read(self, first: int, stop: int) -> NDArray[Any]:
        self._file.seek(first * self._record.itemsize)
        records = np.empty(min(stop, self.size) - first, self._record)
        self._file.readinto(records.view(np.uint8).data)
        return records
