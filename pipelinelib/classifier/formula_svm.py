"""An SVM for each class, which sees every term through a formula's value for that class."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.bayes.program import Cells
from pipelinelib.classifier.solver import SHORTEST_SQUARED_ROW, Objective, fit_margins
from pipelinelib.classifier.term_scales import Contrast, purity
from pipelinelib.classifier.voters import BAYES_SMOOTHING
from pipelinelib.classifier.weighting import dense, holders, idf, sublinear, unit_rows, with_data
from pipelinelib.corpus.label_sets import as_matrix
from pipelinelib.credibility.counts import count
from pipelinelib.credibility.features import feature_metrics
from pipelinelib.credibility.names import PAPER_TERMINALS
from pipelinelib.credibility.own_metrics import OwnMetrics, own_terminals
from pipelinelib.credibility.table import MetricTable, bounded
from pipelinelib.credibility.terminals import table_of_counts
from pipelinelib.errors import InputError
from pipelinelib.formula.tree import Tree
from pipelinelib.stats.measures import ratio

PASSES = 20
MOST_CELLS = 20_000_000  # terms x classes


class Tuning(NamedTuple):
    """What the SVM has to choose besides its formula."""

    cost: float
    lean: float  # its weights are shrunk towards this share of naive Bayes', rather than to 0


def class_holders(X: sparse.csr_array, y: NDArray) -> sparse.csr_array:
    """Shape (classes, terms): how many of each class's documents have each term."""
    return as_matrix(y).T.tocsr() @ with_data(X, np.ones(X.nnz, np.float32))


def bayes_weights(inside: sparse.csr_array) -> NDArray:
    """Shape (terms, classes). Each class is smoothed towards the whole collection."""
    by_term = inside.T.toarray("C")
    lift = ratio(by_term, by_term.sum(axis=0)) / (by_term.sum(axis=1) / by_term.sum())[:, None]
    weights = np.log1p(lift / BAYES_SMOOTHING, dtype=np.float32)
    return weights - weights.mean(axis=1, keepdims=True)


@dataclass(frozen=True)
class TerminalSource:
    """What the terminals depend on, other than the training documents."""

    definitions: str
    own: OwnMetrics = field(default_factory=dict)
    seed: int = 0

    def table(self, X: sparse.csr_array, y: NDArray, names: Sequence[str]) -> MetricTable:
        """With a cell for every class, since a term's absence from one is evidence too."""
        classes, y = np.unique(y, return_inverse=True)
        if X.shape[1] * len(classes) > MOST_CELLS:
            raise InputError(
                f"A search for the SVM holds every term for every class, and {X.shape[1]:,} terms "
                f"in {len(classes):,} classes are over its limit of {MOST_CELLS:,} pairs."
            )
        counts = count(X, y).with_absent_cells()
        paper = [name for name in names if name in PAPER_TERMINALS]
        table = table_of_counts(counts, classes, self.definitions, paper)
        own = own_terminals({name: self.own[name] for name in names if name in self.own}, counts)

        inside = class_holders(X, y)
        contrast = np.empty((X.shape[1], len(classes)), np.float32)
        Contrast(inside, inside.sum(axis=0)).fill(np.arange(len(classes)), 1, contrast)
        examples = np.unique(table.profile_of_term, return_index=True)[1]
        of_cells = {"Contrast": bounded(contrast[examples].ravel())}
        of_terms = {"IDF": bounded(idf(X)[examples]), "Purity": bounded(purity(inside)[examples])}
        table = replace(
            table,
            of_cells=table.of_cells | own | of_cells,
            of_profiles=table.of_profiles | of_terms,
        )
        return table.with_term_values(feature_metrics(X, y, self.seed, names))


class FormulaSVM:
    """One training set, ready to be fitted with many formulas, and its test documents.

    Each class sees 1 + ln(count) times the formula, at length 1. So `IDF` is the plain SVM.
    """

    def __init__(
        self,
        X: sparse.csr_array,
        y: NDArray,
        X_test: sparse.csr_array,
        source: TerminalSource,
        names: Sequence[str],
    ) -> None:
        # With the common terms side by side, their weights stay in the cache.
        documents = holders(X)
        vocabulary = np.argsort(-documents, kind="stable")[: np.count_nonzero(documents)]
        X = X[:, vocabulary].sorted_indices()
        table = source.table(X, y, names)
        self.classes = table.classes
        self.cells = Cells.of_table(table)
        self.profile_of_term = table.profile_of_term
        y = np.searchsorted(self.classes, y)
        self.members = as_matrix(y).astype(np.float32)
        self.bayes = bayes_weights(class_holders(X, y))
        scale = idf(X).astype(np.float32)

        def rows_of(counts: sparse.csr_array) -> sparse.csr_array:
            rows = unit_rows(sublinear(counts), scale)
            return with_data(rows, rows.data / scale[rows.indices])

        self.rows = rows_of(X)
        self.test_rows = rows_of(X_test[:, vocabulary].sorted_indices())
        self.mean_squares = self.rows.power(2).mean(axis=0)
        self.test_squares = self.test_rows.power(2)

    def margins(self, tree: Tree, tuning: Tuning, passes: int = PASSES) -> NDArray:
        """Of the test documents, with a column for each of `classes`."""
        of_profiles = np.square(self.cells.values(tree)).reshape(-1, len(self.classes))
        squares = of_profiles.take(self.profile_of_term, axis=0)
        mean_length = np.einsum("t,tc->c", self.mean_squares, squares)
        squares /= np.where(mean_length > 0, mean_length, 1)

        def class_scale(classes: NDArray, squared: NDArray) -> None:
            squares.take(classes, axis=1, out=squared, mode="clip")

        importance = np.ones(self.rows.shape[0])
        objective = Objective(tuning.cost, most_passes=passes, unit_rows=True)
        centre = np.sqrt(squares) * self.bayes * np.float32(tuning.lean) if tuning.lean else None
        weights, intercepts = fit_margins(
            self.rows, self.members, importance, objective, class_scale, centre=centre
        )
        lengths = self.test_squares @ squares
        lengths = np.sqrt(np.where(lengths > SHORTEST_SQUARED_ROW, lengths, 1))
        return (dense(self.test_rows @ weights) + intercepts) / lengths
