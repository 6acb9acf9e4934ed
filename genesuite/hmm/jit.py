"""The one way to declare a kernel."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")


class Kernel(Generic[P, R]):
    """A function that numba compiles when it is first called, so unused ones cost nothing."""

    def __init__(self, function: Callable[P, R], signature: str) -> None:
        self.function, self.signature = function, signature

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return cast(R, self.compiled(*args, **kwargs))

    @cached_property
    def compiled(self) -> Any:
        import numba

        njit = partial(numba.njit, self.signature, nogil=True, error_model="numpy")
        try:
            return njit(cache=True)(self.function)
        except (RuntimeError, OSError):
            # Nowhere to keep the cache, as with a read-only install and an unwritable HOME.
            return njit(cache=False)(self.function)


def kernel(signature: str) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Compile a function for exactly this numba signature, releasing the GIL while it runs.

    Kernels take arrays and numbers, fill arrays that the caller owns, check no bounds and
    never raise. There is no `fastmath`, which would assume that no weight is -inf.
    """
    return lambda function: Kernel(function, signature)
