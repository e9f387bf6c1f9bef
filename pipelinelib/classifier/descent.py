"""Dual coordinate descent for a tile of linear SVMs at once (Hsieh et al. 2008).

A token's weights for the tile's classes lie side by side, so one pass over a document serves
them all. Each class sees the document through its own scale, which is folded into the update.
"""

from typing import Any

import numpy as np
from numba.core import cgutils
from numpy.typing import NDArray

from pipelinelib.simd import Pointer, Vector, at, compiled, summed, vectorised

TILE = 16  # classes; their weights for a token fill one cache line
# A document's state has a vector for each of these, with a lane for each class.
SIGN = 0  # 1 inside the class, -1 outside, and 0 for a lane that is not in use
RIDGE = 1  # 1 / (2 * cost)
CURVATURE = 2  # of the dual objective along this document's own dual
DUAL = 3
PROPOSAL = 4  # the dual that would be best
FIELDS = 5
SHRINKING = 0.2  # of the last pass's largest gradient
NEGLIGIBLE = 0.2  # a step is skipped if its gradient is below this share of the tolerance


def row_of(columns: Pointer, entry: Any) -> Any:
    builder = columns.builder
    column = builder.sext(columns.moved(entry).scalar(), cgutils.intp_t)
    return builder.mul(column, cgutils.intp_t(TILE))


@vectorised
def propose(
    state: Pointer,
    weights: Pointer,
    intercept: Pointer,
    columns: Pointer,
    values: Pointer,
    size: Any,
) -> Any:
    """Propose one document's best duals, and return its largest projected gradient.

    That is below 0 if the document lies beyond every class's margin, by at least so much.
    """

    def product(entry: Any) -> Vector:
        return weights.load(row_of(columns, entry), TILE) * values.moved(entry).repeated(TILE)

    sign, ridge, curvature, dual = (
        state.load(field * TILE, TILE) for field in (SIGN, RIDGE, CURVATURE, DUAL)
    )
    margin = summed(state.builder, size, product, TILE) + intercept.load(0, TILE)
    gradient = sign.where("==", 0.0, 1e9, sign * margin - 1.0 + dual * ridge)
    moved = dual - gradient / curvature
    state.store(PROPOSAL * TILE, moved.where(">", 0.0, moved, 0.0))
    downhill = gradient * -1.0
    return dual.where(">", 0.0, gradient.larger(downhill), downhill).folded(Vector.larger)


def emit_step(
    state: Pointer,
    weights: Pointer,
    intercept: Pointer,
    columns: Pointer,
    values: Pointer,
    size: Any,
    squared_scale: Pointer | None = None,
) -> None:
    """Take the proposed duals, and move the weights with them."""
    dual = state.load(PROPOSAL * TILE, TILE)
    change = (dual - state.load(DUAL * TILE, TILE)) * state.load(SIGN * TILE, TILE)
    state.store(DUAL * TILE, dual)
    intercept.store(0, intercept.load(0, TILE) + change)
    with cgutils.for_range(state.builder, size) as loop:
        row = row_of(columns, loop.index)
        move = change * values.moved(loop.index).repeated(TILE)
        if squared_scale:
            move = move * squared_scale.load(row, TILE)
        weights.store(row, weights.load(row, TILE) + move)


step = vectorised(emit_step)


@vectorised
def fetch(place: Pointer) -> None:
    place.prefetch()


@compiled
def descend(
    starts: NDArray,
    columns: NDArray,
    values: NDArray,
    squared_scale: NDArray,
    states: NDArray,
    weights: NDArray,
    intercept: NDArray,
    tolerance: float,
    most_passes: int,
) -> int:
    """Improve `weights` and `intercept` until no gradient is above `tolerance`.

    The first three are a sparse matrix with a row for each document. `squared_scale` has shape
    (tokens, TILE) like `weights`, or no rows for no scale. `states` is (documents,
    FIELDS, TILE). Returns the number of passes.
    """
    order = np.arange(len(states))
    random = np.uint64(1)
    active = len(order)
    last_worst = np.inf
    for number in range(most_passes):
        for position in range(active - 1, 0, -1):
            random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = np.int64((random >> np.uint64(32)) * np.uint64(position + 1) >> np.uint64(32))
            order[position], order[other] = order[other], order[position]
        was_whole = active == len(order)
        worst = 0.0
        position = 0
        while position < active:
            # In random order, every document would otherwise begin with a wait for memory.
            coming = order[min(position + 2, active - 1)]
            for field in range(FIELDS):
                fetch((at(states, (coming * FIELDS + field) * TILE),))
            for entry in range(starts[coming], starts[coming + 1], TILE):
                fetch((at(columns, entry),))
                fetch((at(values, entry),))
            document = order[position]
            start = starts[document]
            operands = (
                at(states, document * FIELDS * TILE),
                at(weights, 0),
                at(intercept, 0),
                at(columns, start),
                at(values, start),
                np.int64(starts[document + 1] - start),
            )
            gradient = propose(operands)
            if gradient < -SHRINKING * last_worst:  # too far out to come back soon
                active -= 1
                order[position], order[active] = order[active], document
                continue
            if gradient > NEGLIGIBLE * tolerance:
                if len(squared_scale):
                    step((*operands, at(squared_scale, 0)))
                else:
                    step(operands)
            worst = max(worst, gradient)
            position += 1
        if worst <= tolerance:
            if was_whole:
                return number + 1
            active = len(order)
        last_worst = worst
    return most_passes
