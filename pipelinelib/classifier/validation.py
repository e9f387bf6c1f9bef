"""`credence`, and rivals on the very same features, over a study's folds."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.lesson import Lesson
from pipelinelib.classifier.meaning import LENGTH, Projection
from pipelinelib.classifier.scorers import Scorer, total_score
from pipelinelib.classifier.solver import Objective, fit_margins
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import USUAL_FOLDS, Recipe, train
from pipelinelib.classifier.voters import Voter
from pipelinelib.corpus.copies import near_copy_groups
from pipelinelib.corpus.stored import Half
from pipelinelib.methods import CREDENCE, ENCODER_LR, NGRAM_SVM, SVM_COSTS
from pipelinelib.progress import over_folds
from pipelinelib.randomness import stream_seed
from pipelinelib.stats.measures import log_odds
from pipelinelib.stats.predictions import FoldPredictions
from pipelinelib.threads import one_blas_thread

LOGISTIC_COSTS = (1.0, 10.0, 100.0)
ABSENT_SCORE = -100.0  # of a class that an inner fold lacks
ENOUGH_TO_TUNE = 1000  # held-out documents, after which the other inner folds are skipped

# From a training set, test documents and a seed, to the documents' classes and to scores by which
# to rank them for each class.
Method = Callable[[TrainingSet, Examples, int], tuple[NDArray, NDArray]]


def credence(data: TrainingSet, test: Examples, seed: int) -> tuple[NDArray, NDArray]:
    answers = train(data, Recipe(threads=1), seed).ensemble.judge(test).answers
    return answers.best, log_odds(answers.scores)


class JoinedSVM:
    """The balanced SVM of `svm`, on all the blocks of tf-idf side by side."""

    kind: ClassVar[str] = NGRAM_SVM
    blocks: ClassVar[tuple[str, ...]] = ("terms", "pairs", "letters", "neighbours", "authors")
    usual_weight: ClassVar[float] = 1.0

    def __init__(self, cost: float) -> None:
        self.cost = cost

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        rows, _ = lesson.joined(self.blocks)
        return lesson.scorers(self.blocks, *fit_margins(rows, lesson.mass, Objective(self.cost)))


def ngram_svm(data: TrainingSet, test: Examples, seed: int) -> tuple[NDArray, NDArray]:
    scores = best_ones_scores(list(map(JoinedSVM, SVM_COSTS)), data, test, seed)
    return scores.argmax(axis=1), scores


class Logistic:
    """scikit-learn's logistic regression on the vectors alone."""

    kind: ClassVar[str] = ENCODER_LR
    blocks: ClassVar[tuple[str, ...]] = ("vectors",)
    usual_weight: ClassVar[float] = 1.0

    def __init__(self, cost: float) -> None:
        self.cost = cost

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        from sklearn.linear_model import LogisticRegression  # noqa: PLC0415  (slow to import)

        weights = np.zeros((lesson.vectors.shape[1], lesson.mass.shape[1]))
        intercept = np.full(lesson.mass.shape[1], ABSENT_SCORE)
        present = np.unique(lesson.y)
        intercept[present] = 0
        if len(present) > 1:
            model = LogisticRegression(C=self.cost, max_iter=1000)
            model.fit(lesson.vectors / np.float32(LENGTH), lesson.y)
            scored = present[-len(model.intercept_) :]  # of two classes, only the second
            weights[:, scored] = model.coef_.T
            intercept[scored] = model.intercept_
        return [Projection.of(weights, intercept)]


def encoder_lr(data: TrainingSet, test: Examples, seed: int) -> tuple[NDArray, NDArray]:
    scores = best_ones_scores(list(map(Logistic, LOGISTIC_COSTS)), data, test, seed)
    return scores.argmax(axis=1), log_odds(scores)


def best_ones_scores(
    candidates: Sequence[Voter], data: TrainingSet, test: Examples, seed: int
) -> NDArray:
    """The test documents' scores, from the candidate that is most accurate on inner folds."""
    folds = data.folds(USUAL_FOLDS, seed)
    correct = np.zeros(len(candidates))
    for fold in range(folds.max() + 1 if folds.any() else 0):  # one group cannot be split
        held = np.flatnonzero(folds == fold)
        blocks = {name: block[held] for name, block in data.blocks.items()}
        for number, scorers in enumerate(data.fit(candidates, folds != fold, threads=1)):
            best = total_score(scorers, blocks).argmax(axis=1)
            correct[number] += np.count_nonzero(best == data.y[held])
        if np.count_nonzero(folds <= fold) >= ENOUGH_TO_TUNE:
            break
    (scorers,) = data.fit([candidates[int(correct.argmax())]], np.ones(len(folds), bool), threads=1)
    return total_score(scorers, data.featuriser.blocks(test))


METHODS: dict[str, Method] = {CREDENCE: credence, NGRAM_SVM: ngram_svm, ENCODER_LR: encoder_lr}


def cross_validated(
    method: str,
    examples: Examples,
    terms: Terms,
    half: Half,
    collection: str,
    seed: int,
    threads: int,
) -> FoldPredictions:
    """`examples` are the documents of `half`. Each fold learns its features from the others."""
    examples = terms.counted(examples)

    copies = near_copy_groups(half.X)

    def one_fold(fold: int) -> tuple[NDArray, NDArray, NDArray]:
        tested = half.fold == fold
        classes, y = np.unique(half.y[~tested], return_inverse=True)
        data = TrainingSet.of(examples.where(~tested), y, terms, copies=copies[~tested])
        own_seed = stream_seed(seed, collection, "classify", fold)
        return classes, *METHODS[method](data, examples.where(tested), own_seed)

    found = FoldPredictions(half)
    title = f"{method} on {collection}"
    with one_blas_thread():  # for all the folds, or one's end would lift the limit for the others
        for fold, outcome in enumerate(over_folds(one_fold, half.folds, threads, title)):
            found.add(method, fold, *outcome)
    return found
