"""A weight for each voter and a bias for each class, which combine and calibrate at once."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from pipelinelib.estimators.voters import RECIPES

BIAS_PULL = 3.0
SMALL_CLASS_LEAN = 0.2  # buys macro-F1, and costs little calibration


def blended(votes: NDArray, weights: NDArray, bias: NDArray) -> NDArray:
    """Not a BLAS product, which may order a sum differently in batches of different sizes."""
    return np.einsum("dcv,v->dc", votes, weights) + bias


def fit_blend(names: list[str], held_out: NDArray, member: NDArray) -> tuple[NDArray, NDArray]:
    """By Brier score: proper like the log loss, but bounded, so wrong labels steer it less."""
    voters, classes = len(names), member.shape[1]
    judged = member[:, member.sum(axis=0) > 1].any(axis=1)  # a lone document had no teacher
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
