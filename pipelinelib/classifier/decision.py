"""From blended scores to probabilities, and to one label for each document."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np
import scipy  # which imports `optimize` and `special` only when training uses them
from numpy.typing import NDArray

CALIBRATION_PULL = 2.0
LEAD_KEPT = 0.1
LONGEST_ODDS = 80  # as a logarithm; single precision overflows not far beyond


@dataclass(frozen=True, eq=False)
class Answers:
    scores: NDArray  # (documents, classes): log probabilities, but for a constant in each row

    @cached_property
    def probabilities(self) -> NDArray:
        return softmax(self.scores)

    @property
    def best(self) -> NDArray:
        """The number of each document's class. The first class wins a tie."""
        return self.scores.argmax(axis=1)

    @property
    def predicted(self) -> NDArray:
        """In the form of a `y`."""
        return self.best

    @property
    def confidence(self) -> NDArray:
        """The probability that each document's answer is right."""
        return self.probabilities.max(axis=1)

    @cached_property
    def leaders(self) -> NDArray:
        """Shape (documents, 2): the best class and the runner-up."""
        best, others = without_best(self.scores)
        return np.column_stack([best, others.argmax(axis=1)])


def softmax(scores: NDArray) -> NDArray:
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def sigmoid(log_odds: NDArray) -> NDArray:
    return 1 / (1 + np.exp(-log_odds.clip(min=-LONGEST_ODDS)))


def without_best(scores: NDArray) -> tuple[NDArray, NDArray]:
    """Each row's best column, and the scores with that one at minus infinity."""
    best = scores.argmax(axis=1)
    others = scores.copy()
    others[np.arange(len(scores)), best] = -np.inf
    return best, others


class Leads(NamedTuple):
    """How far each document's best class is ahead."""

    best: NDArray
    over_runner_up: NDArray
    log_odds: NDArray  # against all the others together

    @classmethod
    def of(cls, scores: NDArray) -> "Leads":
        best, others = without_best(scores)
        if scores.shape[1] == 1:
            return cls(best, np.zeros(len(best)), np.zeros(len(best)))
        second = others.max(axis=1)
        lead = scores[np.arange(len(scores)), best] - second
        others -= second[:, None]
        return cls(best, lead, lead - np.log(np.exp(others, out=others).sum(axis=1)))


@dataclass(frozen=True, eq=False)
class SingleLabel:
    """One class for each document, whose log odds x are calibrated to `slope` * x + `shift`."""

    kind: ClassVar[str] = "single_label"
    slope: float
    shift: float
    log_priors: NDArray | None  # the answer for a document without evidence
    log_class_weights: NDArray

    @classmethod
    def fit(
        cls, leads: Leads, y: NDArray, importance: NDArray, sizes: NDArray, class_weights: NDArray
    ) -> Self:
        """Platt's logistic fit of whether the leader is right, pulled gently towards no change.

        `leads` are held out, `importance` is as in `Blend.fit`, and `sizes` gives the priors.
        """
        odds = leads.log_odds
        sign = np.where(leads.best == y, 1, -1)

        def loss(line: NDArray) -> float:
            drift = line - (1, 0)
            fit = importance * scipy.special.log_expit(sign * (line[0] * odds + line[1]))
            return CALIBRATION_PULL * drift @ drift - fit.sum()

        slope, shift = scipy.optimize.minimize(loss, (1, 0), bounds=[(0.05, 5), (-5, 5)]).x.tolist()
        return cls(slope, shift, np.log(sizes / sizes.sum()), np.log(class_weights))

    def answers(self, blended: NDArray, has_evidence: NDArray) -> Answers:
        scores = self._calibrated(blended)
        if self.log_priors is not None:
            scores[~has_evidence] = self.log_priors
        return Answers(scores + self.log_class_weights)

    def _calibrated(self, scores: NDArray) -> NDArray:
        """A blend that decides well is too sure of long leads. The leader stays the leader."""
        moved = scores.copy()
        leads = Leads.of(scores)
        change = (self.slope - 1) * leads.log_odds + self.shift
        change = np.maximum(change, (LEAD_KEPT - 1) * leads.over_runner_up)
        moved[np.arange(len(scores)), leads.best] += change
        return moved
