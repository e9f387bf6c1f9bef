"""The compiled code of formulas. It stays in one file because numba's cache watches only that.

The arithmetic is written on explicit vectors, with no fused or reordered operation, so a
formula's values do not depend on the CPU, on the batch, or on its place in the batch.
"""

import math
from collections.abc import Callable
from typing import Any

from numba import njit
from numpy.typing import NDArray

from pipelinelib.simd import F32, I32, LANES, Pointer, Vector, at, compiled, summed, vectorised

BLOCK = 128  # cells evaluated together; a batch's registers then fit the first-level cache

# An instruction is (code, target, left, right). The operators are in the order of `OPERATORS`.
ADD, MULTIPLY, DIVIDE, POWER, TERMINAL, NUMBER, RESULT = range(7)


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


@vectorised
def fill(target: Pointer, number: Pointer) -> None:
    for cell in range(0, BLOCK, LANES):
        target.store(cell, bound(number.repeated()))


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
    return total.folded(Vector.__add__)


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

    def term(entry: Any) -> Vector:
        row = row_of.moved(terms.moved(entry).scalar()).scalar()
        return weights.load(row) * counts.moved(entry).repeated()

    out.store(0, summed(out.builder, size, term))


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
