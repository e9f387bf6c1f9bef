"""Combining the voters' scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import scipy  # which imports `optimize` only when training uses it
from numpy.typing import NDArray
from scipy.special import softmax

from pipelinelib.classifier.voters import Voter

BIAS_PULL = 3.0
SMALL_CLASS_LEAN = 0.2  # buys macro-F1, and costs little calibration


@dataclass(frozen=True, eq=False)
class Blend:
    kind: ClassVar[str] = "blend"
    weights: NDArray  # one for each voter
    bias: NDArray  # one for each class

    def scores(self, votes: NDArray) -> NDArray:
        """From shape (documents, classes, voters) to (documents, classes)."""
        # Not a BLAS product, which may order a sum differently in batches of different sizes.
        return np.einsum("dcv,v->dc", votes, self.weights) + self.bias

    @classmethod
    def fit(cls, voters: Sequence[Voter], votes: NDArray, mass: NDArray) -> Self:
        """From held-out votes, by Brier score. `mass` is as in `Voter.fit`; a row may be all 0.

        That score is proper like the log loss, but bounded, so wrong labels steer it less.
        """
        counts = mass.any(axis=1)
        votes = votes[counts]
        mass = mass[counts]
        member = mass > 0
        classes = mass.shape[1]
        usual = np.r_[[voter.usual_weight for voter in voters], np.zeros(classes)]
        pull = np.r_[np.ones(len(voters)), np.full(classes, BIAS_PULL)]
        emphasis = (mass.sum(axis=1) * (member @ mass.sum(axis=0)) ** -SMALL_CLASS_LEAN)[:, None]
        emphasis *= mass.sum() / (emphasis.sum() or 1)

        def unpacked(parameters: NDArray) -> Any:
            return cls(*np.split(parameters, [len(voters)]))

        def loss(parameters: NDArray) -> tuple[float, NDArray]:
            probability = softmax(unpacked(parameters).scores(votes), axis=1)
            error = probability - member
            drift = parameters - usual
            mean_error = (probability * error).sum(axis=1, keepdims=True)
            slope = 2 * emphasis * probability * (error - mean_error)
            gradient = np.r_[np.einsum("dc,dcv->v", slope, votes), slope.sum(axis=0)]
            return (emphasis * error**2).sum() + pull @ drift**2, gradient + 2 * pull * drift

        bounds = [(0, None)] * len(voters) + [(None, None)] * classes
        best = scipy.optimize.minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds)
        return unpacked(best.x)
