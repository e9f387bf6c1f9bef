"""Combining the voters' scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from pipelinelib.classifier.decision import sigmoid, softmax
from pipelinelib.classifier.noise import Contest
from pipelinelib.classifier.shortlist import Shortlist
from pipelinelib.corpus.label_sets import Targets, is_multi_label

BIAS_PULL = 3.0
SHARED_BIAS_PULL = 0.03
SIGMOID_PULL = 0.3  # as a share of those; a wrong answer costs a sigmoid half as much
SMALL_CLASS_LEAN = 0.2  # buys macro-F1, and costs little calibration
LEAST_SHARE = 0.01  # of a usual weight, or a handful of documents could silence every voter
SETTLED = 1e-5  # the search ends at a step that gains less than this share of the loss


class SoftmaxError:
    """The Brier score where the classes share one probability."""

    def __init__(self, held_out: Shortlist, y: NDArray, importance: NDArray) -> None:
        is_label = held_out.classes == y[:, None]
        self.is_label = np.column_stack([is_label, ~is_label.any(axis=1)])
        emphasis = importance * np.bincount(y, importance)[y] ** -SMALL_CLASS_LEAN
        self.emphasis = emphasis[:, None] * importance.sum() / (emphasis.sum() or 1)

    def __call__(self, scores: NDArray) -> tuple[float, NDArray]:
        """Also its slope along each score."""
        probability = softmax(scores)
        error = probability - self.is_label
        mean_error = np.einsum("dc,dc->d", probability, error)[:, None]
        slope = 2 * self.emphasis * probability * (error - mean_error)
        return (self.emphasis * error**2).sum(), slope


class SigmoidError:
    """The Brier score where each class has a probability of its own."""

    def __init__(self, held_out: Shortlist, y: sparse.csr_array, importance: NDArray) -> None:
        """`importance` has one for each listed cell. The unlisted ones are hardly ever in doubt."""
        self.is_label = np.pad(held_out.are_labels(y), ((0, 0), (0, 1)))
        self.emphasis = np.pad(importance, ((0, 0), (0, 1))).astype(np.float32)

    def __call__(self, scores: NDArray) -> tuple[float, NDArray]:
        probability = sigmoid(scores.astype(np.float32))
        error = probability - self.is_label
        weighted = self.emphasis * error
        slope = 2 * weighted * probability * (1 - probability)
        return (weighted * error).sum(dtype=float), slope


@dataclass(frozen=True, eq=False)
class Blend:
    weights: NDArray  # one for each vote
    bias: NDArray  # one for each class

    def scores(self, held_out: Shortlist) -> NDArray:
        """Shape (documents, listed + 1)."""
        # Not a BLAS product, whose order of sums depends on the number of threads.
        scores = np.einsum("dvc,v->dc", held_out.votes, self.weights.astype(np.float32))
        return scores + np.column_stack([self.bias[held_out.classes], held_out.rest_bonus])

    def leads(self, held_out: Shortlist) -> NDArray:
        """As in `Judgement`."""
        mean = np.einsum("dv,v->d", held_out.mean_votes, self.weights) + self.bias.mean()
        leads = self.scores(held_out)[:, :-1].max(axis=1) - mean
        return np.where(held_out.has_evidence, leads, -np.inf)

    def contest(self, held_out: Shortlist, y: NDArray) -> Contest:
        """Each document's one label against its listed rivals."""
        own = np.einsum("dv,v->d", held_out.label_votes, self.weights) + self.bias[y]
        rivals = np.where(held_out.classes == y[:, None], -np.inf, self.scores(held_out)[:, :-1])
        return Contest(np.column_stack([y, held_out.classes]), np.column_stack([own, rivals]))

    @classmethod
    def fit(
        cls, usual: NDArray, held_out: Shortlist, y: Targets, importance: NDArray, classes: int
    ) -> Self:
        """By Brier score, pulled towards the `usual` weights.

        That score is proper like the log loss, but bounded, so wrong labels steer it less.
        There is an `importance` for each document, or with several labels for each listed cell.
        It may be 0.
        """
        counts = importance.reshape(len(importance), -1).max(axis=1) > 0
        held_out = held_out.where(counts)
        error_of = (SigmoidError if is_multi_label(y) else SoftmaxError)(
            held_out, y[counts], importance[counts]
        )
        # The parameters are the weights, the biases, and any bias that all the classes share.
        shared = int(is_multi_label(y))
        start = np.r_[usual, np.zeros(classes + shared)]
        pull = np.r_[np.ones(len(usual)), np.full(classes, BIAS_PULL), [SHARED_BIAS_PULL] * shared]
        if shared:
            pull *= SIGMOID_PULL
        # The weights touch every document and a bias few, so the search takes them in other units.
        unit = np.full(len(start), 1 / np.sqrt(classes))
        unit[len(usual) : len(usual) + classes] = 1

        def unpacked(parameters: NDArray) -> Any:
            weights, bias, of_all = np.split(parameters * unit, [len(usual), len(usual) + classes])
            return cls(weights, bias + of_all.sum())

        def loss(parameters: NDArray) -> tuple[float, NDArray]:
            error, slope = error_of(unpacked(parameters).scores(held_out))
            drift = parameters * unit - start
            of_weights = np.einsum("dc,dvc->dv", slope.astype(np.float32), held_out.votes)
            of_bias = np.bincount(held_out.classes.ravel(), slope[:, :-1].ravel(), classes)
            gradient = np.r_[of_weights.sum(axis=0, dtype=float), of_bias, [of_bias.sum()] * shared]
            return error + (pull * drift**2).sum(), (gradient + 2 * pull * drift) * unit

        least = LEAST_SHARE * usual / unit[: len(usual)]
        bounds = [(weight, None) for weight in least] + [(None, None)] * (classes + shared)
        best = minimize(loss, start / unit, jac=True, bounds=bounds, options={"ftol": SETTLED})
        return unpacked(best.x)
