"""How good a set of predictions is."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

MEASURES = ("micro_f1", "macro_f1")


def ratio(top: ArrayLike, bottom: ArrayLike) -> NDArray:
    """Division in which x / 0 is 0."""
    if np.all(bottom):
        return np.divide(top, bottom)
    quotient = np.zeros(np.broadcast(top, bottom).shape)
    return np.divide(top, bottom, out=quotient, where=np.not_equal(bottom, 0))


def micro_f1(truth: NDArray, predicted: NDArray) -> NDArray:
    """Accuracy of each row of `predicted`, shape (methods, documents), in class numbers."""
    return np.count_nonzero(predicted == truth, axis=1) / len(truth)


def macro_f1(truth: NDArray, predicted: NDArray) -> NDArray:
    """Mean F1 of each row, over the classes in the truth or in that row."""
    methods, classes = len(predicted), max(truth.max(), predicted.max()) + 1
    method, document = np.divmod(np.flatnonzero(predicted != truth), len(truth))
    missed, intruding = (
        np.bincount(method * classes + wrong, minlength=methods * classes).reshape(methods, -1)
        for wrong in (truth[document], predicted[method, document])
    )
    hits = np.bincount(truth, minlength=classes) - missed
    seen = 2 * hits + missed + intruding
    # A running sum is the same however many absent classes the batch pads it with.
    return ratio(2 * hits, seen).cumsum(axis=1)[:, -1] / np.count_nonzero(seen, axis=1)


def measure(name: str, truth: NDArray, predicted: NDArray) -> NDArray:
    return {"micro_f1": micro_f1, "macro_f1": macro_f1}[name](truth, predicted)


def log_odds(joint: NDArray) -> NDArray:
    """Each class's log odds from log joint probabilities; unlike posteriors they never saturate."""
    if joint.shape[1] == 1:
        return joint
    shifted = joint - joint.max(axis=1, keepdims=True)
    shares = np.exp(shifted)
    rest = shares.sum(axis=1, keepdims=True) - shares
    rows, best = np.arange(len(joint)), joint.argmax(axis=1)
    rest[rows, best] = 1
    odds = shifted - np.log(rest)
    shifted[rows, best] = -np.inf
    odds[rows, best] = -np.logaddexp.reduce(shifted, axis=1)
    return odds


def within_break_even(truth: NDArray, classes: NDArray, strength: NDArray) -> NDArray:
    """Whether each document ranks among its class's first n, n being the size of that class.

    Accepting those n makes precision equal recall, so a class's mean is its break-even point.
    `strength` is (documents, classes).
    """
    share = np.zeros(len(truth))
    for column, label in zip(strength.T, classes, strict=True):
        members = truth == label
        share[members] = among_first(column, int(members.sum()))[members]
    return share


def among_first(strength: NDArray, number: int) -> NDArray:
    """Whether each is among the `number` strongest. Those that tie at the cut share the room."""
    if not number:
        return np.zeros(len(strength))
    cut = np.partition(strength, -number)[-number]
    is_above = strength > cut
    is_level = strength == cut
    return is_above + is_level * (number - is_above.sum()) / is_level.sum()
