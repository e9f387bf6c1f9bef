"""How likely each label is to be right, given held-out probabilities."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax

from pipelinelib.estimators.blend import judged_documents


def label_credibility(posterior: NDArray, member: NDArray) -> NDArray:
    """Nothing held out can speak for a class's only document, so it is not accused."""
    return np.where(judged_documents(member), posterior[member], 1)


def without_noise(scores: NDArray, member: NDArray) -> NDArray:
    """P(true class | document). Scores that were fitted to noisy labels are too timid for that.

    They are sharpened as far as best explains the labels, given some share of them wrong
    at random and some share given to the class's usual rival.
    """
    classes, y = member.shape[1], member.argmax(axis=1)
    mistakes = np.zeros((classes, classes))
    np.add.at(mistakes, (scores.argmax(axis=1), y), 1)
    np.fill_diagonal(mistakes, -1)
    rival_is_label = mistakes.argmax(axis=1) == y[:, None]

    def loss(parameters: NDArray) -> float:
        sharpness, at_random, to_rival = parameters
        probability = softmax(sharpness * scores, axis=1)
        own, rivals = probability[member], (probability * rival_is_label).sum(axis=1)
        right = (1 - at_random - to_rival) * own
        likelihood = right + at_random * (1 - own) / max(classes - 1, 1) + to_rival * rivals
        return np.log(sharpness) ** 2 - np.log(likelihood).sum()

    fitted = minimize(loss, [1, 0.02, 0.02], bounds=[(1, 10), (1e-4, 0.3), (0, 0.3)])
    return softmax(fitted.x[0] * scores, axis=1)


def true_class_posterior(probability: NDArray, member: NDArray) -> NDArray:
    """P(true class | document, label), with rates of mislabelling fitted by EM."""
    classes, y = member.shape[1], member.argmax(axis=1)

    def posterior(rates: NDArray) -> NDArray:
        joint = probability * rates.T[y]
        return joint / joint.sum(axis=1, keepdims=True)

    rates, by_label = 0.9 * np.eye(classes) + 0.1 / classes, sparse.csr_array(member.T, dtype=float)
    for _ in range(20):
        counts = (by_label @ posterior(rates)).T
        rates = counts + 10 * np.eye(classes) + 1 / classes
        rates /= rates.sum(axis=1, keepdims=True)
    return posterior(mislabelling_rates(counts))


def mislabelling_rates(counts: NDArray) -> NDArray:
    """P(label | true class): one rate for slips, and one of its own for each clear confusion.

    A free rate for every pair would learn the classifier's own mistakes and call them noise.
    """
    sizes, wrong = counts.sum(axis=1, keepdims=True) + 1, ~np.eye(len(counts), dtype=bool)

    def shared_rate(pairs: NDArray) -> float:
        return (counts[pairs].sum() + 1) / ((sizes * pairs).sum() + len(counts))

    by_chance = sizes * shared_rate(wrong)
    confused = wrong & (counts > by_chance + 3 * np.sqrt(by_chance) + 2) & (counts > 0.03 * sizes)
    rates = np.where(confused, counts / sizes, shared_rate(wrong & ~confused)) * wrong
    return rates + np.diag(np.maximum(1 - rates.sum(axis=1), 0.05))
