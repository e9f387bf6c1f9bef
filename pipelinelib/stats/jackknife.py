"""Each test document's part in an F1, so that two methods can be compared over documents.

A pseudo-value is the score plus n - 1 times what leaving that document out takes from it (Tukey).
For accuracy, that is 1 for a right answer and 0 for a wrong one.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.stats.label_sets import both_f1s
from pipelinelib.stats.measures import ratio


def pseudo_values(truth: sparse.csr_array, predicted: sparse.csr_array) -> list[NDArray]:
    """Of micro- and of macro-F1. Both arguments are (documents, classes), and true at a label."""
    # For each document and class: 2 for a hit, 1 for a mistake of either kind.
    mentions = (truth.astype(int) + predicted.astype(int)).tocoo()
    size = mentions.data
    hit = np.where(size == 2, 2, 0)
    documents, classes = truth.shape

    def by_document(values: NDArray) -> NDArray:
        return np.bincount(mentions.row, values, documents)

    micro = ratio(hit.sum() - by_document(hit), size.sum() - by_document(size))

    hits = np.bincount(mentions.col, hit, classes)
    sizes = np.bincount(mentions.col, size, classes)
    f1 = ratio(hits, sizes)
    remaining = sizes[mentions.col] - size
    change = ratio(hits[mentions.col] - hit, remaining) - f1[mentions.col]
    classes_left = np.count_nonzero(sizes) - by_document(remaining == 0)
    macro = ratio(f1.sum() + by_document(change), classes_left)

    return [
        score + (documents - 1) * (without.mean() - without)
        for score, without in zip(both_f1s(truth, predicted), (micro, macro), strict=True)
    ]
