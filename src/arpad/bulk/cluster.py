"""The reading of files on Dask workers. The batches come back in the order of the files."""

import operator
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from arpad.bulk import input_files
from arpad.bulk.batches import Batch
from arpad.formats import archives
from arpad.formats.column_map import ColumnsSeen
from arpad.formats.stream.options import StreamOptions
from arpad.model import InputError
from arpad.model.messages import Message

WAIT_SECONDS = 30


def _read(path: str, reading: StreamOptions) -> list[Batch | ColumnsSeen]:
    """The file's batches and, last, its columns, which a worker has noted only in its own copy."""
    return [*input_files.batches(path, reading), reading.seen]


def batches(address: str, paths: Sequence[str], reading: StreamOptions) -> Iterator[Batch]:
    """Dask reads a file again if its worker dies, so the batches are the same come what may."""
    try:
        import distributed
    except ImportError:
        remedy = 'Install the extra: pip install ".[cluster]"'
        raise InputError(Message("{cluster} needs the package Dask"), remedy) from None
    if archives.STDIN in paths:
        raise InputError(
            "workers cannot read standard input", Message("Name files, or leave out {cluster}")
        )
    try:
        client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"no scheduler answers at {address}", "Start one with: dask scheduler"
        ) from None
    with client:
        try:
            yield from _in_order(client, paths, reading)
        except TimeoutError:
            cause = f"the cluster has had no workers for {WAIT_SECONDS} seconds"
            raise InputError(cause, f"Start some with: dask worker {address}") from None
        except (distributed.KilledWorker, CancelledError, OSError) as error:
            remedy = (
                "Check that the scheduler is running, and that the workers have enough memory and "
                "this version of Arpad"
            )
            raise InputError(f"the cluster failed ({type(error).__name__})", remedy) from None


def _in_order(client: Any, paths: Sequence[str], reading: StreamOptions) -> Iterator[Batch]:
    def result(future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=1)
            except TimeoutError:
                client.wait_for_workers(1, timeout=WAIT_SECONDS)

    client.wait_for_workers(1, timeout=WAIT_SECONDS)
    waiting, under_way = deque(paths), deque[Any]()
    while waiting or under_way:
        # A read file waits in its worker's memory, so only a few more are started than can run.
        while waiting and len(under_way) <= sum(client.nthreads().values()):
            path = str(Path(waiting.popleft()).resolve())
            under_way.append(client.submit(_read, path, reading, pure=False))
        file = under_way.popleft()
        reading.seen.add(result(client.submit(operator.getitem, file, -1, pure=False)))
        for number in range(result(client.submit(len, file, pure=False)) - 1):
            yield result(client.submit(operator.getitem, file, number, pure=False))
