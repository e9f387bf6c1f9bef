"""What a person's corrections mean for training, and for the test of it."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.corpus.label_sets import Targets, as_matrix, is_multi_label, label_matrix

FEWEST_TESTED = 10
FEWEST_DECLINED = 0.1  # of the suspects that were checked


class Checks(NamedTuple):
    """Each field has an entry for each document."""

    is_checked: NDArray  # so its labels are trusted
    is_tested: NDArray  # so it counts towards the expected accuracy
    y: Targets  # what the held-out folds learn from, and are tested against
    took_suggestion: NDArray  # so `y` has its earlier labels

    @classmethod
    def none(cls, y: Targets) -> "Checks":
        nothing = np.zeros(y.shape[0], bool)
        return cls(nothing, ~nothing, y, nothing)

    @property
    def are_known_wrong(self) -> NDArray:
        """Which of `y` a person has really checked and replaced."""
        return self.took_suggestion & ~self.is_tested

    @classmethod
    def of(cls, rows: Any, classes: NDArray, y: Targets) -> "Checks":
        """`rows` are the labelled ones of `Documents`, with any columns that corrections add.

        A model agrees with its own suggestions, so one that was taken is no hit. Nor may the folds
        learn from it, since the labels of the rows that they hold out helped to make it. The rows
        that a model picked for labelling are its hardest, and so no fair test.
        """
        if rows is None or "checked" not in rows:
            return cls.none(y)
        is_checked = rows["checked"].to_numpy()
        took = rows["overruled"].notna().to_numpy()
        is_tested = ~rows["picked"].to_numpy()
        # Whoever turns some suggestions down has read the rows, so the rest are no misses either.
        if np.sum(is_checked & is_tested & ~took) >= FEWEST_DECLINED * np.sum(
            is_checked & is_tested
        ):
            is_tested &= ~took
        earlier_y, is_there = earlier_labels(
            rows["overruled"].where(took, rows["labels"]), classes, y
        )
        is_tested &= is_there
        if not as_matrix(earlier_y, len(classes)).sum(axis=0).all():
            # Only taken suggestions have some class, so the folds cannot do without them.
            earlier_y = y
            is_tested &= ~took
        if is_tested.sum() < FEWEST_TESTED:
            is_tested[:] = True
        return cls(is_checked, is_tested, earlier_y, took)


def earlier_labels(label_lists: Any, classes: NDArray, y: Targets) -> tuple[Targets, NDArray]:
    """As a `y`, and which documents have theirs there. A mended misspelling is no class."""
    number_of = {name: number for number, name in enumerate(classes.tolist())}
    remaining = [[name for name in names if name in number_of] for names in label_lists]
    if is_multi_label(y):
        return label_matrix(remaining, classes.tolist()), np.ones(len(remaining), bool)
    is_there = np.array(list(map(bool, remaining)))
    earlier = y.copy()
    earlier[is_there] = [number_of[name] for (name,) in compress(remaining, is_there)]
    return earlier, is_there
