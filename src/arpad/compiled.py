"""Numba, with the settings that all of Arpad's compiled loops share."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk if there is a folder to write to.

    Numba notices a change only in the function's own file. After editing a formula that a kernel
    calls, delete `__pycache__`.
    """
    njit = partial(numba.njit, nogil=True, error_model="numpy")
    try:
        return cast(Function, njit(cache=True)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(Function, njit()(function))


def inlined(function: Function) -> Function:
    """For a step of a compiled loop, where a call would cost as much as the step.

    Pass it records and numbers. Numba may count references to an array at every step.
    """
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
