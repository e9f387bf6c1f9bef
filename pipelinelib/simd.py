"""Explicit vectors for numba.

No operation is fused or reordered, so results do not depend on the CPU.
"""

import inspect
import math
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 32  # floats in a vector, unless a width is given
CACHE_LINE = 64
F32 = ir.FloatType()
F64 = ir.DoubleType()
I32 = ir.IntType(32)


def compiled(function: Callable[..., Any], uses: Sequence[ModuleType] = ()) -> Any:
    """numba's cache watches only a function's own file. So a hash joins its name: of this file,
    and of the other modules whose code it `uses`."""
    files = [__file__, *map(inspect.getfile, uses)]
    source = b"".join(Path(file).read_bytes() for file in files)
    function.__qualname__ += f"_{zlib.crc32(source):08x}"
    return njit(cache=True, nogil=True, error_model="numpy")(function)


def aligned_zeros(*shape: int) -> NDArray:
    """Float32 zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    room = np.zeros(size + CACHE_LINE // 4, np.float32)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + size].reshape(shape)


class Vector:
    """Stands for a vector while numba compiles: each operator emits one instruction."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def emit(self, instruction: str, *arguments: Any) -> "Vector":
        return Vector(self.builder, getattr(self.builder, instruction)(*arguments))

    def operand(self, other: Any) -> Any:
        kind = self.value.type
        return other.value if isinstance(other, Vector) else kind([other] * kind.count)

    def apply(self, instruction: str, other: Any) -> "Vector":
        return self.emit(instruction, self.value, self.operand(other))

    def convert(self, instruction: str, element: Any) -> "Vector":
        return self.emit(instruction, self.value, ir.VectorType(element, self.value.type.count))

    def as_bits(self) -> "Vector":
        return self.convert("bitcast", I32)

    def from_bits(self) -> "Vector":
        return self.convert("bitcast", F32)

    def as_number(self) -> "Vector":
        """From whole numbers to floats."""
        return self.convert("sitofp", F32)

    def shuffle(self, other: "Vector", picks: Any) -> "Vector":
        mask = ir.VectorType(I32, len(picks))(list(picks))
        return self.emit("shuffle_vector", self.value, other.value, mask)

    def where(self, comparison: str, limit: float, then: Any, otherwise: Any) -> "Vector":
        test = self.builder.fcmp_ordered(comparison, self.value, self.operand(limit))
        return self.emit("select", test, self.operand(then), self.operand(otherwise))

    def larger(self, other: "Vector") -> "Vector":
        test = self.builder.fcmp_ordered(">", self.value, other.value)
        return self.emit("select", test, self.value, other.value)

    def smaller(self, other: "Vector") -> "Vector":
        test = self.builder.fcmp_ordered("<", self.value, other.value)
        return self.emit("select", test, self.value, other.value)

    def square_root(self) -> "Vector":
        kind = self.value.type
        name = f"llvm.sqrt.v{kind.count}f32"
        signature = ir.FunctionType(kind, [kind])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.emit("call", function, [self.value])

    def folded(self, combine: Callable[["Vector", "Vector"], "Vector"]) -> Any:
        """One float64 from all the lanes, by combining halves."""
        rest = self.convert("fpext", F64)
        while half := rest.value.type.count // 2:
            rest = combine(
                rest.shuffle(rest, range(half)), rest.shuffle(rest, range(half, 2 * half))
            )
        return self.builder.extract_element(rest.value, I32(0))

    def __add__(self, other: Any) -> "Vector":
        return self.apply("fadd", other)

    def __sub__(self, other: Any) -> "Vector":
        return self.apply("fsub", other)

    def __mul__(self, other: Any) -> "Vector":
        return self.apply("fmul", other)

    def __truediv__(self, other: Any) -> "Vector":
        return self.apply("fdiv", other)


class Pointer:
    """Stands for a place in an array while numba compiles."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value = builder, value

    def moved(self, offset: Any) -> "Pointer":
        step = I32(offset) if isinstance(offset, int) else offset
        return Pointer(self.builder, self.builder.gep(self.value, [step]))

    def scalar(self) -> Any:
        return self.builder.load(self.value)

    def load(self, offset: Any = 0, width: int = LANES) -> Vector:
        return Vector(self.builder, self.builder.load(self._as_vector(offset, width), align=4))

    def repeated(self, width: int = LANES) -> Vector:
        """The one number here, in every lane."""
        one = self.load(width=1)
        return one.shuffle(one, [0] * width)

    def prefetch(self, offset: Any = 0) -> None:
        """Start to bring this place into the cache."""
        address = self.builder.bitcast(self.moved(offset).value, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, I32, I32, I32])
        function = cgutils.get_or_insert_function(self.builder.module, kind, "llvm.prefetch.p0")
        self.builder.call(function, [address, I32(0), I32(3), I32(1)])  # data, to read, and to keep

    def store(self, offset: Any, vector: Vector) -> None:
        self.builder.store(vector.value, self._as_vector(offset, vector.value.type.count), align=4)

    def _as_vector(self, offset: Any, width: int) -> Any:
        return self.builder.bitcast(
            self.moved(offset).value, ir.VectorType(F32, width).as_pointer()
        )


def summed(builder: Any, size: Any, term: Callable[[Any], Vector], width: int = LANES) -> Vector:
    """Emit a loop that adds up `term(0)` to `term(size - 1)`, in that order."""
    total = cgutils.alloca_once_value(builder, ir.VectorType(F32, width)(None))
    with cgutils.for_range(builder, size) as loop:
        builder.store((term(loop.index) + Vector(builder, builder.load(total))).value, total)
    return Vector(builder, builder.load(total))


def branch_on(builder: Any, number: Any, branches: Sequence[Callable[[], None]]) -> None:
    """Emit each of `branches`, of which only the one at `number` will run."""
    after = builder.append_basic_block()
    switch = builder.switch(number, after)
    for case, emit in enumerate(branches):
        block = builder.append_basic_block()
        switch.add_case(number.type(case), block)
        builder.position_at_end(block)
        emit()
        builder.branch(after)
    builder.position_at_end(after)


def pointer_into(_: Any, array: Any, index: Any) -> Any:
    """A pointer to `array[index]`, for the vectorised functions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.gep(data, [arguments[1]])

    return types.CPointer(array.dtype)(array, types.intp), generate


at: Any = intrinsic(pointer_into)


def vectorised(emit: Callable[..., Any]) -> Any:
    """Make `emit`, written on `Pointer`s, callable from compiled code with a tuple of `at`s."""
    returns = types.none if inspect.signature(emit).return_annotation is None else types.float64

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        values = cgutils.unpack_tuple(builder, arguments[0])
        result = emit(*(Pointer(builder, v) if v.type.is_pointer else v for v in values))
        return context.get_dummy_value() if result is None else result

    return intrinsic(lambda _, arguments: (returns(arguments), generate))
