"""All compiled code. It stays in one file because numba's cache watches only that file.

The arithmetic is written on explicit vectors, with no fused or reordered operation, so a
formula's values do not depend on the CPU, on the batch, or on its place in the batch.
"""

import inspect
import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

LANES = 32  # floats in a vector, and formulas in a tile
BLOCK = 128  # cells evaluated together; a batch's registers then fit the first-level cache

# An instruction is (code, target, left, right). The operators are in the order of `OPERATORS`.
ADD, MULTIPLY, DIVIDE, POWER, TERMINAL, NUMBER, RESULT = range(7)

F32, F64, I32 = ir.FloatType(), ir.DoubleType(), ir.IntType(32)
compiled = njit(cache=True, nogil=True, error_model="numpy")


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

    def shuffle(self, other: "Vector", picks: Any) -> "Vector":
        mask = ir.VectorType(I32, len(picks))(list(picks))
        return self.emit("shuffle_vector", self.value, other.value, mask)

    def where(self, comparison: str, limit: float, then: Any, otherwise: Any) -> "Vector":
        test = self.builder.fcmp_ordered(comparison, self.value, self.operand(limit))
        return self.emit("select", test, self.operand(then), self.operand(otherwise))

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

    def store(self, offset: int, vector: Vector) -> None:
        self.builder.store(vector.value, self._as_vector(offset, vector.value.type.count), align=4)

    def _as_vector(self, offset: Any, width: int) -> Any:
        return self.builder.bitcast(
            self.moved(offset).value, ir.VectorType(F32, width).as_pointer()
        )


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


# `CEILING` and `FLOOR` of formula.tree, restated here for the cache to see.
def capped(x: Vector) -> Vector:
    return x.where("<", 1e9, x, 1e9)


def bound(x: Vector) -> Vector:
    x = capped(x)
    return x.where("<", 1e-18, 0.0, x)


def polynomial(x: Vector, coefficients: list[float]) -> Vector:
    total = x * coefficients[-1]
    for coefficient in coefficients[-2:0:-1]:
        total = (total + coefficient) * x
    return total + coefficients[0]


def split_exponent(x: Vector) -> tuple[Vector, Vector]:
    """e and m with x = m * 2**e, and m between the square roots of 1/2 and 2."""
    bits = x.convert("bitcast", I32)
    exponent = bits.apply("sub", 0x3F3504F3).apply("ashr", 23)
    mantissa = bits.apply("sub", exponent.apply("shl", 23))
    return exponent.convert("sitofp", F32), mantissa.convert("bitcast", F32)


def logarithm(exponent: Vector, excess: Vector) -> Vector:
    """ln((1 + excess) * 2**exponent), by the series of 2 artanh."""
    s = excess / (excess + 2.0)
    return s * polynomial(s * s, [2 / k for k in (1, 3, 5, 7, 9)]) + exponent * math.log(2)


def log1p(x: Vector) -> Vector:
    exponent, mantissa = split_exponent(x + 1.0)
    return logarithm(exponent, exponent.where("==", 0.0, x, mantissa - 1.0))


def exp(x: Vector) -> Vector:
    """Clamped to just outside the range that `bound` keeps."""
    x = x.where("<", 21.0, x, 21.0)
    x = x.where(">", -42.0, x, -42.0)
    rounder = 1.5 * 2**23  # adding it leaves the nearest integer in the low bits
    shifted = x * (1 / math.log(2)) + rounder
    rest = x - (shifted - rounder) * math.log(2)
    series = polynomial(rest, [1 / math.factorial(k) for k in range(7)])
    doublings = shifted.convert("bitcast", I32).apply("shl", 23)
    return series.convert("bitcast", I32).apply("add", doublings).convert("bitcast", F32)


def raised(base: Vector, power: Vector) -> Vector:
    exponent, mantissa = split_exponent(base)
    # So low a logarithm of 0 makes 0 ** 0 one, and 0 to the smallest positive power zero.
    return exp(base.where(">", 0.0, logarithm(exponent, mantissa - 1.0), -1e21) * power)


