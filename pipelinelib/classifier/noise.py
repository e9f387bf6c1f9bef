"""How likely each document's one label is to be right, given held-out probabilities."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from pipelinelib.classifier.decision import softmax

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


class Contest(NamedTuple):
    """Each document's label, in the first column, and the classes that might be its true one."""

    classes: NDArray
    scores: NDArray  # log probabilities, but for a constant in each row

    @property
    def labels(self) -> NDArray:
        return self.classes[:, 0]


class Confusions(NamedTuple):
    """The pairs of a true class and a label that a contest holds. There may be very many others."""

    true: NDArray
    label: NDArray
    of_cell: NDArray  # for each cell of the contest, its pair's number

    @classmethod
    def of(cls, contest: Contest) -> "Confusions":
        classes = contest.classes.max() + 1
        keys = contest.classes.astype(np.int64) * classes + contest.labels[:, None]
        pairs, of_cell = np.unique(keys, return_inverse=True)
        true, label = np.divmod(pairs, classes)
        return cls(true, label, of_cell.reshape(keys.shape))


def without_noise(contest: Contest) -> Contest:
    """Scores of the true class. Those that were fitted to noisy labels are too timid for that.

    They are sharpened as far as best explains the labels, given some share of them wrong
    at random and some share given to the class's usual rival.
    """
    y = contest.labels
    classes = contest.classes.max() + 1
    predicted = contest.classes[np.arange(len(y)), contest.scores.argmax(axis=1)]
    wrong = predicted != y
    mistakes = sparse.csr_array(
        (np.ones(wrong.sum()), (predicted[wrong], y[wrong])), (classes,) * 2
    )
    rival = np.where(np.diff(mistakes.indptr) > 0, mistakes.argmax(axis=1), -1)
    rival_is_label = rival[contest.classes] == y[:, None]

    @lru_cache(maxsize=2)  # the search mostly varies the other two parameters
    def shares(sharpness: float) -> tuple[NDArray, NDArray]:
        probability = softmax(sharpness * contest.scores)
        return probability[:, 0], (probability * rival_is_label).sum(axis=1)

    def loss(parameters: NDArray) -> float:
        sharpness, at_random, to_rival = parameters
        own, rivals = shares(sharpness)
        right = (1 - at_random - to_rival) * own
        likelihood = right + at_random * (1 - own) / max(classes - 1, 1) + to_rival * rivals
        return np.log(sharpness) ** 2 - np.log(likelihood).sum()

    bounds = [(1, MOST_SHARPENING), (1e-4, MOST_NOISE), (0, MOST_NOISE)]
    sharpness = minimize(loss, [1, 0.02, 0.02], bounds=bounds).x[0]
    return contest._replace(scores=sharpness * contest.scores)


def true_class_posterior(contest: Contest) -> NDArray:
    """P(true class | document, label) for each cell, with rates of mislabelling fitted by EM."""
    probability = softmax(contest.scores)
    pairs = Confusions.of(contest)
    classes = pairs.true.max() + 1
    is_right = pairs.true == pairs.label

    def posterior(rates: NDArray) -> NDArray:
        joint = probability * rates.take(pairs.of_cell)
        joint /= np.einsum("dc->d", joint)[:, None]
        return joint

    rates = (1 - FIRST_NOISE) * is_right + FIRST_NOISE / classes
    for _ in range(EM_ROUNDS):
        counts = np.bincount(pairs.of_cell.ravel(), posterior(rates).ravel())
        totals = np.bincount(pairs.true, counts) + RIGHT_LABELS_ASSUMED + 1
        rates = (counts + RIGHT_LABELS_ASSUMED * is_right + 1 / classes) / totals[pairs.true]
    return posterior(mislabelling_rates(pairs, counts))


def mislabelling_rates(pairs: Confusions, counts: NDArray) -> NDArray:
    """P(label | true class): one rate for slips, and one of its own for each clear confusion.

    A free rate for every pair would learn the classifier's own mistakes and call them noise.
    """
    class_sizes = np.bincount(pairs.true, counts) + 1
    classes = len(class_sizes)
    sizes = class_sizes[pairs.true]
    wrong = pairs.true != pairs.label

    def rate_of_slips(confused: NDArray) -> float:
        chances = class_sizes.sum() * (classes - 1) - sizes[confused].sum()
        return (counts[wrong & ~confused].sum() + 1) / (chances + classes)

    by_chance = sizes * rate_of_slips(np.zeros_like(wrong))
    clear = by_chance + CLEAR_DEVIATIONS * np.sqrt(by_chance) + CLEAR_DOCUMENTS
    confused = wrong & (counts > clear) & (counts > CLEAR_SHARE * sizes)
    slip = rate_of_slips(confused)
    rates = np.where(confused, counts / sizes, slip)
    right = 1 - slip * (classes - 1) - np.bincount(pairs.true, rates - slip)
    return np.where(wrong, rates, np.maximum(right, FEWEST_RIGHT)[pairs.true])
