"""The one way to declare a kernel."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(signature: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Compile a function for exactly this numba signature, releasing the GIL while it runs.

    Kernels take arrays and numbers, fill arrays that the caller owns, check no bounds and
    never raise. There is no `fastmath`, which would assume that no weight is -inf.
    """

    def build(function: Callable[P, R]) -> Callable[P, R]:
        njit = partial(numba.njit, signature, nogil=True, error_model="numpy")
        try:
            compiled = njit(cache=True)(function)
        except (RuntimeError, OSError):
            # Nowhere to keep the cache, as with a read-only install and an unwritable HOME.
            compiled = njit(cache=False)(function)
        return cast(Callable[P, R], compiled)

    return build
