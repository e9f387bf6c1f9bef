"""A model's answers as the columns of a table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.abstaining import (
    ACCEPT,
    REVIEW,
    UNKNOWN,
    check_min_accuracy,
    decide,
    most_assured,
)
from pipelinelib.classifier.decision import sigmoid
from pipelinelib.classifier.ensemble import Judgement
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.explanation import Claims, TellingTerms
from pipelinelib.classifier.features import UNLINKED
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.new_file import NewFile
from pipelinelib.corpus.batches import BATCH_DOCUMENTS, Rows, are_blank, objects
from pipelinelib.corpus.label_sets import JOINER
from pipelinelib.errors import counted
from pipelinelib.files.kept import Kept
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.files.sheets import NUMBER, TEXT, Column

if TYPE_CHECKING:  # it imports pandas
    from pipelinelib.corpus.documents import Documents

TERMS_SHOWN = 5
BLANK = "Left {} without a label, for lack of any text."
NO_EVIDENCE = "The model knows no term or link of {}, so each label there is only a guess."
NO_LABEL = "No label applies to {}."
TEXT_ONLY = "Found no links for {}, and went by the text alone."
DECIDED = {
    ACCEPT: "Accepted {}.",
    REVIEW: "Left {} for review.",
    UNKNOWN: "Marked {} as unknown, for being unlike the training set.",
}
CONFIDENCE_STEPS = 10_000

Cells = list[list[Any]]  # of some documents, column by column


class Predictor:
    """Gives a row for every document, and then an account of them."""

    def __init__(self, model: Model, min_accuracy: float | None = None) -> None:
        check_min_accuracy(model.ensemble, min_accuracy)
        self.model = model
        self.min_accuracy = min_accuracy
        self.columns = [
            Column("id"),
            Column("label"),
            Column("confidence", TEXT if model.ensemble.is_multi_label else NUMBER),
            Column("runner_up"),
            Column("runner_up_confidence", NUMBER),
            Column("terms"),
            Column("familiarity", NUMBER),
            Column("decision"),
        ]
        self._read: list[str] = []
        self._tally = Counter[str]()

    def notes(self) -> list[str]:
        tally = [said.format(counted(n, "document")) for said, n in self._tally.items() if n]
        if self.min_accuracy and (most := most_assured(self.model.ensemble)) < self.min_accuracy:
            most = np.floor(1000 * most) / 1000
            tally.append(
                f"The held-out folds support an accuracy of at most {most}, "
                "so nothing is accepted. Lower `min_accuracy`, or label more documents."
            )
        return self._read + tally

    def of_documents(self, documents: "Documents", vectors: NDArray | None) -> Iterator[Cells]:
        """A study's own documents, with any `vectors` that the model's encoder gave them."""
        batch_of_row = np.arange(len(documents.rows)) // BATCH_DOCUMENTS
        for batch in np.unique(batch_of_row):
            some = documents.where(batch_of_row == batch)
            examples = Examples.of_documents(some, self.model.format in COUNTED_FORMATS)
            if vectors is not None:
                encoder = self.model.ensemble.featuriser.encoder
                examples = replace(
                    examples, vectors=vectors[batch_of_row == batch], encoder=encoder
                )
            cells, tally = self.answers(some.rows, self.model.ensemble.judge(examples))
            self._tally.update(tally)
            yield cells

    def of_file(self, file: NewFile, kept: Kept | None = None) -> Iterator[Cells]:
        def answered(rows: Rows, judgement: Judgement) -> tuple[Cells, Counter[str]]:
            cells, tally = self.answers(rows, judgement)
            return cells + (kept.cells(rows) if kept else []), tally

        for cells, tally in file.judged(answered):
            self._tally.update(tally)
            yield cells
        self._read += file.notes

    def answers(self, rows: Rows, judgement: Judgement) -> tuple[Cells, Counter[str]]:
        """The rows' `columns`, and how many of the rows each note is about."""
        ensemble = self.model.ensemble
        classes = np.array(self.model.classes, object)
        terms = TellingTerms(ensemble, judgement, TERMS_SHOWN).lines()
        columns_of = of_label_sets if ensemble.is_multi_label else of_single_labels
        familiarity, decision = decide(ensemble, judgement, self.min_accuracy)
        answers = np.stack(
            [*columns_of(judgement.answers, classes, terms), as_decimals(familiarity)]
        )
        is_blank = are_blank(rows) & ~judgement.has_evidence
        answers[:, is_blank] = ""
        is_text_only = judgement.has_evidence & (judgement.situations == UNLINKED)
        tally = {
            BLANK: is_blank.sum(),
            NO_EVIDENCE: np.sum(~judgement.has_evidence & ~is_blank),
            NO_LABEL: np.sum((answers[0] == "") & ~is_blank) if ensemble.is_multi_label else 0,
            TEXT_ONLY: is_text_only.sum() if ensemble.featuriser.links else 0,
        }
        for name in DECIDED if self.min_accuracy else [UNKNOWN]:
            tally[DECIDED[name]] = np.sum((decision == name) & ~is_blank)
        return [rows["id"].tolist(), *answers.tolist(), decision.tolist()], Counter(tally)


def of_single_labels(answers: Any, classes: NDArray, terms: list[str]) -> list[NDArray]:
    """The columns from `label` to `terms`."""
    labels = classes[answers.leaders]
    confidence = as_decimals(np.take_along_axis(answers.probabilities, answers.leaders, 1))
    return [labels[:, 0], confidence[:, 0], labels[:, 1], confidence[:, 1], objects(terms)]


def of_label_sets(answers: Any, classes: NDArray, terms: list[str]) -> list[NDArray]:
    """The same, with an entry for each label. The runner-up is the likeliest that was not given."""
    claims = Claims.of(answers)
    documents = np.arange(len(answers.scores))
    bounds = list(
        pairwise(np.searchsorted(claims.documents, [*documents, len(documents)]).tolist())
    )

    def joined(of_claims: list[str]) -> NDArray:
        return objects(JOINER.join(of_claims[start:stop]) for start, stop in bounds)

    labels = list(map(str, classes[claims.labels]))
    confidence = as_decimals(sigmoid(answers.scores[claims.documents, claims.labels]))
    second = np.where(answers.chosen, -np.inf, answers.scores).argmax(axis=1)
    runner_up = np.stack([classes[second], as_decimals(sigmoid(answers.scores[documents, second]))])
    runner_up[:, answers.chosen.all(axis=1)] = ""
    return [joined(labels), joined(confidence.tolist()), *runner_up, joined(terms)]


def as_decimals(probabilities: NDArray) -> NDArray:
    """As text. There are few distinct ones, so each is written once."""
    steps, which = np.unique(np.rint(probabilities * CONFIDENCE_STEPS), return_inverse=True)
    return np.where(
        np.isnan(steps), "", objects(f"{s / CONFIDENCE_STEPS:g}" for s in steps.tolist())
    )[which]
