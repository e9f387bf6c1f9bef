"""Linear SVMs, one for each class against the rest, fitted a tile of classes at a time.

Each minimises liblinear's objective: half the squared length of its weights and intercept, plus
each document's cost times its squared hinge loss.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.descent import CURVATURE, FIELDS, RIDGE, SIGN, TILE, descend
from pipelinelib.classifier.scorers import MOST_DENSE_WEIGHTS
from pipelinelib.classifier.weighting import with_data
from pipelinelib.simd import aligned_zeros
from pipelinelib.threads import in_threads

SMALLEST_WEIGHT = 0.01  # that is kept, where there are too many to keep them all
SHORTEST_SQUARED_ROW = 1e-6  # a shorter one counts as empty

# Writes the squared scale of every token for the given classes into an array (tokens, classes).
ClassScale = Callable[[NDArray, NDArray], None]


class Objective(NamedTuple):
    cost: float
    balanced: bool = True  # a small class's own documents then cost more, as in `LinearSVC`
    tolerance: float = 0.2  # of the largest projected gradient
    most_passes: int = 8  # more fit the training documents better, but not new ones
    each_alone: bool = False  # a class is balanced against the rest, not among all the classes
    unit_rows: bool = False  # each class's margin is divided by the length of its scaled row


def fit_margins(
    rows: sparse.csr_array,
    mass: sparse.csr_array,
    importance: NDArray,
    objective: Objective,
    class_scale: ClassScale | None = None,
    threads: int = 1,
    centre: NDArray | None = None,
) -> tuple[Any, NDArray]:
    """Weights for `rows`, shape (tokens, classes), and intercepts.

    `mass` and `importance` are as in `Lesson`. With `class_scale`, each class's SVM sees the rows
    times its own scale, which is first multiplied so that their mean squared length is 1.
    `centre`, in the shape of the weights, is what they are shrunk towards in place of 0.
    """
    tokens = rows.shape[1]
    classes = mass.shape[1]
    matrix = (
        rows.indptr.astype(np.int64),
        rows.indices.astype(np.int32, copy=False),
        rows.data.astype(np.float32, copy=False),
    )
    squares = with_data(rows, matrix[2] ** 2)
    squared_lengths = squares @ np.ones((tokens, 1), np.float32)
    mean_squares = np.full(rows.shape[0], 1 / max(rows.shape[0], 1), np.float32) @ squares
    is_dense = tokens * classes <= MOST_DENSE_WEIGHTS
    all_weights = np.empty((tokens, classes if is_dense else 0), np.float32)
    intercepts = np.empty(classes, np.float32)

    def fit_tile(first: int) -> Any:
        own = slice(first, min(first + TILE, classes))
        width = own.stop - first
        states = first_states(mass, importance, own, objective)
        squared_scale = aligned_zeros(tokens if class_scale else 0, TILE)
        if class_scale:
            class_scale(np.arange(first, first + TILE).clip(max=classes - 1), squared_scale)
            mean_length = np.einsum("t,tc->c", mean_squares, squared_scale)
            squared_scale /= np.where(mean_length > 0, mean_length, 1)
        own_lengths = squares @ squared_scale if class_scale else squared_lengths
        states[:, CURVATURE] += own_lengths
        if objective.unit_rows:  # a row is only ever used times its sign, which can thus carry this
            shrink = 1 / np.where(own_lengths > SHORTEST_SQUARED_ROW, own_lengths, 1)
            states[:, SIGN] *= np.sqrt(shrink)
            states[:, CURVATURE] = states[:, RIDGE] + (own_lengths + 1) * shrink
        weights = aligned_zeros(tokens, TILE)
        if centre is not None:
            weights[:, :width] = centre[:, own]
        intercept = aligned_zeros(TILE)
        limits = objective.tolerance, objective.most_passes
        descend(*matrix, squared_scale, states, weights, intercept, *limits)
        has_documents = states[:, SIGN, :width].any(axis=0)
        intercepts[own] = np.where(has_documents, intercept[:width], -1)
        if not is_dense:
            return large_weights(weights, width)
        all_weights[:, own] = weights[:, :width]
        return None

    tiles = in_threads(fit_tile, range(0, classes, TILE), threads)
    return all_weights if is_dense else sparse.hstack(tiles, format="csc").tocsr(), intercepts


def first_states(
    mass: sparse.csr_array, importance: NDArray, own: slice, objective: Objective
) -> NDArray:
    """As `descend` takes them, but for the rows' lengths. A class without documents is left out."""
    documents, classes = mass.shape
    importance = importance.astype(np.float32)[:, None]
    inside = mass[:, own].toarray()
    sizes = inside.sum(axis=0)
    cost = objective.cost * importance
    if objective.balanced:
        share = importance.sum() / (2 if objective.each_alone else classes)
        others = importance.sum() - sizes
        outside = share / np.where(others > 0, others, 1) if objective.each_alone else 1
        cost = cost * np.where(inside > 0, share / np.where(sizes > 0, sizes, 1), outside)
    states = aligned_zeros(documents, FIELDS, TILE)
    states[:, SIGN, : len(sizes)] = np.where(inside > 0, 1, -1) * (sizes > 0)
    states[:, RIDGE, : len(sizes)] = 1 / (2 * cost)
    states[:, CURVATURE] = states[:, RIDGE] + 1  # the intercept is a token that every row has
    return states


def large_weights(weights: NDArray, width: int) -> sparse.csc_array:
    cells = np.flatnonzero(np.abs(weights) > SMALLEST_WEIGHT)
    tokens, lanes = (numbers.astype(np.int32) for numbers in np.divmod(cells, TILE))
    return sparse.csc_array((weights.ravel()[cells], (tokens, lanes)), (len(weights), width))
