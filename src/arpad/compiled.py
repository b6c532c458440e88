"""Numba, with the settings that all of Arpad's compiled loops share."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk.

    Numba notices a change only in the function's own file. After editing a formula that a kernel
    calls, delete `__pycache__`.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
