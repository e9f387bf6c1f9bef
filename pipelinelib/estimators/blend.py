"""Combining the voters, and calibrating the result, on held-out folds."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from pipelinelib.estimators.voters import RECIPES

BIAS_PULL = 3.0
USUAL_CALIBRATION = np.log([1.5, 0.1])
SMALL_CLASS_LEAN = 0.2  # buys macro-F1, and costs little calibration


def blended(votes: NDArray, weights: NDArray, bias: NDArray) -> NDArray:
    """Not a BLAS product, which may order a sum differently in batches of different sizes."""
    return np.einsum("dcv,v->dc", votes, weights) + bias


def fit_blend(names: list[str], held_out: NDArray, member: NDArray) -> tuple[NDArray, NDArray]:
    """A weight for each voter and a bias for each class, by Brier score.

    That is proper like the log loss, but bounded, so wrong labels steer it less.
    """
    voters, classes = len(names), member.shape[1]
    judged = judged_documents(member)
    held_out, member = held_out[judged], member[judged]
    usual = np.r_[[RECIPES[name].usual_weight for name in names], np.zeros(classes)]
    pull = np.r_[np.ones(voters), np.full(classes, BIAS_PULL)]
    emphasis = (member @ member.sum(axis=0))[:, None] ** -SMALL_CLASS_LEAN
    emphasis *= len(emphasis) / (emphasis.sum() or 1)

    def loss(blend: NDArray) -> tuple[float, NDArray]:
        probability = softmax(blended(held_out, blend[:voters], blend[voters:]), axis=1)
        error, drift = probability - member, blend - usual
        slope = (
            2 * emphasis * probability * (error - (probability * error).sum(axis=1, keepdims=True))
        )
        gradient = np.r_[np.einsum("dc,dcv->v", slope, held_out), slope.sum(axis=0)]
        return (emphasis * error**2).sum() + pull @ drift**2, gradient + 2 * pull * drift

    bounds = [(0, None)] * voters + [(None, None)] * classes
    blend = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x
    return blend[:voters], blend[voters:]


def calibrated(scores: NDArray, slope: float, bend: float) -> NDArray:
    """Log probabilities up to a constant, in the same order as `scores`.

    A class far behind is right more often than a softmax allows, so long leads count for less.
    """
    lag = scores.max(axis=1, keepdims=True) - scores
    return -slope / bend * np.log1p(bend * lag)


def fit_calibration(scores: NDArray, member: NDArray) -> tuple[float, float]:
    """The slope and bend with the least log loss on held-out scores."""
    judged = judged_documents(member)
    scores, member = scores[judged], member[judged]

    def loss(logarithms: NDArray) -> float:
        fit = log_softmax(calibrated(scores, *np.exp(logarithms)), axis=1)[member].sum()
        return np.square(logarithms - USUAL_CALIBRATION).sum() - fit

    return tuple(np.exp(minimize(loss, USUAL_CALIBRATION, bounds=[(-7, 4)] * 2).x).tolist())


def judged_documents(member: NDArray) -> NDArray:
    """A class's only document had nothing to learn from when it was held out."""
    return member @ member.sum(axis=0) > 1