def cellwise(operation: Callable[[Vector, Vector], Vector]) -> Any:
    def emit(target: Pointer, left: Pointer, right: Pointer) -> None:
        for cell in range(0, BLOCK, LANES):
            target.store(cell, operation(left.load(cell), right.load(cell)))

    return vectorised(emit)


add = cellwise(lambda a, b: capped(a + b))
multiply = cellwise(lambda a, b: bound(a * b))
divide = cellwise(lambda a, b: b.where(">", 0.0, bound(a / b), 0.0))
power = cellwise(lambda a, b: bound(raised(a, b)))
log_weight = cellwise(lambda value, gain: log1p(value * gain))


def repeated(place: Pointer) -> Vector:
    one = place.load(width=1)
    return one.shuffle(one, [0] * LANES)


@vectorised
def fill(target: Pointer, number: Pointer) -> None:
    for cell in range(0, BLOCK, LANES):
        target.store(cell, bound(repeated(number)))


@vectorised
def copy(target: Pointer, source: Pointer) -> None:
    for cell in range(0, BLOCK, LANES):
        target.store(cell, source.load(cell))


@vectorised
def dot(left: Pointer, right: Pointer) -> Any:
    """One block's sum of products, widened to float64 before its lanes are added."""
    total = left.load() * right.load()
    for cell in range(LANES, BLOCK, LANES):
        total = total + left.load(cell) * right.load(cell)
    total = total.convert("fpext", F64)
    while half := total.value.type.count // 2:
        total = total.shuffle(total, range(half)) + total.shuffle(total, range(half, 2 * half))
    return left.builder.extract_element(total.value, I32(0))


@vectorised
def transpose(by_cell: Pointer, by_formula: Pointer) -> None:
    """Turn 8 formulas by 8 cells, in shuffles that are single instructions on x86."""
    rows = [by_formula.load(row * BLOCK, 8) for row in range(8)]
    for distance, low, to_high in (
        (1, (0, 8, 1, 9, 4, 12, 5, 13), 2),
        (2, (0, 1, 8, 9, 4, 5, 12, 13), 2),
        (4, (0, 1, 2, 3, 8, 9, 10, 11), 4),
    ):
        high = [pick + to_high for pick in low]
        rows = [
            rows[row & ~distance].shuffle(rows[row | distance], high if row & distance else low)
            for row in range(8)
        ]
    for cell, row in zip((0, 2, 1, 3, 4, 6, 5, 7), rows, strict=True):
        by_cell.store(cell * LANES, row)


@vectorised
def sum_document(
    out: Pointer, weights: Pointer, row_of: Pointer, terms: Pointer, counts: Pointer, size: Any
) -> None:
    """The sum of count * log weight over one document, for a tile of formulas at once."""
    builder = out.builder
    total = cgutils.alloca_once_value(builder, ir.VectorType(F32, LANES)(None))
    with cgutils.for_range(builder, size) as loop:
        row = row_of.moved(terms.moved(loop.index).scalar()).scalar()
        step = weights.load(row) * repeated(counts.moved(loop.index))
        builder.store((step + Vector(builder, builder.load(total))).value, total)
    out.store(0, Vector(builder, builder.load(total)))


@njit(inline="always")
def execute(
    code: int,
    target: int,
    left: int,
    right: int,
    registers: NDArray,
    numbers: NDArray,
    terminals: NDArray,
    block_start: int,
) -> None:
    operands = (at(registers, target), at(registers, left), at(registers, right))
    if code == ADD:
        add(operands)
    elif code == MULTIPLY:
        multiply(operands)
    elif code == DIVIDE:
        divide(operands)
    elif code == POWER:
        power(operands)
    elif code == TERMINAL:
        copy((operands[0], at(terminals, block_start + left)))
    else:
        fill((operands[0], at(numbers, left)))


@compiled
def evaluate(
    program: NDArray, numbers: NDArray, registers: NDArray, terminals: NDArray, values: NDArray
) -> None:
    """One formula's value in each cell, into `values`. `terminals` is (blocks, names, BLOCK)."""
    for block in range(len(terminals)):
        block_start = block * terminals.shape[1] * BLOCK
        for step in range(len(program)):
            code, target = program[step, 0], program[step, 1]
            left, right = program[step, 2], program[step, 3]
            if code == RESULT:
                copy((at(values, block * BLOCK), at(registers, left)))
            else:
                execute(code, target, left, right, registers, numbers, terminals, block_start)


