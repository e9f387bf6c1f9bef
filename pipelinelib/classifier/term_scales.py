"""Two measures of how well a token tells the classes apart, by which an SVM's tokens are scaled.

`inside`, shape (classes, tokens), is the number of each class's documents that have each token.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.weighting import for_entries, with_data

PSEUDO_DOCUMENTS = 0.3


class Contrast:
    """How far a token's rate in a class differs from its rate elsewhere: |ln| of their ratio."""

    def __init__(self, inside: sparse.csr_array, totals: NDArray) -> None:
        """`totals` is the number of documents that have each token."""
        self.inside = inside
        self.totals = totals
        sizes = inside.sum(axis=1)
        smoothing = PSEUDO_DOCUMENTS * max(int(np.count_nonzero(totals)), 1)
        self.size_ratio = (np.maximum(totals.sum() - sizes, 0) + smoothing) / (sizes + smoothing)
        self.distinct_totals, self.which_total = np.unique(totals, return_inverse=True)

    def fill(self, classes: NDArray, power: float, out: NDArray) -> None:
        """Write it, to this power, into `out`, which has shape (tokens, len(classes))."""

        def of(here: Any, total: NDArray, labels: NDArray) -> NDArray:
            odds = (here + PSEUDO_DOCUMENTS) / (np.maximum(total - here, 0) + PSEUDO_DOCUMENTS)
            return np.abs(np.log(odds * self.size_ratio[labels])) ** power

        # Most tokens are absent from most classes, and then only their totals tell them apart.
        absent = of(0, self.distinct_totals[:, None], classes).astype(np.float32)
        absent.take(self.which_total, axis=0, out=out, mode="clip")
        present = self.inside[classes].tocoo()
        out[present.col, present.row] = of(
            present.data, self.totals[present.col], classes[present.row]
        )


def purity(inside: sparse.csr_array) -> NDArray:
    """For each token, 1 less its entropy over the classes, as if those were of one size."""
    classes = inside.shape[0]
    sizes = inside.sum(axis=1, dtype=np.float64)
    even = inside.data * for_entries(inside, sizes.sum() / np.maximum(sizes, 1))

    def sum_over_classes(of_present: NDArray, of_absent: float) -> NDArray:
        return with_data(inside, of_present - of_absent).sum(axis=0) + classes * of_absent

    spread = even + PSEUDO_DOCUMENTS
    total = sum_over_classes(spread, PSEUDO_DOCUMENTS)
    logs = sum_over_classes(spread * np.log(spread), PSEUDO_DOCUMENTS * np.log(PSEUDO_DOCUMENTS))
    entropy = (np.log(total) - logs / total) / np.log(max(classes, 2))
    return np.maximum(1 - entropy, 0)
