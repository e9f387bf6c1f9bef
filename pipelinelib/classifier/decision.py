"""From blended scores to probabilities and labels."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import scipy  # which imports `optimize` only when training uses it
from numpy.typing import NDArray
from scipy.special import log_expit, softmax

from pipelinelib.stats.measures import log_odds

CALIBRATION_PULL = 2.0
LEAD_KEPT = 0.1


@dataclass(frozen=True, eq=False)
class Answers:
    scores: NDArray  # (documents, classes): log probabilities, but for a constant in each row

    @property
    def probabilities(self) -> NDArray:
        return softmax(self.scores, axis=1)

    @property
    def best(self) -> NDArray:
        """The number of each document's class. The first class wins a tie."""
        return self.scores.argmax(axis=1)

    @property
    def leaders(self) -> NDArray:
        """Shape (documents, 2): the best class and the runner-up."""
        return np.argsort(-self.scores, axis=1, kind="stable")[:, :2]


@dataclass(frozen=True, eq=False)
class SingleLabel:
    """One class for each document, whose log odds x are calibrated to `slope` * x + `shift`."""

    kind: ClassVar[str] = "single_label"
    slope: float
    shift: float
    log_priors: NDArray | None  # the answer for a document without evidence
    log_class_weights: NDArray

    @classmethod
    def fit(cls, scores: NDArray, mass: NDArray, sizes: NDArray, class_weights: NDArray) -> Self:
        """Platt's logistic fit of whether the leader is right, pulled gently towards no change.

        `scores` are held out, `mass` is as in `Blend.fit`, and `sizes` gives the priors.
        """
        leader = np.arange(len(scores)), scores.argmax(axis=1)
        odds = log_odds(scores)[leader]
        sign = np.where(mass[leader] > 0, 1, -1)
        importance = mass.sum(axis=1)

        def loss(line: NDArray) -> float:
            drift = line - (1, 0)
            fit = importance * log_expit(sign * (line[0] * odds + line[1]))
            return CALIBRATION_PULL * drift @ drift - fit.sum()

        slope, shift = scipy.optimize.minimize(loss, (1, 0), bounds=[(0.05, 5), (-5, 5)]).x.tolist()
        return cls(slope, shift, np.log(sizes / sizes.sum()), np.log(class_weights))

    def scores(self, blended: NDArray, has_evidence: NDArray) -> NDArray:
        """As in `Answers`."""
        scores = self._calibrated(blended)
        if self.log_priors is not None:
            scores[~has_evidence] = self.log_priors
        return scores + self.log_class_weights

    def _calibrated(self, scores: NDArray) -> NDArray:
        """A blend that decides well is too sure of long leads. The leader stays the leader."""
        moved = scores.copy()
        if scores.shape[1] > 1:
            leader = np.arange(len(scores)), scores.argmax(axis=1)
            lead = scores[leader] - np.partition(scores, -2, axis=1)[:, -2]
            change = (self.slope - 1) * log_odds(scores)[leader] + self.shift
            moved[leader] += np.maximum(change, (LEAD_KEPT - 1) * lead)
        return moved
