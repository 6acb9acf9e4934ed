"""A row of bytes that a kernel keeps in vector registers and works on all at once.

numba vectorises long loops by itself, but not the short rows of a banded alignment. Each
operation here is an instruction or two of LLVM, which picks the machine's own: SSE2 on any x86-64.
They exist only inside kernels. No bounds are checked.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from typing import Any, NewType

WIDTH = 64  # lanes
Lanes = NewType("Lanes", object)


class _Code:
    """LLVM's builder of instructions, with the few steps that the operations share."""

    def __init__(self, builder: Any) -> None:
        from llvmlite import ir

        self.builder, self.ir, self.lane = builder, ir, ir.IntType(8)
        self.lanes = ir.VectorType(self.lane, WIDTH)

    def picked(self, lanes: Any, numbers: Iterable[int]) -> Any:
        """The lanes with these numbers; zero where there is no such lane."""
        places = [n if 0 <= n < WIDTH else WIDTH for n in numbers]
        order = self.ir.VectorType(self.ir.IntType(32), WIDTH)(places)
        return self.builder.shuffle_vector(lanes, self.lanes([0] * WIDTH), order)

    def call(self, intrinsic: str, result: Any, *args: Any) -> Any:
        kind = self.ir.FunctionType(result, [own.type for own in args])
        return self.builder.call(self.builder.module.declare_intrinsic(intrinsic, (), kind), args)

    def integer(self, value: Any) -> Any:
        return self.builder.zext(value, self.ir.IntType(64))


class _Operation:
    """A function for kernels, given by the code that it emits. Its result is `Lanes` or an int."""

    def __init__(self, emit: Callable[..., Any]) -> None:
        self.emit = emit

    def __call__(self, *args: Any) -> Any:
        raise TypeError("lanes exist only inside kernels")

    @cached_property
    def _numba_type_(self) -> Any:
        """numba asks for this when it meets the function, so only compiling imports numba."""
        from numba import extending, types
        from numba.core.typing.templates import AbstractTemplate

        result = _numba_lanes() if self.emit.__annotations__["return"] is Lanes else types.int64

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def plain(kind: Any, value: Any) -> Any:
                if isinstance(kind, types.Array):
                    return context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.IntegerLiteral):
                    return context.get_constant(types.int64, kind.literal_value)
                return value

            return self.emit(_Code(builder), *map(plain, signature.args, values))

        extending.lower_builtin(self, types.VarArg(types.Any))(lower)
        typing = {"key": self, "prefer_literal": True, "generic": lambda _, args, __: result(*args)}
        return types.Function(type("Typing", (AbstractTemplate,), typing))


@cache
def _numba_lanes() -> Any:
    from llvmlite import ir
    from numba import extending, types

    kind, vector = type("Lanes", (types.Type,), {}), ir.VectorType(ir.IntType(8), WIDTH)
    extending.register_model(kind)(partial(extending.models.PrimitiveModel, be_type=vector))
    return kind("lanes")


@_Operation
def load(code: _Code, array: Any, first: Any) -> Lanes:
    """array.ravel()[first : first + WIDTH], as unsigned bytes."""
    address = code.builder.bitcast(code.builder.gep(array, [first]), code.lanes.as_pointer())
    return Lanes(code.builder.load(address, align=1))


@_Operation
def filled(code: _Code, value: Any) -> Lanes:
    """This value in every lane."""
    value, first = code.builder.trunc(value, code.lane), code.lane(0)
    one = code.builder.insert_element(code.lanes([0] * WIDTH), value, first)
    return Lanes(code.picked(one, [0] * WIDTH))


@_Operation
def minus(code: _Code, first: Lanes, second: Lanes) -> Lanes:
    """The difference modulo 256."""
    return Lanes(code.builder.sub(first, second))


@_Operation
def lowered(code: _Code, first: Lanes, second: Lanes) -> Lanes:
    """The difference, or zero if that is negative."""
    return Lanes(code.call(f"llvm.usub.sat.v{WIDTH}i8", code.lanes, first, second))


@_Operation
def larger(code: _Code, first: Lanes, second: Lanes) -> Lanes:
    return Lanes(code.call(f"llvm.umax.v{WIDTH}i8", code.lanes, first, second))


@_Operation
def moved(code: _Code, lanes: Lanes, up: Any) -> Lanes:
    """Each value in the lane so many further up, which must be a constant. Zeros come in."""
    return Lanes(code.picked(lanes, (n - up.constant for n in range(WIDTH))))


@_Operation
def backwards(code: _Code, lanes: Lanes) -> Lanes:
    return Lanes(code.picked(lanes, reversed(range(WIDTH))))


@_Operation
def highest(code: _Code, lanes: Lanes) -> int:
    found: int = code.integer(code.call(f"llvm.vector.reduce.umax.v{WIDTH}i8", code.lane, lanes))
    return found


@_Operation
def first_equal(code: _Code, first: Lanes, second: Lanes) -> int:
    """The first lane in which the two agree, or WIDTH."""
    bits, may_be_zero = code.ir.IntType(WIDTH), code.ir.IntType(1)(0)
    same = code.builder.bitcast(code.builder.icmp_signed("==", first, second), bits)
    found: int = code.integer(code.call(f"llvm.cttz.i{WIDTH}", bits, same, may_be_zero))
    return found


@_Operation
def prefetch(code: _Code, array: Any, place: Any) -> int:
    """Begin to fetch array.ravel()[place] from memory, without waiting. Any place is harmless."""
    address = code.builder.bitcast(code.builder.gep(array, [place]), code.lane.as_pointer())
    to_read, to_keep, of_data = map(code.ir.IntType(32), (0, 3, 1))
    code.call("llvm.prefetch.p0", code.ir.VoidType(), address, to_read, to_keep, of_data)
    found: int = place
    return found


def falling_max(lanes: Lanes, slope: int) -> Lanes:
    """In each lane the highest value up to it, less `slope` (at most 7) for each lane between.

    A kernel that calls this is also rebuilt whenever this file changes, as `jit` tracks functions.
    """
    lanes = larger(lanes, lowered(moved(lanes, 1), filled(slope)))
    lanes = larger(lanes, lowered(moved(lanes, 2), filled(2 * slope)))
    lanes = larger(lanes, lowered(moved(lanes, 4), filled(4 * slope)))
    lanes = larger(lanes, lowered(moved(lanes, 8), filled(8 * slope)))
    lanes = larger(lanes, lowered(moved(lanes, 16), filled(16 * slope)))
    whole: Lanes = larger(lanes, lowered(moved(lanes, 32), filled(32 * slope)))
    return whole
