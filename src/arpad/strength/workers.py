"""Worker processes that Ctrl+C ends without a traceback.

The terminal sends Ctrl+C to the workers too. One that is at work hands the interruption to its
parent, but one that is starting or idle would print it. So they take it only while they work.
"""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from multiprocessing import resource_tracker
from typing import TypeVar

import joblib

Result = TypeVar("Result")


@contextmanager
def running(work: Iterable[Callable[[], Result]], cores: int) -> Iterator[Iterator[Result]]:
    """The results in order. Leaving the block stops the workers, which exit would else wait for."""
    with joblib.Parallel(cores, return_as="generator") as parallel, ExitStack() as stack:
        if sys.platform != "win32" and cores > 1:
            resource_tracker.ensure_running()  # Its start would undo the holding back.
        with _ctrl_c(held_back=True):  # The workers inherit this.
            results = stack.enter_context(closing(parallel(map(joblib.delayed(_do), work))))
        yield results


def _do(work: Callable[[], Result]) -> Result:
    with _ctrl_c(held_back=False):
        return work()


@contextmanager
def _ctrl_c(held_back: bool) -> Iterator[None]:
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            how = signal.SIG_BLOCK if held_back else signal.SIG_UNBLOCK
            signal.pthread_sigmask(how, [signal.SIGINT])
        yield
