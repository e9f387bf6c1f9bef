"""How likely each document's one label is to be right, given held-out probabilities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_expit

from pipelinelib.classifier.decision import CALIBRATION_PULL, sigmoid, softmax
from pipelinelib.stats.measures import log_odds

FAR_BEHIND = 30  # a score so much lower has no share in a softmax
LEAST_NOISE = 3e-4
MOST_NOISE = 0.3  # of each kind
EM_ROUNDS = 20
FIRST_NOISE = 0.1
RIGHT_LABELS_ASSUMED = 10  # in each class, so that a small one is not all noise
# A confusion has a rate of its own if it is this far above chance, and this common.
CLEAR_DEVIATIONS = 3
CLEAR_DOCUMENTS = 2
CLEAR_SHARE = 0.06
FEWEST_RIGHT = 0.05


class Contest(NamedTuple):
    """Each document's label, in the first column, and the classes that might be its true one."""

    classes: NDArray
    scores: NDArray  # log probabilities, but for a constant in each row

    @property
    def labels(self) -> NDArray:
        return self.classes[:, 0]

    @property
    def best(self) -> NDArray:
        return self.classes[np.arange(len(self.classes)), self.scores.argmax(axis=1)]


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

    A class's log odds follow its lead over its rivals, and also its own score: a document that
    fits two classes well is seldom mislabelled. The two weights are those that best explain the
    labels, given some share of them wrong at random and some given to a class's usual rival.
    """
    is_cell = np.isfinite(contest.scores)
    leads = log_odds(np.maximum(contest.scores, contest.scores[is_cell].min() - FAR_BEHIND))[
        is_cell
    ]
    own = contest.scores[is_cell]
    features = np.array([leads, own - own.mean(), np.ones(len(own))])
    # A label that is not also listed as its own rival was too unlikely to be, and would bias this.
    counts = np.ones(is_cell.shape, bool)
    counts[:, 0] = ~is_cell.all(axis=1)
    is_label = np.broadcast_to(np.arange(is_cell.shape[1]) == 0, is_cell.shape)
    counts &= is_cell
    targets = np.array(
        [np.full(counts.sum(), 1 / contest.classes.max()), are_usual_slips(contest)[counts]]
    )
    weights = fit_true_odds(features[:, counts[is_cell]], is_label[counts], targets)
    scores = np.full(is_cell.shape, -np.inf)
    scores[is_cell] = log_expit(np.einsum("fc,f->c", features, weights))
    return contest._replace(scores=scores)


def are_usual_slips(contest: Contest) -> NDArray:
    """Whether each cell's class is the one that the document's best class is most often given."""
    y = contest.labels
    classes = contest.classes.max() + 1
    best = contest.best
    is_wrong = best != y
    cells = best[is_wrong], y[is_wrong]
    mistakes = sparse.csr_array((np.ones(is_wrong.sum()), cells), (classes, classes))
    usual = np.where(np.diff(mistakes.indptr) > 0, mistakes.argmax(axis=1), -1)
    return contest.classes == usual[best][:, None]


def fit_true_odds(features: NDArray, is_label: NDArray, targets: NDArray) -> NDArray:
    """A logistic regression, in which every answer may also be a slip of either kind.

    `targets`, shape (2, cells), is the share of a kind's slips that would fall on each cell.
    """
    start = np.array([1.0, 0, 0])

    def loss(parameters: NDArray) -> tuple[float, NDArray]:
        weights = parameters[: len(start)]
        rates = np.exp(parameters[len(start) :])
        is_true = sigmoid(np.einsum("fc,f->c", features, weights))
        by_slip = np.einsum("kc,k->c", targets, rates)
        chance = (1 - rates.sum()) * is_true + by_slip * (1 - is_true)
        likelihood = np.where(is_label, chance, 1 - chance)
        slope = np.where(is_label, -1, 1) / likelihood
        of_odds = slope * (1 - rates.sum() - by_slip) * is_true * (1 - is_true)
        of_rates = np.einsum("kc,c->k", targets, slope * (1 - is_true)) - (slope * is_true).sum()
        drift = weights - start
        of_weights = np.einsum("fc,c->f", features, of_odds) + 2 * CALIBRATION_PULL * drift
        total = CALIBRATION_PULL * (drift**2).sum() - np.log(likelihood).sum()
        return total, np.r_[of_weights, of_rates * rates]

    bounds = [(0, None), (0, None), (None, None), *[(np.log(LEAST_NOISE), np.log(MOST_NOISE))] * 2]
    first = np.r_[start, [np.log(FIRST_NOISE / 2)] * 2]
    return minimize(loss, first, jac=True, bounds=bounds, options={"ftol": 1e-6}).x[: len(start)]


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
