"""Tree-augmented naive Bayes on the presence of selected terms."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.special import rel_entr

from pipelinelib.credibility.features import feature_metrics
from pipelinelib.estimators.base import ProbabilisticClassifier


class TreeAugmentedNB(ProbabilisticClassifier):
    """Each term depends on the class and on one other term, chosen by Chow and Liu's rule."""

    def __init__(self, terms: int = 500, alpha: float = 0.1) -> None:
        self.terms = terms
        self.alpha = alpha

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        merit = feature_metrics(X, y, 0, ["Entropy"])["Entropy"]
        self.selected_ = np.argsort(-merit, kind="stable")[: self.terms]
        present, terms = X[:, self.selected_].sign(), np.arange(len(self.selected_))
        information = sum(map(weighted_mutual_information, pair_counts(present, y)))
        # Every edge must be positive, or the spanning tree would take it for missing.
        tree = minimum_spanning_tree(np.triu(np.max(information) + 1 - information, 1))
        self.parent_ = np.maximum(breadth_first_order(tree, 0, directed=False)[1], 0)

        # (class, parent's value, term's value, term). The root, term 0, ignores its "parent".
        counts = np.array([pairs[:, :, self.parent_, terms] for pairs in pair_counts(present, y)])
        counts[..., 0] = counts[..., 0].sum(axis=1, keepdims=True)
        counts += self.alpha
        self.log_tables_ = np.log(counts / counts.sum(axis=2, keepdims=True))
        self.class_log_prior_ = np.log(np.bincount(y) / len(y))
        return self

    def class_scores(self, X: Any, links: Any = None) -> NDArray:
        term = self._new_data(X)[:, self.selected_].sign()
        parent, table = term[:, self.parent_], self.log_tables_
        neither = table[:, 0, 0]
        return (
            self.class_log_prior_
            + neither.sum(axis=1)
            + term @ (table[:, 0, 1] - neither).T
            + parent @ (table[:, 1, 0] - neither).T
            + (term * parent) @ (table[:, 1, 1] - table[:, 1, 0] - table[:, 0, 1] + neither).T
        )


def pair_counts(present: sparse.csr_array, y: NDArray) -> Iterator[NDArray]:
    """For each class, documents by (first term's value, second's value, first term, second)."""
    for label in range(y.max() + 1):
        rows = present[y == label]
        both = (rows.T @ rows).toarray()
        first, second = both.diagonal()[:, None] - both, both.diagonal() - both
        yield np.array([[rows.shape[0] - both - first - second, second], [first, both]])


def weighted_mutual_information(pairs: NDArray) -> NDArray:
    independent = pairs.sum(axis=1, keepdims=True) * pairs.sum(axis=0) / pairs.sum(axis=(0, 1))
    return rel_entr(pairs, independent).sum(axis=(0, 1))
