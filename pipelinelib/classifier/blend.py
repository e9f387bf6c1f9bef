"""Combining the voters' scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from pipelinelib.classifier.decision import softmax
from pipelinelib.classifier.noise import Contest
from pipelinelib.classifier.shortlist import Shortlist

BIAS_PULL = 3.0
SMALL_CLASS_LEAN = 0.2  # buys macro-F1, and costs little calibration
LEAST_SHARE = 0.01  # of a usual weight, or a handful of documents could silence every voter
SETTLED = 1e-5  # the search ends at a step that gains less than this share of the loss


@dataclass(frozen=True, eq=False)
class Blend:
    weights: NDArray  # one for each vote
    bias: NDArray  # one for each class

    def scores(self, held_out: Shortlist) -> NDArray:
        """Shape (documents, listed + 1)."""
        # Not a BLAS product, whose order of sums depends on the number of threads.
        scores = np.einsum("dvc,v->dc", held_out.votes, self.weights.astype(np.float32))
        return scores + np.column_stack([self.bias[held_out.classes], held_out.rest_bonus])

    def contest(self, held_out: Shortlist, y: NDArray) -> Contest:
        """Each document's label against its listed rivals."""
        own = np.einsum("dv,v->d", held_out.label_votes, self.weights) + self.bias[y]
        rivals = np.where(held_out.classes == y[:, None], -np.inf, self.scores(held_out)[:, :-1])
        return Contest(np.column_stack([y, held_out.classes]), np.column_stack([own, rivals]))

    @classmethod
    def fit(
        cls, usual: NDArray, held_out: Shortlist, y: NDArray, importance: NDArray, classes: int
    ) -> Self:
        """By Brier score, pulled towards the `usual` weights. An `importance` may be 0.

        That score is proper like the log loss, but bounded, so wrong labels steer it less.
        """
        counts = importance > 0
        held_out = held_out.where(counts)
        y = y[counts]
        importance = importance[counts]
        is_label = held_out.classes == y[:, None]
        is_label = np.column_stack([is_label, ~is_label.any(axis=1)])
        start = np.r_[usual, np.zeros(classes)]
        pull = np.r_[np.ones(len(usual)), np.full(classes, BIAS_PULL)]
        emphasis = importance * np.bincount(y, importance)[y] ** -SMALL_CLASS_LEAN
        emphasis = emphasis[:, None] * importance.sum() / (emphasis.sum() or 1)
        # The weights touch every document and a bias few, so the search takes them in other units.
        unit = np.r_[np.full(len(usual), 1 / np.sqrt(classes)), np.ones(classes)]

        def unpacked(parameters: NDArray) -> Any:
            return cls(*np.split(parameters * unit, [len(usual)]))

        def loss(parameters: NDArray) -> tuple[float, NDArray]:
            probability = softmax(unpacked(parameters).scores(held_out))
            error = probability - is_label
            drift = parameters * unit - start
            mean_error = np.einsum("dc,dc->d", probability, error)[:, None]
            slope = 2 * emphasis * probability * (error - mean_error)
            of_weights = np.einsum("dc,dvc->dv", slope.astype(np.float32), held_out.votes)
            of_bias = np.bincount(held_out.classes.ravel(), slope[:, :-1].ravel(), classes)
            gradient = np.r_[of_weights.sum(axis=0, dtype=float), of_bias] + 2 * pull * drift
            return (emphasis * error**2).sum() + (pull * drift**2).sum(), gradient * unit

        least = LEAST_SHARE * usual / unit[: len(usual)]
        bounds = [(weight, None) for weight in least] + [(None, None)] * classes
        best = minimize(loss, start / unit, jac=True, bounds=bounds, options={"ftol": SETTLED})
        return unpacked(best.x)
