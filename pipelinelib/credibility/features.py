"""Volovici et al.'s feature metrics, on whether a term is in a document.

Each is a further terminal of the term alone, divided by its largest value.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.credibility.counts import class_cells
from pipelinelib.credibility.names import FEATURE_TERMINALS
from pipelinelib.credibility.table import bounded
from pipelinelib.stats.measures import ratio

SAMPLE_SIZE = 500
NEIGHBOURS = 5
BLOCK_DISTANCES = 1 << 22


class Training:
    def __init__(self, X: sparse.csr_array, y: NDArray, weights: NDArray, seed: int) -> None:
        self.presence = sparse.csr_array((np.ones(X.nnz), X.indices, X.indptr), X.shape)
        self.y, self.weights, self.seed = y, weights, seed

    def impurity_decrease(self, part: Callable[[NDArray], NDArray], whole: Callable) -> NDArray:
        """I(all) less the size-weighted I of the documents with and without the term (Eq. 4).

        n * I of a set of n documents is `whole(n, sum of part(documents of a class))`.
        """
        cells, Nc = class_cells(self.presence, self.y, self.weights)
        term = np.repeat(np.arange(cells.shape[0]), np.diff(cells.indptr))
        D, size, N, everything = cells.data.imag, Nc[cells.indices], Nc.sum(), part(Nc).sum()
        Dt, inside, leaving = (
            np.bincount(term, values, cells.shape[0])
            for values in (D, part(D), part(size) - part(size - D))
        )
        gain = (whole(N, everything) - whole(Dt, inside) - whole(N - Dt, everything - leaving)) / N
        return np.where(gain > 1e-12, gain, 0)  # what is left below that is rounding

    @cached_property
    def pairs(self) -> tuple[sparse.csr_array, NDArray, NDArray]:
        """Sampled documents, each with its nearest of its own class and of the others.

        Gives where each pair differs (Eq. 8), whether its classes do, and its weight.
        """
        X, n = self.presence, len(self.y)
        sample = np.sort(np.random.default_rng(self.seed).permutation(n)[:SAMPLE_SIZE])
        lengths, by_term, found = np.diff(X.indptr), X.T.tocsr(), []
        for block in np.array_split(sample, -(-len(sample) * n // BLOCK_DISTANCES)):
            distances = lengths[block, None] + lengths - 2 * (X[block] @ by_term).toarray()
            for document, distance in zip(block, distances, strict=True):
                order = np.argsort(distance, kind="stable")
                order = order[order != document]
                same = self.y[order] == self.y[document]
                nearest = (*order[same][:NEIGHBOURS], *order[~same][:NEIGHBOURS])
                found += [(document, other) for other in nearest]
        first, second = np.array(found, dtype=int).reshape(-1, 2).T
        return abs(X[first] - X[second]), self.y[first] != self.y[second], self.weights[first]


def x_log_x(x: NDArray) -> NDArray:
    return x * np.log2(np.where(x > 0, x, 1))


def entropy(training: Training) -> NDArray:
    """Eq. 5."""
    return training.impurity_decrease(x_log_x, lambda n, parts: x_log_x(n) - parts)


def gini_purity(training: Training) -> NDArray:
    """Eq. 6."""
    return training.impurity_decrease(np.square, lambda n, parts: -ratio(parts, n))


def relief(training: Training) -> NDArray:
    """Eq. 10; a negative total becomes 0."""
    differences, across, weights = training.pairs
    return np.maximum(np.where(across, weights, -weights) @ differences, 0)


def contextual_merit(training: Training) -> NDArray:
    """Eq. 11."""
    differences, across, weights = training.pairs
    return ratio(across * weights, differences.sum(axis=1)) @ differences


FEATURE_METRICS = dict(
    zip(FEATURE_TERMINALS, (entropy, gini_purity, relief, contextual_merit), strict=True)
)


def feature_metrics(
    X: sparse.csr_array,
    y: NDArray,
    seed: int,
    names: Iterable[str] = FEATURE_METRICS,
    weights: NDArray | None = None,
) -> dict[str, NDArray]:
    """One value per column of `X` for each feature metric among `names`."""
    wanted = [name for name in names if name in FEATURE_METRICS]
    if not wanted:
        return {}
    training = Training(X, y, np.ones(len(y)) if weights is None else weights, seed)
    raw = {name: FEATURE_METRICS[name](training) for name in wanted}
    return {name: bounded(ratio(values, values.max())) for name, values in raw.items()}
