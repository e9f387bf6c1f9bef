"""Linear SVMs, one for each class against the rest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.weighting import unit_rows

COST = 0.5


def linear_svm(cost: float, class_weight: Any = None) -> Any:
    """With liblinear's own default tolerance for this solver."""
    from sklearn.svm import LinearSVC  # noqa: PLC0415  (slow to import, and only training needs it)

    return LinearSVC(C=cost, class_weight=class_weight, dual=True, tol=0.1, random_state=0)


def fit_margins(values: sparse.csr_array, mass: NDArray, scale: NDArray) -> tuple[NDArray, NDArray]:
    """Weights, shape (tokens, classes), and intercepts of balanced SVMs on scaled unit rows.

    `scale` has a column for each class, or one for all. `mass` is as in `Voter.fit`.
    """
    classes = mass.shape[1]
    sizes = mass.sum(axis=0)
    present = np.flatnonzero(sizes)
    weights = np.zeros((values.shape[1], classes))
    intercept = np.where(sizes > 0, 1.0, -1.0)
    if len(present) < 2 or not values.nnz:
        return weights, intercept
    y = mass.argmax(axis=1)
    importance = mass.sum(axis=1)
    balance = sizes.sum() / classes / np.where(sizes > 0, sizes, 1)
    if scale.shape[1] == 1 and len(present) > 2:
        # liblinear then makes the same fits in one call: it weights a class only against the rest.
        svm = linear_svm(COST, {label: balance[label] for label in present})
        svm.fit(unit_rows(values, scale[:, 0]), y, importance)
        weights[:, present] = svm.coef_.T * scale
        intercept[present] = svm.intercept_
        return weights, intercept
    for label in present:
        own_scale = np.ascontiguousarray(scale[:, label % scale.shape[1]])
        inside = y == label
        svm = linear_svm(COST)
        svm.fit(
            unit_rows(values, own_scale), inside, importance * np.where(inside, balance[label], 1)
        )
        weights[:, label] = svm.coef_[0] * own_scale
        intercept[label] = svm.intercept_[0]
    return weights, intercept
