"""The one way to declare a kernel, and the one place that decides how it is compiled.

Installing the package compiles all kernels into `genesuite._kernels`, so that a run need not
even import numba. Where that module is missing or was built from other source, numba compiles
each kernel when it is first called.
"""

import importlib
import inspect
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from genesuite.errors import CompileWarning

P = ParamSpec("P")
R = TypeVar("R")

PACKAGE = Path(__file__).parent.parent


class Kernel(Generic[P, R]):
    def __init__(self, function: Callable[P, R], signature: str) -> None:
        self.function, self.signature = function, signature
        # By position, the type and dimensions of each array argument: f8[:, ::1] is (f8, 2).
        declared = re.findall(r"(\w\d)(\[[^\]]*\])?", signature.partition("(")[2])
        self.arrays = {
            position: (np.dtype(element), axes.count(",") + 1)
            for position, (element, axes) in enumerate(declared)
            if axes
        }

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        # Prebuilt code would read any array as if it were the declared one.
        for n, declared in self.arrays.items():
            array: Any = args[n]
            if (array.dtype, array.ndim) != declared or not array.flags.c_contiguous:
                raise TypeError(
                    f"argument {n} of {self.function.__name__} must fit {self.signature}"
                )
        result: R = self._code(*args, **kwargs)
        return result

    @cached_property
    def _code(self) -> Any:
        try:
            return getattr(importlib.import_module("genesuite._kernels"), self.symbol)
        except (ImportError, AttributeError):
            if self.jitted.stats.cache_misses:
                warn_of_compiling()
            return self.jitted

    @cached_property
    def symbol(self) -> str:
        """A name that changes with this file, and the files and constants of the kernel's code."""
        functions: list[Callable[..., Any]] = [self.function, *_subroutines(self.function)]
        built_from = [
            (_checksum(function.__code__.co_filename), list(_constants_of(function)))
            for function in functions
        ]
        checksums = _checksum(__file__), zlib.crc32(repr(built_from).encode())
        return self.function.__name__ + "".join(f"_{checksum:08x}" for checksum in checksums)

    @cached_property
    def jitted(self) -> Any:
        """The kernel from numba's cache, or else newly compiled."""
        try:
            return self.njit(cache=True)
        except (RuntimeError, OSError):
            # Nowhere to keep the cache, as with a read-only install and an unwritable HOME.
            return self.njit(cache=False)

    def njit(self, cache: bool) -> Any:
        import numba

        for called in _subroutines(self.function):
            _make_callable_from_kernels(called)
        self.function.__qualname__ = self.symbol  # numba names its cache files after this
        compiler = partial(numba.njit, self.signature, nogil=True, error_model="numpy")
        return compiler(cache=cache)(self.function)


def kernel(signature: str) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    """Compile a function for exactly this numba signature, releasing the GIL while it runs.

    Kernels take arrays and numbers, fill arrays that the caller owns, check no bounds and
    never raise. There is no `fastmath`, which would assume that no weight is -inf.
    A kernel may call plain functions by their bare names; these are compiled into it.
    """
    return lambda function: Kernel(function, signature)


def warn_of_compiling() -> None:
    warnings.warn(
        "this run has to compile its kernels, which takes some seconds; to spare later jobs that, "
        "install genesuite from a wheel or with a C and C++ compiler at hand, or set "
        "NUMBA_CACHE_DIR to a lasting folder",
        CompileWarning,
        stacklevel=1,  # one place for all kernels, so that Python shows it once
    )


@cache
def _checksum(path: str) -> int:
    return zlib.crc32(Path(path).read_bytes())


def _names(code: CodeType) -> set[str]:
    """The global names and attributes that the code uses, also in its comprehensions."""
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _subroutines(function: Callable[..., Any]) -> Iterator[FunctionType]:
    """The Python functions that this one calls by name, and those that they call."""
    for name in sorted(_names(function.__code__)):
        called = function.__globals__.get(name)
        if isinstance(called, FunctionType) and called is not function:
            yield called
            yield from _subroutines(called)


@cache
def _make_callable_from_kernels(function: FunctionType) -> None:
    """It is inlined, since a call would count references to each array that it passes."""
    extending = importlib.import_module("numba.extending")
    extending.register_jitable(error_model="numpy", forceinline=True)(function)


def _constants_of(function: Callable[..., Any]) -> Iterator[object]:
    return _constants(sorted(_names(function.__code__)), function.__globals__)


def _constants(names: list[str], scope: dict[str, Any]) -> Iterator[object]:
    """The values that numba builds into a kernel that uses these names."""
    for value in (scope[name] for name in names if name in scope):
        if isinstance(value, np.ndarray):
            yield value.dtype.str, value.shape, value.tobytes()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield value
        elif isinstance(value, ModuleType) and value.__name__.startswith(PACKAGE.name):
            yield from _constants(names, vars(value))


def build_kernels(output: Path) -> None:
    """Compile every kernel into an extension module. setup.py calls this."""
    from numba import types

    compiler = importlib.import_module("numba.pycc").CC("_kernels")
    compiler.output_dir, compiler.output_file = str(output.parent), output.name
    gil = {
        "_release": types.ExternalFunction("PyEval_SaveThread", types.voidptr()),
        "_acquire": types.ExternalFunction("PyEval_RestoreThread", types.void(types.voidptr)),
    }
    for path in sorted(PACKAGE.rglob("*.py")):
        if not re.search(r"^@kernel\(", path.read_text(encoding="utf-8"), re.MULTILINE):
            continue
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        for found in vars(importlib.import_module(module)).values():
            if isinstance(found, Kernel) and found.function.__module__ == module:
                # An exported function keeps the GIL unless it lets go of it itself.
                names = ", ".join(inspect.signature(found.function).parameters)
                scope: dict[str, Any] = {
                    "_inner": found.njit(cache=False),
                    "__name__": module,
                    **gil,
                }
                exec(
                    f"def {found.symbol}({names}):\n"
                    f"    _thread = _release(); result = _inner({names}); _acquire(_thread)\n"
                    "    return result",
                    scope,
                )
                compiler.export(found.symbol, found.signature)(scope[found.symbol])
    compiler.compile()
