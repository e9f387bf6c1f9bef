"""Whether the training documents' labels are right, going by held-out votes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.blend import Blend
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.multi_label import Cases
from pipelinelib.classifier.noise import Contest, true_class_posterior, without_noise
from pipelinelib.classifier.set_noise import judge_label_sets
from pipelinelib.classifier.shortlist import Shortlist
from pipelinelib.classifier.tuning import NOT_GIVEN, given_matrix
from pipelinelib.corpus.label_sets import Targets, is_multi_label


class Verdicts(NamedTuple):
    credibility: NDArray  # the probability that a document's labels are just the right ones
    suggested: Targets  # the likeliest answer other than that


def contest_of(data: TrainingSet, blend: Blend, votes: Shortlist) -> Contest | Cases:
    if not is_multi_label(data.y):
        return blend.contest(votes, data.y)
    scores = blend.scores(votes)[:, :-1]
    importance = data.importance_of(votes, votes.has_evidence)
    return Cases(votes.classes, scores, votes.are_labels(data.y), importance)


def favourites(data: TrainingSet, contest: Any) -> Targets:
    """What the blend would answer for each document."""
    if not is_multi_label(data.y):
        return contest.best
    best = contest.scores.argmax(axis=1)
    is_given = contest.scores > 0
    is_given[np.arange(len(best)), best] |= data.all_have_labels
    return given_matrix(np.where(is_given, contest.classes, NOT_GIVEN), len(data.shares))


def verdicts(data: TrainingSet, contest: Any, sharpen: bool) -> Verdicts:
    """Nothing held out can speak for a class that cannot be tested, so it is not accused.
    Nor is a label that a person has checked.

    `contest` is from `contest_of`. `sharpen` allows for single labels' being fitted with noise.
    """
    if is_multi_label(data.y):
        credibility, is_given = judge_label_sets(contest, data.shares, data.all_have_labels)
        given = np.where(is_given, contest.classes, NOT_GIVEN)
        suggested = given_matrix(given, len(data.shares))
    else:
        posterior = true_class_posterior(without_noise(contest) if sharpen else contest)
        credibility = np.where(data.testable_classes()[data.y], posterior[:, 0], 1)
        rival = np.where(contest.classes == data.y[:, None], -1, posterior).argmax(axis=1)
        suggested = contest.classes[np.arange(len(data)), rival]
    return Verdicts(np.where(data.checks.is_checked, 1, credibility), suggested)
