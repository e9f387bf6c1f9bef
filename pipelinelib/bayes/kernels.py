"""The compiled code of formulas.

The arithmetic is written on explicit vectors, with no fused or reordered operation, so a
formula's values do not depend on the CPU, on the batch, or on its place in the batch.
"""

import math
from functools import partial
from typing import Any

from numba import njit
from numpy.typing import NDArray

from pipelinelib import simd
from pipelinelib.formula import arithmetic, operators
from pipelinelib.formula.arithmetic import bound, log1p
from pipelinelib.formula.operators import OPERATORS, Operator
from pipelinelib.simd import LANES, Pointer, Vector, at, branch_on, summed, vectorised

BLOCK = 128  # cells evaluated together; a batch's registers then fit the first-level cache

# An instruction is (code, target, left, right). An operator's code is its place in `OPERATORS`.
TERMINAL, NUMBER, RESULT = range(len(OPERATORS), len(OPERATORS) + 3)

compiled = partial(simd.compiled, uses=[arithmetic, operators])


@vectorised
def operate(code: Any, target: Pointer, left: Pointer, right: Pointer) -> None:
    def emit(operator: Operator) -> None:
        sources = [left, right][: operator.operands]
        for cell in range(0, BLOCK, LANES):
            target.store(cell, operator.compute(*(source.load(cell) for source in sources)))

    branch_on(target.builder, code, [partial(emit, operator) for operator in OPERATORS.values()])


@vectorised
def log_weight(target: Pointer, values: Pointer, gains: Pointer) -> None:
    for cell in range(0, BLOCK, LANES):
        value = values.load(cell)
        gain = gains.load(cell)
        target.store(cell, log1p(value * gain))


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
    if code < TERMINAL:
        operate((code, at(registers, target), at(registers, left), at(registers, right)))
    elif code == TERMINAL:
        copy((at(registers, target), at(terminals, block_start + left)))
    else:
        fill((at(registers, target), at(numbers, left)))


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
