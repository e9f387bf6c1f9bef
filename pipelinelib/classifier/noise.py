"""How likely each label is to be right, given held-out probabilities."""

import numpy as np
import scipy  # which imports `optimize` only when training uses it
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

MOST_SHARPENING = 10
MOST_NOISE = 0.3  # of each kind
EM_ROUNDS = 20
FIRST_NOISE = 0.1
RIGHT_LABELS_ASSUMED = 10  # in each class, so that a small one is not all noise
# A confusion has a rate of its own if it is this far above chance, and this common.
CLEAR_DEVIATIONS = 3
CLEAR_DOCUMENTS = 2
CLEAR_SHARE = 0.03
FEWEST_RIGHT = 0.05


def label_credibility(posterior: NDArray, y: NDArray, judged: NDArray) -> NDArray:
    """Nothing held out can speak for a document that is not `judged`, so it is not accused."""
    return np.where(judged, posterior[np.arange(len(y)), y], 1)


def without_noise(scores: NDArray, y: NDArray) -> NDArray:
    """P(true class | document). Scores that were fitted to noisy labels are too timid for that.

    They are sharpened as far as best explains the labels, given some share of them wrong
    at random and some share given to the class's usual rival.
    """
    classes = scores.shape[1]
    mistakes = np.zeros((classes, classes))
    np.add.at(mistakes, (scores.argmax(axis=1), y), 1)
    np.fill_diagonal(mistakes, -1)
    rival_is_label = mistakes.argmax(axis=1) == y[:, None]

    def loss(parameters: NDArray) -> float:
        sharpness, at_random, to_rival = parameters
        probability = softmax(sharpness * scores, axis=1)
        own = probability[np.arange(len(y)), y]
        rivals = (probability * rival_is_label).sum(axis=1)
        right = (1 - at_random - to_rival) * own
        likelihood = right + at_random * (1 - own) / max(classes - 1, 1) + to_rival * rivals
        return np.log(sharpness) ** 2 - np.log(likelihood).sum()

    bounds = [(1, MOST_SHARPENING), (1e-4, MOST_NOISE), (0, MOST_NOISE)]
    sharpness = scipy.optimize.minimize(loss, [1, 0.02, 0.02], bounds=bounds).x[0]
    return softmax(sharpness * scores, axis=1)


def true_class_posterior(probability: NDArray, y: NDArray) -> NDArray:
    """P(true class | document, label), with rates of mislabelling fitted by EM."""
    classes = probability.shape[1]

    def posterior(rates: NDArray) -> NDArray:
        joint = probability * rates.T[y]
        return joint / joint.sum(axis=1, keepdims=True)

    rates = (1 - FIRST_NOISE) * np.eye(classes) + FIRST_NOISE / classes
    by_label = sparse.csr_array((np.ones(len(y)), (y, np.arange(len(y)))), (classes, len(y)))
    for _ in range(EM_ROUNDS):
        counts = (by_label @ posterior(rates)).T
        rates = counts + RIGHT_LABELS_ASSUMED * np.eye(classes) + 1 / classes
        rates /= rates.sum(axis=1, keepdims=True)
    return posterior(mislabelling_rates(counts))


def mislabelling_rates(counts: NDArray) -> NDArray:
    """P(label | true class): one rate for slips, and one of its own for each clear confusion.

    A free rate for every pair would learn the classifier's own mistakes and call them noise.
    """
    sizes = counts.sum(axis=1, keepdims=True) + 1
    wrong = ~np.eye(len(counts), dtype=bool)

    def shared_rate(pairs: NDArray) -> float:
        return (counts[pairs].sum() + 1) / ((sizes * pairs).sum() + len(counts))

    by_chance = sizes * shared_rate(wrong)
    clear = by_chance + CLEAR_DEVIATIONS * np.sqrt(by_chance) + CLEAR_DOCUMENTS
    confused = wrong & (counts > clear) & (counts > CLEAR_SHARE * sizes)
    rates = np.where(confused, counts / sizes, shared_rate(wrong & ~confused)) * wrong
    return rates + np.diag(np.maximum(1 - rates.sum(axis=1), FEWEST_RIGHT))
