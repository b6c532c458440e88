"""Long work in a process of its own.

Among busy threads it would wait for the interpreter's lock at every row that SQLite returns, and a
reader that crashes on a damaged file would take the server with it.
"""

import gc
import multiprocessing
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from arpad.model import InputError

Result = TypeVar("Result")

if sys.platform == "win32":
    _PROCESSES = multiprocessing.get_context("spawn")
else:
    _PROCESSES = multiprocessing.get_context("forkserver")
    _PROCESSES.set_forkserver_preload(["arpad.web.app", "arpad.cli", "chardet", "xlsxwriter"])


def run(work: Callable[[], Result], seconds: float | None = None) -> Result:
    """`work` and its result must be fit for pickling."""
    ours, theirs = _PROCESSES.Pipe(duplex=False)
    child = _PROCESSES.Process(target=_do, args=(work, theirs), daemon=True)
    with ours, theirs:
        child.start()
        theirs.close()
        try:
            if not ours.poll(seconds):
                cause = f"the work was stopped after {seconds} seconds"
                raise InputError(cause, "Send less at a time, or use the command line")
            outcome: Result | Exception = ours.recv()
        except EOFError:
            cause = "the work broke off, for want of memory or on a damaged file"
            raise InputError(cause, "Send less at a time, or save the file again") from None
        finally:
            child.kill()
            child.join()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _do(work: Callable[[], object], parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    try:
        outcome = work()
    except InputError as error:
        outcome = error
    except Exception:
        outcome = RuntimeError(traceback.format_exc())
    with suppress(BrokenPipeError):
        parent.send(outcome)
