"""`credence`, and rivals on the very same features, over a study's folds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier import rivals
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.corpus.copies import near_copy_groups
from pipelinelib.corpus.label_sets import is_multi_label, without_absent_classes
from pipelinelib.corpus.stored import Half
from pipelinelib.methods import CREDENCE, ENCODER_LR, LINKED_SVM, NGRAM_SVM
from pipelinelib.progress import fold_processes, over_folds
from pipelinelib.randomness import stream_seed
from pipelinelib.stats.measures import log_odds
from pipelinelib.stats.predictions import FoldPredictions
from pipelinelib.stats.set_predictions import SetPredictions
from pipelinelib.threads import one_blas_thread


def credence(data: TrainingSet, test: Examples, seed: int) -> rivals.Outcome:
    answers = train(data, Recipe(threads=1), seed).ensemble.judge(test).answers
    return answers.predicted, answers.scores if is_multi_label(data.y) else log_odds(answers.scores)


# Each takes a training set, test documents and a seed.
METHODS: dict[str, Callable[[TrainingSet, Examples, int], rivals.Outcome]] = {
    CREDENCE: credence,
    NGRAM_SVM: rivals.ngram_svm,
    ENCODER_LR: rivals.encoder_lr,
    **dict.fromkeys(("svm", LINKED_SVM), rivals.svm_for_sets),  # for one label, see `TunedSVM`
}


def cross_validated(
    method: str,
    examples: Examples,
    terms: Terms,
    half: Half,
    collection: str,
    seed: int,
    threads: int,
) -> FoldPredictions | SetPredictions:
    """`examples` are the documents of `half`. Each fold learns its features from the others."""
    examples = terms.counted(examples)
    # A fixed test set comes last, and has no say in how the training documents are grouped.
    copies = near_copy_groups(half.X if half.folds > 1 else half.training(0)[0])
    work = partial(one_fold, method, examples, terms, half, copies, (seed, collection))
    workers = fold_processes(threads) if METHODS[method] is rivals.svm_for_sets else threads
    found = SetPredictions(half) if is_multi_label(half.y) else FoldPredictions(half)
    title = f"{method} on {collection}"
    with one_blas_thread():  # for all the folds, or one's end would lift the limit for the others
        for fold, outcome in enumerate(over_folds(work, half.folds, workers, title)):
            found.add(method, fold, *outcome)
    return found


def one_fold(
    method: str,
    examples: Examples,
    terms: Terms,
    half: Half,
    copies: NDArray,
    stream: tuple[int, str],
    fold: int,
) -> tuple[Any, ...]:
    """The classes that the other folds have, and the outcome. `stream` is a seed and a name."""
    tested = half.fold == fold
    classes, y = without_absent_classes(half.y[~tested])
    data = TrainingSet.of(examples.where(~tested), y, terms, copies=copies[np.flatnonzero(~tested)])
    seed = stream_seed(*stream, "classify", fold)
    return classes, *METHODS[method](data, examples.where(tested), seed)
