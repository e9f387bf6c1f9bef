"""Where documents have several labels: how likely one of them is wrong, or one is missing.

A document's labels are right, or else they are one slip away from that: a label too many, a label
too few, or one in place of another. The three kinds are taken to be equally common, since a rate
of missing labels alone cannot be told from a classifier's own doubt.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from pipelinelib.classifier.decision import CALIBRATION_PULL, sigmoid
from pipelinelib.classifier.multi_label import Cases, commonness, predictors, surprise

# For the pieces of `predictors`. With flatter ones, the calibration would take wrong labels for
# its own mistakes.
LEAST_SLOPES = (1.5, 1.5, 0.75, 0.45)
RATES = (3e-4, 0.02, 0.2)  # of each kind of slip: the least, the first guess and the most
MOST_DOCUMENTS_FITTED = 10_000
WIDEST_ODDS = 30  # as a logarithm


class Slips(NamedTuple):
    """How much likelier each cell's class makes the document's labels, if it is the slip."""

    surplus: NDArray  # (documents, listed), and 0 unless the class is a label
    lacking: NDArray  # and 0 if it is
    chances: NDArray  # (3, documents): of a label too many, too few, and in place of another

    @classmethod
    def of(cls, cases: Cases, log_odds: NDArray, shares: NDArray, needs_one: bool) -> "Slips":
        # A false label is any class alike, or as often as the class is used.
        popularity = (1 / len(shares) + shares / shares.sum()) / 2
        odds = np.exp(log_odds.clip(-WIDEST_ODDS, WIDEST_ODDS), dtype=float)
        is_judged = cases.importance > 0
        labels = cases.is_label.sum(axis=1)
        return cls(
            (is_judged & cases.is_label) * popularity[cases.classes] / odds,
            (is_judged & ~cases.is_label) * odds,
            np.array([labels > needs_one, 1 / (labels + 1), 1 / np.maximum(labels, 1)]),
        )

    def kinds(self) -> NDArray:
        """Shape (3, documents): each kind's likelihood, over that of the labels' being right."""
        surplus = self.surplus.sum(axis=1)
        lacking = self.lacking.sum(axis=1)
        return self.chances * [surplus, lacking, surplus * lacking]


def judge_label_sets(cases: Cases, shares: NDArray, needs_one: bool) -> tuple[NDArray, NDArray]:
    """Each document's credibility, and which of its listed classes the likeliest slip leaves.

    `shares` and `needs_one` are as for `MultiLabel.fit`.
    """
    features = predictors(cases.scores, commonness(np.log(shares))[cases.classes])
    some = slice(None, None, -(-len(cases.scores) // MOST_DOCUMENTS_FITTED))
    sample = Cases(*(field[some] for field in cases))
    calibration, rate = fit_noise(sample, features[:, some], shares, needs_one)
    slips = Slips.of(cases, np.einsum("pdc,p->dc", features, calibration), shares, needs_one)
    odds_of_slip = rate / (1 - 3 * rate)
    kinds = slips.kinds()
    too_many, too_few, _ = slips.chances[:, :, None]

    # A cell whose evidence is enough by itself changes too, so that several slips can be mended.
    is_changed = odds_of_slip * (too_many * slips.surplus + too_few * slips.lacking) > 1
    kind = kinds.argmax(axis=0)
    is_left_bare = needs_one & ~(cases.is_label & ~is_changed).any(axis=1)
    for evidence, applies in (
        (slips.surplus, kind != 1),
        (slips.lacking, (kind != 0) | is_left_bare),
    ):
        rows = np.flatnonzero(applies & kinds.any(axis=0) & evidence.any(axis=1))
        is_changed[rows, evidence[rows].argmax(axis=1)] = True
    return 1 / (1 + odds_of_slip * kinds.sum(axis=0)), cases.is_label ^ is_changed


def fit_noise(
    cases: Cases, features: NDArray, shares: NDArray, needs_one: bool
) -> tuple[NDArray, float]:
    """The calibration of the true labels, and the rate of slips, that best explain the labels."""
    features = np.ascontiguousarray(features)
    is_judged = cases.importance > 0
    sign = np.where(cases.is_label, 1, -1).astype(np.float32)
    start = np.r_[LEAST_SLOPES, np.zeros(len(features) - len(LEAST_SLOPES))]

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        calibration = parameters[:-1]
        rate = np.exp(parameters[-1])
        log_odds = np.einsum("pdc,p->dc", features, calibration.astype(np.float32))
        slips = Slips.of(cases, log_odds, shares, needs_one)
        gain = 1 - 3 * rate + rate * slips.kinds().sum(axis=0)
        drift = calibration - start
        total = (is_judged * surprise(sign * log_odds)).sum(dtype=float) - np.log(gain).sum()

        too_many, too_few, swapped = slips.chances * rate / gain
        of_surplus = too_many + swapped * slips.lacking.sum(axis=1)
        of_lacking = too_few + swapped * slips.surplus.sum(axis=1)
        slope = is_judged * (sigmoid(log_odds) - cases.is_label)
        slope += of_surplus[:, None] * slips.surplus - of_lacking[:, None] * slips.lacking
        gradient = (features * slope).sum(axis=(1, 2), dtype=float) + 2 * CALIBRATION_PULL * drift
        total += CALIBRATION_PULL * (drift**2).sum()
        return total, np.r_[gradient, (1 / gain - 1).sum()]

    least, first, most = np.log(RATES)
    bounds = [(slope or None, None) for slope in start] + [(least, most)]
    best = minimize(loss, np.r_[start, first], jac=True, bounds=bounds, options={"ftol": 1e-6}).x
    return best[:-1], float(np.exp(best[-1]))
