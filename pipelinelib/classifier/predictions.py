"""Label new documents with a saved model, a batch at a time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.decision import sigmoid
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.explanation import Claims, TellingTerms
from pipelinelib.classifier.features import UNLINKED
from pipelinelib.classifier.model import Model
from pipelinelib.corpus.authors import separate_authors
from pipelinelib.corpus.batches import (
    BATCH_DOCUMENTS,
    Rows,
    are_blank,
    batches,
    objects,
    stated_counts,
)
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.corpus.label_sets import JOINER
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.tokenise import Tokeniser, with_sorted_terms
from pipelinelib.errors import InputError, counted
from pipelinelib.files.formats import open_records
from pipelinelib.files.request import COUNTED_FORMATS, Request
from pipelinelib.progress import progress
from pipelinelib.threads import streamed, thread_count

if TYPE_CHECKING:  # it imports pandas
    from pipelinelib.corpus.documents import Documents

HEADER = ("id", "label", "confidence", "runner_up", "runner_up_confidence", "terms")
TERMS_SHOWN = 5
# The rest of a reading describes one file, not the kind of document.
CARRIED_OVER = ("text", "id", "authors", "author_separator", "references", "vectors")
BLANK = "Left {} without a label, for lack of any text."
UNKNOWN = "The model knows no term or link of {}, so each label there is only a guess."
NO_LABEL = "No label applies to {}."
TEXT_ONLY = "Found no links for {}, and went by the text alone."

CONFIDENCE_STEPS = 10_000
MOST_THREADS = 4  # reading and writing, which only one does, cannot keep more of them busy

Columns = list[list[Any]]  # of some documents, as in HEADER


class Predictor:
    """Gives a row for every document, and then an account of them."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._read: list[str] = []
        self._tally = Counter[str]()

    def notes(self) -> list[str]:
        tally = [said.format(counted(n, "document")) for said, n in self._tally.items() if n]
        return self._read + tally

    def of_documents(self, documents: "Documents", vectors: NDArray | None) -> Iterator[Columns]:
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
            yield self._tallied(*self._answers(some.rows, examples))

    def of_file(self, path: Path, options: Mapping[str, Any], graphs: Graphs) -> Iterator[Columns]:
        """`path` is read as the model's own documents were, except for `options`."""
        model = self.model
        featuriser = model.ensemble.featuriser
        if "vectors" in options and (featuriser.encoder or not featuriser.vectors):
            raise InputError(
                "The model was not trained on your own vectors, so leave out `vectors`."
            )
        carried = [*CARRIED_OVER, *["year"] * bool(featuriser.years)]
        settings = {key: value for key, value in model.reading.items() if key in carried}
        reading = Reading.checked(settings | dict(options))
        request = Request(reading, labelled=False)
        with open_records(path, request, usual=model.format) as (name, records):
            is_counted = name in COUNTED_FORMATS
            if is_counted != (model.format in COUNTED_FORMATS):
                raise InputError(
                    f"{path} is in the format {name} and the model was trained on {model.format}: "
                    "one holds text, the other numbered terms."
                )

            def answered(rows: Rows) -> tuple[Columns, Counter[str]]:
                separate_authors(rows, reading.author_separator)
                graphs.add_to(rows, path.name)
                return self._answers(rows, self._examples_of(rows, is_counted))

            # An encoder shares out its own work, which is most of it.
            threads = 1 if featuriser.encoder else min(thread_count(), MOST_THREADS)
            answers = streamed(
                answered, batches(records, len(model.classes)), threads, ahead=threads
            )
            total = 0
            for columns, tally in progress(answers, None, f"classifying {path.name}", "batch"):
                total += len(columns[0])
                yield self._tallied(columns, tally)
        self._read += [f"Read {counted(total, 'document')} from {path.name}."]
        self._read += request.remarks.sentences()

    def _tallied(self, columns: Columns, tally: Counter[str]) -> Columns:
        self._tally.update(tally)
        return columns

    def _examples_of(self, rows: Rows, is_counted: bool) -> Examples:
        featuriser = self.model.ensemble.featuriser
        if featuriser.links or featuriser.years or "vector" in rows:
            examples = Examples.of_rows(rows)
        else:
            examples = Examples(texts=rows["text"].tolist())
        if not is_counted:
            return examples
        tokeniser = Tokeniser()
        counts = stated_counts(rows, tokeniser)
        counts, vocabulary = with_sorted_terms(counts, list(tokeniser.columns))
        return replace(examples, counts=counts, vocabulary=vocabulary)

    def _answers(self, rows: Rows, examples: Examples) -> tuple[Columns, Counter[str]]:
        """The rows' columns, and how many of the rows each note is about."""
        ensemble = self.model.ensemble
        judgement = ensemble.judge(examples)
        classes = np.array(self.model.classes, object)
        terms = TellingTerms(ensemble, judgement, TERMS_SHOWN).lines()
        columns_of = of_label_sets if ensemble.is_multi_label else of_single_labels
        answers = np.stack(columns_of(judgement.answers, classes, terms))
        is_blank = are_blank(rows) & ~judgement.has_evidence
        answers[:, is_blank] = ""
        is_text_only = judgement.has_evidence & (judgement.situations == UNLINKED)
        tally = {
            BLANK: is_blank.sum(),
            UNKNOWN: np.sum(~judgement.has_evidence & ~is_blank),
            NO_LABEL: np.sum((answers[0] == "") & ~is_blank) if ensemble.is_multi_label else 0,
            TEXT_ONLY: is_text_only.sum() if ensemble.featuriser.links else 0,
        }
        return [rows["id"].tolist(), *answers.tolist()], Counter(tally)


def of_single_labels(answers: Any, classes: NDArray, terms: list[str]) -> list[NDArray]:
    """The columns of `HEADER` that follow the id."""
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
    return objects(f"{step / CONFIDENCE_STEPS:g}" for step in steps.tolist())[which]
