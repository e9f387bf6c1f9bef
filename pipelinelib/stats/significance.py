"""Paired tests: the t-test over folds, and the sign test over documents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, stdtr, stdtrit

ROUNDING = 1e-12  # scores closer than this are one number reached by two sums


@dataclass(frozen=True)
class PairedTest:
    t: float
    p_value: float
    t_nadeau_bengio: float
    p_nadeau_bengio: float
    ci_low: float  # of the mean difference
    ci_high: float
    verdict: str
    cautious_margin: float  # how far Nadeau and Bengio's interval reaches on either side


def verdict_of(p_value: float, lead: float, confidence: float) -> str:
    return "tie" if p_value >= 1 - confidence else "better" if lead > 0 else "worse"


def paired_test(differences: NDArray, confidence: float) -> PairedTest:
    """Two-tailed. Nadeau and Bengio's variance allows for folds that share training data."""
    differences = np.where(np.abs(differences) < ROUNDING, 0, differences)
    k, mean = len(differences), float(differences.mean())
    spread = float(differences.std(ddof=1)) if np.ptp(differences) >= ROUNDING else 0.0

    def statistic(variance_factor: float) -> tuple[float, float]:
        if spread:
            t = mean / (spread * variance_factor**0.5)
        else:
            t = float(np.copysign(np.inf, mean)) if mean else 0.0
        return t, float(2 * stdtr(k - 1, -abs(t)))

    t, p_value = statistic(1 / k)
    reach = float(stdtrit(k - 1, (1 + confidence) / 2)) * spread
    margin = reach / k**0.5
    cautious_factor = 1 / k + 1 / (k - 1)
    verdict = verdict_of(p_value, mean, confidence)
    return PairedTest(
        t,
        p_value,
        *statistic(cautious_factor),
        mean - margin,
        mean + margin,
        verdict,
        reach * cautious_factor**0.5,
    )


def sign_test(differences: NDArray, confidence: float) -> tuple[float, str]:
    """A two-tailed p-value and a verdict. On right and wrong answers it is McNemar's exact test."""
    wins = int(np.sum(differences >= ROUNDING))
    losses = int(np.sum(differences <= -ROUNDING))
    p_value = min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)
    return p_value, verdict_of(p_value, wins - losses, confidence)


def holm(p_values: NDArray) -> NDArray:
    """Adjusted so that the chance of any false finding among them stays at the level chosen."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
