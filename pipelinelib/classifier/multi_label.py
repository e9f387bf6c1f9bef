"""From blended scores to a probability for each label, and to a set of labels for each document."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

import numpy as np
import scipy  # which imports `optimize` only when training uses it
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.decision import CALIBRATION_PULL, sigmoid, without_best

KNOTS = (-3.0, -1.0, 1.0)  # the blended scores at which calibration may bend
LEAST_SLOPE = 0.05
FIRST_THRESHOLD = 0.3
THRESHOLD_ROUNDS = 8
TYPICAL_CASES = 2  # a rare label's F1 is judged as if it also had so many cases like the others'


@dataclass(frozen=True, eq=False)
class LabelSets:
    """Both have the shape (documents, classes)."""

    scores: NDArray  # the log odds of each label
    chosen: NDArray

    @property
    def probabilities(self) -> NDArray:
        return sigmoid(self.scores)

    @property
    def predicted(self) -> sparse.csr_array:
        """In the form of a `y`."""
        return sparse.csr_array(self.chosen)

    @property
    def confidence(self) -> NDArray:
        """The probability that each document's whole set is right."""
        return set_confidence(self.chosen, self.probabilities)


def set_confidence(chosen: NDArray, probabilities: NDArray) -> NDArray:
    return np.where(chosen, probabilities, 1 - probabilities).prod(axis=1)


class Cases(NamedTuple):
    """Held-out documents' listed classes. Each field has the shape (documents, listed)."""

    classes: NDArray
    scores: NDArray  # blended
    is_label: NDArray
    importance: NDArray  # 0 where nothing is to be learnt


@dataclass(frozen=True, eq=False)
class MultiLabel:
    """A label's log odds follow its blended score along a bent line that all the labels share.

    They also depend on the score of its best rival, and on how common it is.
    """

    kind: ClassVar[str] = "multi_label"
    calibration: NDArray  # a weight for each of `predictors`
    priors: NDArray  # each label's log odds, and so the answer for a document without evidence
    thresholds: NDArray  # the probability from which each label is given
    needs_one: bool  # every training document had a label, so every new one gets one
    log_class_weights: NDArray

    @classmethod
    def fit(cls, cases: Cases, shares: NDArray, needs_one: bool, class_weights: NDArray) -> Self:
        """`shares` tells how much of the training set has each label."""
        priors = np.log(shares) - np.log1p(-shares)
        features = predictors(cases.scores, commonness(priors)[cases.classes])
        calibration = fit_calibration(features, cases.is_label, fair_importance(cases, len(shares)))
        thresholds = np.full(len(shares), FIRST_THRESHOLD)
        plain = cls(calibration, priors, thresholds, needs_one, np.zeros(len(shares)))
        log_odds = np.einsum("pdc,p->dc", features, calibration.astype(np.float32))
        for _ in range(THRESHOLD_ROUNDS):
            answers = plain.decided(log_odds, cases.classes)
            plain = replace(
                plain,
                thresholds=(plain.thresholds + best_thresholds(cases, answers, len(shares))) / 2,
            )
        return replace(plain, log_class_weights=np.log(class_weights))

    def answers(
        self, blended: NDArray, has_evidence: NDArray, classes: NDArray | slice = slice(None)
    ) -> LabelSets:
        """`classes` tells the class of each cell, unless `blended` has a column for every one."""
        features = predictors(blended, commonness(self.priors)[classes])
        log_odds = sum(map(np.multiply, self.calibration, features))
        log_odds = np.where(has_evidence[:, None], log_odds, self.priors[classes])
        return self.decided(log_odds + self.log_class_weights[classes], classes)

    def decided(self, log_odds: NDArray, classes: NDArray | slice) -> LabelSets:
        chosen = log_odds >= np.log(self.thresholds / (1 - self.thresholds))[classes]
        if self.needs_one:
            bare = np.flatnonzero(~chosen.any(axis=1))
            chosen[bare, log_odds[bare].argmax(axis=1)] = True
        return LabelSets(log_odds, chosen)


def commonness(priors: NDArray) -> NDArray:
    return priors - priors.mean()


def predictors(scores: NDArray, of_classes: NDArray) -> NDArray:
    """Shape (predictors, documents, classes). The first few add up to the scores."""
    found = np.empty((len(KNOTS) + 4, *scores.shape), np.float32)
    ends = (-np.inf, *KNOTS, np.inf)
    for piece, (low, high) in zip(found, pairwise(ends), strict=False):
        piece[:] = scores.clip(low, high) - np.clip(0, low, high)
    rival, common, constant = found[-3:]
    best, others = without_best(scores)
    rival[:] = scores.max(axis=1, keepdims=True)
    # A fold may have only one class, which then has no rival.
    rival[np.arange(len(scores)), best] = others.max(axis=1) if scores.shape[1] > 1 else 0
    common[:] = of_classes
    constant[:] = 1
    return found


def fair_importance(cases: Cases, classes: int) -> NDArray:
    """A label that was listed only for being one would make low scores look likelier."""
    if cases.classes.shape[1] == classes:
        return cases.importance
    lowest = np.where(cases.is_label, np.inf, cases.scores).min(axis=1, keepdims=True)
    return cases.importance * (cases.scores >= lowest)


def surprise(log_odds: NDArray) -> NDArray:
    """Minus the logarithm of the probability."""
    return np.maximum(-log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))


def fit_calibration(features: NDArray, is_label: NDArray, importance: NDArray) -> NDArray:
    """A logistic regression, pulled gently towards the scores as they are."""
    counts = importance > 0
    rows = features[:, counts]
    sign = np.where(is_label[counts], 1, -1).astype(np.float32)
    weights = importance[counts].astype(np.float32)
    slopes = len(KNOTS) + 1
    start = (np.arange(len(rows)) < slopes).astype(float)

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        margins = sign * np.einsum("pc,p->c", rows, parameters.astype(np.float32))
        doubt = sigmoid(-margins)
        gradient = -(rows * (weights * sign * doubt)).sum(axis=1, dtype=float)
        drift = parameters - start
        total = (weights * surprise(margins)).sum(dtype=float) + CALIBRATION_PULL * (drift**2).sum()
        return total, gradient + 2 * CALIBRATION_PULL * drift

    bounds = [(LEAST_SLOPE, None)] * slopes + [(None, None)] * (len(rows) - slopes)
    return scipy.optimize.minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-6}).x


def best_thresholds(cases: Cases, answers: LabelSets, classes: int) -> NDArray:
    """Those at which one more answer would no longer raise micro-F1 plus macro-F1.

    For one F1 alone that is half of it. So each label's lies between half the
    micro-F1 and half its own F1, and the nearer to its own the rarer it is.
    """

    def total(of_cells: NDArray, where: NDArray) -> NDArray:
        return np.bincount(cases.classes[where], of_cells[where], classes)

    # Expected hits vary much less than real ones, of which a rare label may have none.
    hits = total(cases.importance * answers.probabilities, answers.chosen)
    sizes = total(cases.importance, answers.chosen) + total(cases.importance, cases.is_label)
    micro = (2 * hits.sum() + TYPICAL_CASES * FIRST_THRESHOLD * 2) / (sizes.sum() + TYPICAL_CASES)
    own = (2 * hits + TYPICAL_CASES * micro) / (sizes + TYPICAL_CASES)
    rarity = sizes.mean() / (sizes + TYPICAL_CASES)
    return ((micro + rarity * own) / (1 + rarity) / 2).clip(max=0.5)
