"""Which methods are best over many collections."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import friedmanchisquare, rankdata, studentized_range


class Ranking(NamedTuple):
    mean_ranks: NDArray  # 1 is best
    statistic: float  # Friedman's
    p_value: float
    critical_difference: float  # Nemenyi's: mean ranks that are further apart differ significantly


def ranking(scores: NDArray, confidence: float) -> Ranking:
    """`scores` has shape (collections, methods)."""
    collections, methods = scores.shape
    ranks = rankdata(-scores.round(10), axis=1)
    statistic, p_value = friedmanchisquare(*ranks.T) if np.ptp(ranks) else (0.0, 1.0)
    reach = studentized_range.ppf(confidence, methods, np.inf)
    difference = reach * np.sqrt(methods * (methods + 1) / (12 * collections))
    return Ranking(ranks.mean(axis=0), float(statistic), float(p_value), float(difference))
