"""What accuracy to expect of a model, in sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.features import KNOWN, NEW, UNLINKED
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.training import USUAL_FOLDS, Guesses, Trained
from pipelinelib.corpus.copies import copies_sentences, first_copies
from pipelinelib.errors import counted
from pipelinelib.stats.measures import macro_f1
from pipelinelib.stats.proportions import share_with_interval

ACCEPTED_SHARES = (0.9, 0.75, 0.5, 0.25)
FEWEST_TESTED = 10
SHARED_TRAINING = 2  # Nadeau and Bengio: folds that share training data about double the variance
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
    work += VECTOR_WORK * len(data.y) if "vectors" in data.blocks else 0
    return int(np.clip(FOLD_BUDGET // work, USUAL_FOLDS, most))


def accuracy_phrase(interval: tuple[float, float, float], noun: str) -> str:
    share, low, high = interval
    return f"{share:.1%} {noun} (95% interval: {low:.1%} to {high:.1%})"


def held_out_sentences(data: TrainingSet, trained: Trained, classes: Sequence[Any]) -> list[str]:
    # A text that is there ten times is still one test.
    copy_and_label = first_copies(data.blocks["terms"].values) * len(classes) + data.y
    distinct = np.unique(copy_and_label, return_index=True)[1]
    y = data.y[distinct]
    groups = data.groups[distinct]
    weights = data.importance[distinct]
    answers = Guesses(*(column[distinct] for column in trained.as_new))
    right = answers.best == y

    is_known = trained.situations[distinct] == KNOWN
    which = "documents like these" + " that nothing cites yet" * bool(is_known.any())
    which += ", and of the same years" * any(
        link.year is not None for link in data.examples.links or ()
    )
    sizes = np.bincount(y, weights)
    majority = sizes.max() / sizes.sum()
    interval = share_with_interval(right, weights, groups, SHARED_TRAINING)
    accuracy = accuracy_phrase(interval, "accuracy")
    sentences = [
        *copies_sentences(data.copies),
        f"Expect about {accuracy} on {which}, going by {counted(len(y), 'held-out prediction')}.",
        f"Macro-F1 is {macro_f1(y, answers.best[None])[0]:.1%}. Always answering the largest "
        f"class, {classes[int(sizes.argmax())]!r}, would get {majority:.1%} accuracy.",
    ]
    if interval[1] <= majority:
        sentences.append("The model is not clearly better than that.")
    if unjudged := np.unique(data.y[~data.are_judged()]).tolist():
        sentences.append(
            f"{counted(len(unjudged), 'class', 'classes')}, such as {classes[unjudged[0]]!r}, "
            "had only one document or group, which cannot be tested and counts as wrong."
        )
    for situation, rows, others in (
        (KNOWN, is_known, "that are already in the graph"),
        (UNLINKED, np.full(len(y), NEW in trained.held_out), "without links"),
    ):
        if rows.sum() >= FEWEST_TESTED:
            share = np.average(
                (trained.held_out[situation].best[distinct] == y)[rows], weights=weights[rows]
            )
            sentences.append(f"Documents {others} get about {share:.1%}.")
    return sentences + threshold_sentences(answers.confidence, right, weights)


def threshold_sentences(confidence: NDArray, right: NDArray, weights: NDArray) -> list[str]:
    sentences = []
    for share in ACCEPTED_SHARES:
        threshold = np.floor(1000 * np.quantile(confidence, 1 - share)) / 1000
        accepted = confidence >= threshold
        if FEWEST_TESTED <= accepted.sum() < len(right):
            sentences.append(
                f"A confidence of {threshold:.3f} or more accepts "
                f"{np.average(accepted, weights=weights):.0%} of documents, with "
                f"{np.average(right[accepted], weights=weights[accepted]):.1%} accuracy."
            )
    return list(dict.fromkeys(sentences))
