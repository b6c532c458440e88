"""Worker processes, each of which does one piece of long work.

Among busy threads the work would wait for the interpreter's lock at every row that SQLite returns,
and a reader that crashes on a damaged file would take the server with it.
"""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from arpad.model import InputError

Result = TypeVar("Result")

# A fork server starts a child much sooner, but its socket's path must be short.
_FORKS = sys.platform != "win32" and len(os.fsencode(tempfile.gettempdir())) < 70
_PROCESSES: Any = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
if _FORKS:
    _PROCESSES.set_forkserver_preload(["arpad.web.app", "arpad.cli", "chardet", "xlsxwriter"])

_NAME = "arpad-work"
_stopping = threading.Event()
_TOO_MUCH = (
    "the work broke off: a file is too large when unpacked, or damaged",
    "Send less at a time, or save the file again",
)


def run(
    work: Callable[[], Result], seconds: float | None = None, memory: int | None = None
) -> Result:
    """Call `work` in a new process, and return its result or raise its error.

    Both must be fit for pickling. Only Linux holds the process to `memory` bytes.
    """
    ours, theirs = _PROCESSES.Pipe(duplex=False)
    child = _PROCESSES.Process(
        None, _do, _NAME, (work, theirs, memory, dict(os.environ)), daemon=True
    )
    with ours, theirs:
        try:
            child.start()
        except (EOFError, BrokenPipeError):  # Ctrl+C came while the first one was starting.
            raise stopped() from None
        theirs.close()
        try:
            if _stopping.is_set():
                raise stopped()
            if not ours.poll(seconds):
                cause = f"the work was stopped after {seconds} seconds"
                raise InputError(cause, "Send less at a time")
            outcome: Result | Exception = ours.recv()
        except (EOFError, OSError):
            child.join()
            if child.exitcode in (-signal.SIGINT, -signal.SIGTERM):
                raise stopped() from None
            raise InputError(*_TOO_MUCH) from None
        finally:
            child.kill()
            child.join()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def stopped() -> InputError:
    return InputError("the server was stopped", "Start it, and try again")


def allow() -> None:
    _stopping.clear()


def stop_all() -> None:
    """End every worker. The book undoes a change that was not finished."""
    _stopping.set()
    for child in _PROCESSES.active_children():
        if child.name == _NAME:
            child.terminate()


def _do(
    work: Callable[[], object], parent: Connection, memory: int | None, environment: dict[str, str]
) -> None:
    os.environ.update(environment)  # The fork server has that of its own start.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    gc.disable()
    if memory and sys.platform == "linux":
        import resource

        # The readers' own limits do not bind what their libraries make of a damaged file.
        used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        with suppress(ValueError):  # A lower limit is in force.
            resource.setrlimit(resource.RLIMIT_DATA, (used + memory,) * 2)
    try:
        outcome = work()
    except InputError as error:
        outcome = error
    except MemoryError:
        outcome = InputError(*_TOO_MUCH)
    except Exception:
        outcome = RuntimeError(traceback.format_exc())
    with suppress(BrokenPipeError):
        parent.send(outcome)


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
