"""What a study tests `credence` against, on the same features. Each is tuned on inner folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.lesson import Lesson
from pipelinelib.classifier.meaning import LENGTH, Projection
from pipelinelib.classifier.scorers import Scorer, total_score
from pipelinelib.classifier.solver import Objective
from pipelinelib.classifier.training import USUAL_FOLDS
from pipelinelib.classifier.voters import Voter
from pipelinelib.corpus.label_sets import Targets, is_multi_label
from pipelinelib.methods import ENCODER_LR, NGRAM_SVM, SVM_COSTS
from pipelinelib.stats.label_sets import both_f1s
from pipelinelib.stats.measures import log_odds

LOGISTIC_COSTS = (1.0, 10.0, 100.0)
# A cost, and whether the classes are balanced. Which is better differs where labels are several.
SETTINGS_FOR_SETS = ((0.3, False), (1.0, False), (3.0, False), (0.1, True), (1.0, True))
ABSENT_SCORE = -100.0  # of a class that an inner fold lacks
ENOUGH_TO_TUNE = 1000  # held-out documents, after which the other inner folds are skipped

# The test documents' classes, and scores by which to rank those documents for each class.
Outcome = tuple[Targets, NDArray]


@dataclass(frozen=True)
class JoinedSVM:
    """The SVM of `svm`, on all the blocks of tf-idf side by side."""

    kind: ClassVar[str] = NGRAM_SVM
    blocks: ClassVar[tuple[str, ...]] = ("terms", "pairs", "letters", "neighbours", "authors")
    usual_weight: ClassVar[float] = 1.0
    cost: float
    balanced: bool
    multi_label: bool

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, _ = lesson.joined(self.blocks)
        objective = Objective(self.cost, self.balanced, each_alone=self.multi_label)
        fitted = lesson.margins(rows, objective)
        return lesson.scorers(self.blocks, *fitted)


def linear_svm(cost: float, class_weight: Any = None) -> Any:
    """With liblinear's own default tolerance for this solver."""
    from sklearn.svm import LinearSVC  # noqa: PLC0415  (slow to import)

    return LinearSVC(C=cost, class_weight=class_weight, dual=True, tol=0.1, random_state=0)


class OneAgainstRestSVM(JoinedSVM):
    """scikit-learn's own SVM for each label, as an independent reference."""

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        svm = linear_svm(self.cost, "balanced" if self.balanced else None)
        rows, _ = lesson.joined(self.blocks)
        return lesson.scorers(self.blocks, *one_against_rest(svm, rows.astype(float), lesson))


@dataclass(frozen=True)
class Logistic:
    """scikit-learn's logistic regression on the vectors alone."""

    kind: ClassVar[str] = ENCODER_LR
    blocks: ClassVar[tuple[str, ...]] = ("vectors",)
    usual_weight: ClassVar[float] = 1.0
    cost: float
    multi_label: bool

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        from sklearn.linear_model import LogisticRegression  # noqa: PLC0415  (slow to import)

        model = LogisticRegression(C=self.cost, max_iter=1000)
        vectors = lesson.vectors / np.float32(LENGTH)
        if self.multi_label:
            return [Projection.of(*one_against_rest(model, vectors, lesson))]
        weights = np.zeros((vectors.shape[1], lesson.mass.shape[1]))
        intercept = np.full(lesson.mass.shape[1], ABSENT_SCORE)
        present = np.unique(lesson.y)
        intercept[present] = 0
        if len(present) > 1:
            model.fit(vectors, lesson.y)
            scored = present[-len(model.intercept_) :]  # of two classes, only the second
            weights[:, scored] = model.coef_.T
            intercept[scored] = model.intercept_
        return [Projection.of(weights, intercept)]


def one_against_rest(model: Any, rows: Any, lesson: Lesson) -> tuple[NDArray, NDArray]:
    """The weights, shape (features, classes), and the intercepts of a linear `model` per class."""
    by_class = lesson.mass.tocsc()
    weights = np.zeros((rows.shape[1], by_class.shape[1]), np.float32)
    intercept = np.zeros(by_class.shape[1], np.float32)
    for label in range(len(intercept)):
        has_it = by_class[:, [label]].toarray()[:, 0] > 0
        if has_it.all() or not has_it.any():
            intercept[label] = -ABSENT_SCORE if has_it.all() else ABSENT_SCORE
            continue
        model.fit(rows, has_it)
        weights[:, label] = model.coef_[0]
        intercept[label] = model.intercept_[0]
    return weights, intercept


def svm_for_sets(data: TrainingSet, test: Examples, seed: int) -> Outcome:
    return tuned([OneAgainstRestSVM(*one, True) for one in SETTINGS_FOR_SETS], data, test, seed)


def ngram_svm(data: TrainingSet, test: Examples, seed: int) -> Outcome:
    settings = SETTINGS_FOR_SETS if is_multi_label(data.y) else product(SVM_COSTS, [True])
    return tuned([JoinedSVM(*one, is_multi_label(data.y)) for one in settings], data, test, seed)


def encoder_lr(data: TrainingSet, test: Examples, seed: int) -> Outcome:
    multi_label = is_multi_label(data.y)
    candidates = [Logistic(cost, multi_label) for cost in LOGISTIC_COSTS]
    predicted, scores = tuned(candidates, data, test, seed)
    return predicted, scores if multi_label else log_odds(scores)


def highest(scores: NDArray) -> NDArray:
    return scores.argmax(axis=1)


def positive(scores: NDArray) -> sparse.csr_array:
    return sparse.csr_array(scores > 0)


def positive_or_highest(scores: NDArray) -> sparse.csr_array:
    is_highest = np.arange(scores.shape[1]) == highest(scores)[:, None]
    return sparse.csr_array((scores > 0) | is_highest)


def tuned(candidates: Sequence[Voter], data: TrainingSet, test: Examples, seed: int) -> Outcome:
    """From the candidate, and the rule for reading its scores, that do best on inner folds.

    That is by accuracy, or with several labels by micro-F1 plus macro-F1.
    """
    multi_label = is_multi_label(data.y)
    rules: list[Callable[[NDArray], Targets]] = [highest]
    if multi_label:
        rules = [positive, positive_or_highest]
    folds = data.folds(USUAL_FOLDS, seed)
    merit = np.zeros((len(candidates), len(rules)))
    for fold in range(folds.max() + 1 if folds.any() else 0):  # one group cannot be split
        held = np.flatnonzero(folds == fold)
        truth = data.y[held]
        blocks = {name: block[held] for name, block in data.blocks.items()}
        for number, scorers in enumerate(data.fit(candidates, folds != fold, threads=1)):
            scores = total_score(scorers, blocks)
            merit[number] += [
                sum(both_f1s(truth, rule(scores))) if multi_label else np.sum(rule(scores) == truth)
                for rule in rules
            ]
        if np.count_nonzero(folds <= fold) >= ENOUGH_TO_TUNE:
            break
    candidate, rule_number = divmod(int(merit.argmax()), len(rules))
    (scorers,) = data.fit([candidates[candidate]], np.ones(len(folds), bool), threads=1)
    scores = total_score(scorers, data.featuriser.blocks(test))
    return rules[rule_number](scores), scores
