"""From held-out votes to a blend and a decision, and to what those make of each document."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.decision import Leads, SingleLabel
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.multi_label import Cases, MultiLabel, set_confidence
from pipelinelib.classifier.shortlist import Shortlist, in_batches, spread
from pipelinelib.corpus.label_sets import Targets, is_multi_label
from pipelinelib.threads import in_threads

AMPLE_PER_PARAMETER = 50  # with this many documents, a blend cannot flatter itself
BLEND_PARTS = 3
NOT_GIVEN = -1


class Guesses(NamedTuple):
    """A class for each document, and its calibrated probability.

    With several labels, both have a column for each listed class, most of which are `NOT_GIVEN`.
    """

    best: NDArray
    confidence: NDArray

    def of_whole_answers(self) -> NDArray:
        """The probability that each document gets exactly its labels."""
        if self.best.ndim == 1:
            return self.confidence
        return set_confidence(self.best != NOT_GIVEN, self.confidence)

    def predicted(self, classes: int) -> Targets:
        return self.best if self.best.ndim == 1 else given_matrix(self.best, classes)


def given_matrix(given: NDArray, classes: int) -> sparse.csr_array:
    """From rows of class numbers and `NOT_GIVEN` to the form of a `y`."""
    is_given = given != NOT_GIVEN
    cells = np.nonzero(is_given)[0], given[is_given]
    return sparse.csr_array((is_given[is_given], cells), (len(given), classes))


class Tuned(NamedTuple):
    blend: Blend
    decision: SingleLabel | MultiLabel
    guesses: Guesses


def tune(
    data: TrainingSet,
    usual: NDArray,
    votes: Shortlist,
    counts: NDArray,
    folds: NDArray,
    class_weights: NDArray,
    threads: int,
) -> Tuned:
    """`counts` tells which documents to go by. `usual` is as in `Blend.fit`."""
    classes = len(class_weights)
    importance = data.importance_of(votes, counts)
    blend = Blend.fit(usual, votes, data.y, importance, classes)
    scores = blend.scores(votes)
    counted = np.count_nonzero(importance.reshape(len(data), -1).any(axis=1))
    if counted < AMPLE_PER_PARAMETER * (len(usual) + classes):
        scores = blended_by_other_folds(usual, votes, data, importance, folds, threads)
    decide = several_labels if is_multi_label(data.y) else one_label
    return Tuned(blend, *decide(data, votes, scores, importance, class_weights))


def blended_by_other_folds(
    usual: NDArray,
    votes: Shortlist,
    data: TrainingSet,
    importance: NDArray,
    folds: NDArray,
    threads: int,
) -> NDArray:
    """Scores from blends that did not see the document's label either."""
    scores = np.empty((len(data), votes.votes.shape[2]))

    def fill(part: int) -> None:
        held = folds % BLEND_PARTS == part
        of_others = importance.copy()
        of_others[held] = 0
        blend = Blend.fit(usual, votes, data.y, of_others, data.members.shape[1])
        scores[held] = blend.scores(votes.where(held))

    in_threads(fill, range(BLEND_PARTS), threads)
    return scores


def one_label(
    data: TrainingSet,
    votes: Shortlist,
    scores: NDArray,
    importance: NDArray,
    class_weights: NDArray,
) -> tuple[Any, Guesses]:
    def over_all_classes(summarise: Callable[[NDArray, NDArray], Sequence[NDArray]]) -> list[Any]:
        """The columns that `summarise` makes of rows' numbers and their scores for every class."""
        classes = len(class_weights)
        batches = [
            summarise(rows, spread(votes.classes[rows], scores[rows], classes))
            for rows in in_batches(np.arange(len(scores)), classes)
        ]
        return list(map(np.concatenate, zip(*batches, strict=True)))

    leads = Leads(*over_all_classes(lambda _, whole: Leads.of(whole)))
    decision = SingleLabel.fit(leads, data.y, importance, data.sizes, class_weights)

    def decided(rows: NDArray, whole: NDArray) -> Guesses:
        answers = decision.answers(whole, votes.has_evidence[rows])
        return Guesses(answers.best, answers.confidence)

    return decision, Guesses(*over_all_classes(decided))


def several_labels(
    data: TrainingSet,
    votes: Shortlist,
    scores: NDArray,
    importance: NDArray,
    class_weights: NDArray,
) -> tuple[Any, Guesses]:
    cases = Cases(votes.classes, scores[:, :-1], votes.are_labels(data.y), importance)
    decision = MultiLabel.fit(cases, data.shares, data.all_have_labels, class_weights)
    answers = decision.answers(cases.scores, votes.has_evidence, votes.classes)
    given = np.where(answers.chosen, votes.classes, NOT_GIVEN)
    return decision, Guesses(given, answers.probabilities)
