"""What accuracy to expect of a model, in sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.checks import FEWEST_TESTED
from pipelinelib.classifier.features import KNOWN, NEW, UNLINKED
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.training import USUAL_FOLDS, Trained
from pipelinelib.classifier.tuning import NOT_GIVEN, Guesses
from pipelinelib.corpus.copies import copies_sentences
from pipelinelib.corpus.label_sets import is_multi_label
from pipelinelib.errors import counted
from pipelinelib.stats.label_sets import Agreement, both_f1s
from pipelinelib.stats.proportions import SHARED_TRAINING, share_with_interval

ACCEPTED_SHARES = (0.9, 0.75, 0.5, 0.25)
MOST_FOLDS = 10
STEEP_BELOW = 5000  # documents; beyond that, leaving a third out costs little accuracy
FOLD_BUDGET = 25_000_000  # folds x stored counts x classes: about a second's work
VECTOR_WORK = 2000  # what a document's vector adds to its stored counts x classes


def folds_for_estimate(data: TrainingSet) -> int:
    """A model of two thirds of a small collection is much worse than one of it all."""
    documents = len(np.unique(data.groups))
    if documents > STEEP_BELOW:
        return USUAL_FOLDS
    most = MOST_FOLDS if documents <= STEEP_BELOW // 2 else MOST_FOLDS // 2
    work = max(data.blocks["terms"].values.nnz, 1) * len(data.sizes)
    work += VECTOR_WORK * len(data) if "vectors" in data.blocks else 0
    return int(np.clip(FOLD_BUDGET // work, USUAL_FOLDS, most))


def accuracy_phrase(interval: tuple[float, float, float], noun: str) -> str:
    share, low, high = interval
    return f"{share:.1%} {noun} (95% interval: {low:.1%} to {high:.1%})"


def micro_f1_interval(
    agreement: Agreement, weights: NDArray, groups: NDArray, inflation: float = 1
) -> tuple[float, float, float]:
    if not agreement.size.any():
        return 1, 0, 1
    return share_with_interval(agreement.share, weights * agreement.size, groups, inflation)


def held_out_sentences(data: TrainingSet, trained: Trained, classes: Sequence[Any]) -> list[str]:
    distinct = data.tested_rows
    y = data.checks.y[distinct]
    weights = data.importance[distinct]
    answers = Guesses(*(column[distinct] for column in trained.as_new))
    predicted = answers.predicted(len(classes))
    agreement = Agreement.of(y, predicted)
    measure = "micro-F1" if is_multi_label(y) else "accuracy"

    is_known = trained.situations[distinct] == KNOWN
    which = "documents like these" + " that nothing cites yet" * bool(is_known.any())
    which += ", and of the same years" * any(
        link.year is not None for link in data.examples.links or ()
    )
    largest, majority = largest_class(data.members[distinct], weights)
    interval = micro_f1_interval(agreement, weights, data.groups[distinct], SHARED_TRAINING)
    tests = counted(len(distinct), "held-out prediction")
    sentences = [
        *copies_sentences(data.copies),
        f"Expect about {accuracy_phrase(interval, measure)} on {which}, going by {tests}.",
        f"Macro-F1 is {both_f1s(y, predicted)[1]:.1%}. Always answering the largest "
        f"class, {classes[largest]!r}, would get {majority:.1%} {measure}.",
    ]
    if interval[1] <= majority:
        sentences.append("The model is not clearly better than that.")
    sentences += correction_sentences(data)
    if unjudged := np.flatnonzero(~data.testable_classes()).tolist():
        sentences.append(
            f"{counted(len(unjudged), 'class', 'classes')}, such as {classes[unjudged[0]]!r}, "
            "had only one document or group, which cannot be tested and counts as wrong."
        )
    for situation, rows, others in (
        (KNOWN, is_known, "that are already in the graph"),
        (UNLINKED, np.full(len(distinct), NEW in trained.held_out), "without links"),
    ):
        if rows.sum() >= FEWEST_TESTED:
            theirs = trained.held_out[situation].predicted(len(classes))[distinct]
            share = Agreement.of(y, theirs).micro_f1(weights * rows)
            sentences.append(f"Documents {others} get about {share:.1%}.")
    if not is_multi_label(y):
        return sentences + threshold_sentences(answers.confidence, agreement.share, weights)
    exact = np.average(agreement.share == 1, weights=weights)
    sentences.append(f"{exact:.1%} of documents get exactly their labels.")
    rows, columns = np.nonzero(answers.best != NOT_GIVEN)
    if len(rows):
        right = y[rows, answers.best[rows, columns]]
        confidence = answers.confidence[rows, columns]
        sentences += threshold_sentences(confidence, right, weights[rows], "the labels given")
    return sentences


def correction_sentences(data: TrainingSet) -> list[str]:
    checks = data.checks
    sentences = []
    if taken := np.count_nonzero(checks.took_suggestion):
        treatment = "leave those rows out"
        if np.any(checks.took_suggestion & checks.is_tested):
            treatment = "go by their earlier labels, as hardly any suggestion was turned down"
        sentences.append(
            f"{counted(taken, 'correction')} took Credence's own suggestion, which is no test of "
            f"it. The model learns from them, but these figures {treatment}."
        )
    if picked := np.count_nonzero(~checks.is_tested & ~checks.took_suggestion):
        documents = counted(picked, "document")
        sentences.append(f"The figures leave out {documents} that `next` picked for being hard.")
    return sentences


def largest_class(members: sparse.csr_array, weights: NDArray) -> tuple[int, float]:
    """Also the micro-F1 of answering just that class every time."""
    sizes = weights @ members
    return int(sizes.argmax()), 2 * sizes.max() / (sizes.sum() + weights.sum())


def threshold_sentences(
    confidence: NDArray, right: NDArray, weights: NDArray, things: str = "documents"
) -> list[str]:
    sentences = []
    for share in ACCEPTED_SHARES:
        threshold = np.floor(1000 * np.quantile(confidence, 1 - share)) / 1000
        accepted = confidence >= threshold
        if FEWEST_TESTED <= accepted.sum() < len(right):
            sentences.append(
                f"A confidence of {threshold:.3f} or more accepts "
                f"{np.average(accepted, weights=weights):.0%} of {things}, with "
                f"{np.average(right[accepted], weights=weights[accepted]):.1%} accuracy."
            )
    return list(dict.fromkeys(sentences))
