"""How good predicted sets of labels are. Both sides are in the form of a `y`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.label_sets import Targets, as_matrix, is_multi_label
from pipelinelib.stats.measures import macro_f1, ratio


class Agreement(NamedTuple):
    """The mean of `share`, weighted by `size`, is the micro-F1. For one label that is accuracy."""

    share: NDArray  # each document's own F1
    size: NDArray

    @classmethod
    def of(cls, truth: Targets, predicted: Targets) -> "Agreement":
        if not is_multi_label(truth):
            return cls(truth == predicted, np.ones(len(truth)))
        size = (truth.sum(axis=1) + predicted.sum(axis=1)) / 2
        hits = truth.multiply(predicted).sum(axis=1)
        return cls(np.where(size > 0, ratio(hits, size), 1), size)

    def micro_f1(self, weights: NDArray | float = 1) -> float:
        """It is 1 if there was no label to give, and none was given."""
        weights = weights * self.size
        return float(np.average(self.share, weights=weights)) if weights.any() else 1.0


def class_counts(
    truth: sparse.csr_array, predicted: sparse.csr_array
) -> tuple[NDArray, NDArray, NDArray]:
    """For each class, the documents that have it, that were given it, and both."""
    return truth.sum(axis=0), predicted.sum(axis=0), truth.multiply(predicted).sum(axis=0)


def both_f1s(truth: Targets, predicted: Targets) -> tuple[float, float]:
    """Micro- and macro-F1. The latter is over the classes that either side has."""
    micro = Agreement.of(truth, predicted).micro_f1()
    if not is_multi_label(truth):
        return micro, float(macro_f1(truth, predicted[None])[0])
    support, given, hits = class_counts(truth, predicted)
    seen = support + given
    return micro, float(np.mean(2 * hits[seen > 0] / seen[seen > 0])) if seen.any() else 1.0


def kappa(truth: Targets, predicted: Targets) -> float:
    """Cohen's: how much of the way from chance to 1 the micro-F1 goes."""
    classes = as_matrix(truth).shape[1]
    support, given, hits = class_counts(as_matrix(truth), as_matrix(predicted, classes))
    half = (support.sum() + given.sum()) / 2
    by_chance = support @ given / truth.shape[0]
    return float(ratio(hits.sum() - by_chance, half - by_chance))