@compiled
def weigh_class(
    program: NDArray,
    numbers: NDArray,
    registers: NDArray,
    terminals: NDArray,
    gain: NDArray,
    mass: NDArray,
    staging: NDArray,
    needed: int,
    weights: NDArray,
    totals: NDArray,
) -> None:
    """Turn a batch of formulas into one class's log weights and totals.

    `gain` is each cell's F * scale, and `mass` is that for all the terms of its profile.
    Only the first `needed` cells get a row in `weights`, (tiles, 1 + cells, LANES): the rest
    are in no test document. Row 0 stays zero, for terms that the class lacks.
    """
    last_formula = program[len(program) - 1, 1]
    for block in range(len(terminals)):
        cell, block_start = block * BLOCK, block * terminals.shape[1] * BLOCK
        for step in range(len(program)):
            code, target = program[step, 0], program[step, 1]
            left, right = program[step, 2], program[step, 3]
            if code != RESULT:
                execute(code, target, left, right, registers, numbers, terminals, block_start)
                continue
            totals[target] += dot((at(registers, left), at(mass, cell)))
            if cell >= needed:
                continue
            lane = target % LANES
            log_weight((at(staging, lane * BLOCK), at(registers, left), at(gain, cell)))
            if lane == LANES - 1 or target == last_formula:
                row = target // LANES * weights.shape[1] + 1 + cell
                for offset in range(0, BLOCK, 8):
                    for first in range(0, lane + 1, 8):
                        by_cell = at(weights, (row + offset) * LANES + first)
                        transpose((by_cell, at(staging, first * BLOCK + offset)))


@compiled
def classify(
    program: NDArray,
    numbers: NDArray,
    registers: NDArray,
    cells: Any,
    documents: Any,
    scratch: Any,
    predicted: NDArray,
    joint: NDArray,
) -> None:
    """Fill `predicted`, (tiles, documents, LANES), with each formula's best class.

    Classes are taken one at a time, so nothing is held for terms by classes. `joint`,
    (formulas, documents, classes), gets the scores too unless it is empty.
    """
    terminals, gain, mass, cell_term, class_starts, class_needed, log_prior, vocabulary = cells
    starts, terms, counts, lengths = documents
    staging, weights, totals, row_of, sums, scores, best = scratch
    for label in range(len(log_prior)):
        first, stop = class_starts[label], class_starts[label + 1]
        needed = class_needed[label]
        for formula in range(len(totals)):
            totals[formula] = vocabulary
        blocks = terminals[first // BLOCK : stop // BLOCK]
        weigh_class(
            program, numbers, registers, blocks, gain[first:], mass[first:],
            staging, needed, weights, totals,
        )  # fmt: skip
        for formula in range(len(totals)):
            totals[formula] = math.log(totals[formula])
        for cell in range(needed):
            row_of[cell_term[first + cell]] = (1 + cell) * LANES
        prior = log_prior[label]
        for tile in range(len(weights)):
            tile_weights = at(weights, tile * weights.shape[1] * LANES)
            log_totals = at(totals, tile * LANES)
            for document in range(len(lengths)):
                start, length = starts[document], lengths[document]
                size = starts[document + 1] - start
                row = (at(row_of, 0), at(terms, start), at(counts, start), size)
                sum_document((at(sums, 0), tile_weights, *row))
                place = (tile * len(lengths) + document) * LANES
                leading, leader = at(best, place), at(predicted, place)
                for lane in range(LANES):
                    score = sums[lane] - length * log_totals[lane] + prior
                    leader[lane] = label if score > leading[lane] else leader[lane]
                    leading[lane] = score if score > leading[lane] else leading[lane]
                    scores[lane] = score
                for lane in range(min(LANES, len(joint) - tile * LANES)):
                    joint[tile * LANES + lane, document, label] = scores[lane]
        for cell in range(needed):
            row_of[cell_term[first + cell]] = 0
