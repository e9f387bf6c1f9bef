"""A share, such as an accuracy, and how sure it is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.96
ROUNDING = 1e-20  # a variance that is only left over from adding up
SHARED_TRAINING = 2  # Nadeau and Bengio: folds that share training data about double the variance


def share_with_interval(
    hits: NDArray, weights: NDArray, groups: NDArray, inflation: float = 1
) -> tuple[float, float, float]:
    """The weighted share of true `hits`, and the ends of Wilson's 95% interval.

    A hit may be a fraction. Rows with the same number in `groups` tend to be right together,
    so they count for fewer. `inflation` multiplies the variance.
    """
    weights = weights / weights.sum()
    share = float(weights @ hits)
    variance = np.sum(np.bincount(groups, weights * (hits - share)) ** 2)
    if hits.min() == hits.max() or variance < ROUNDING:
        size = 1 / np.sum(np.bincount(groups, weights) ** 2)
    else:
        size = min(share * (1 - share) / variance, 1 / np.sum(weights**2))
    return share, *wilson(share, inflation * Z_95**2 / size)


def wilson(share: Any, slack: Any) -> tuple[Any, Any]:
    """The ends of Wilson's interval. `slack` is z squared over the number of trials."""
    middle = (share + slack / 2) / (1 + slack)
    reach = np.sqrt(slack * np.maximum(share * (1 - share), 0) + slack**2 / 4) / (1 + slack)
    return np.maximum(middle - reach, 0), np.minimum(middle + reach, 1)
