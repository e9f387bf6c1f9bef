"""Combining the voters, and calibrating the result, on held-out folds."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit, softmax

from pipelinelib.estimators.voters import RECIPES
from pipelinelib.stats.measures import log_odds

BIAS_PULL = 3.0
CALIBRATION_PULL = 2.0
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


def calibrated(scores: NDArray, slope: float, shift: float) -> NDArray:
    """Move each document's leading score so that its log odds x become slope * x + shift.

    A blend that decides well is too sure of long leads. The leader keeps some of its lead.
    """
    if scores.shape[1] == 1:
        return scores
    leader = np.arange(len(scores)), scores.argmax(axis=1)
    lead = scores[leader] - np.partition(scores, -2, axis=1)[:, -2]
    moved = scores.copy()
    moved[leader] += np.maximum((slope - 1) * log_odds(scores)[leader] + shift, -0.9 * lead)
    return moved


def fit_calibration(scores: NDArray, member: NDArray) -> tuple[float, float]:
    """Platt's logistic fit of whether the leader is right, pulled gently towards no change."""
    judged = np.flatnonzero(judged_documents(member))
    leader = judged, scores.argmax(axis=1)[judged]
    odds, sign = log_odds(scores)[leader], np.where(member[leader], 1, -1)

    def loss(line: NDArray) -> float:
        drift = line - (1, 0)
        return CALIBRATION_PULL * drift @ drift - log_expit(sign * (line[0] * odds + line[1])).sum()

    slope, shift = minimize(loss, (1, 0), bounds=[(0.05, 5), (-5, 5)]).x.tolist()
    return slope, shift


def judged_documents(member: NDArray) -> NDArray:
    """A class's only document had nothing to learn from when it was held out."""
    return member @ member.sum(axis=0) > 1
