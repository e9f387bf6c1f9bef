"""Label new documents with a saved model, a batch at a time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.explanation import TellingTerms
from pipelinelib.classifier.features import UNLINKED
from pipelinelib.classifier.model import Model
from pipelinelib.corpus.authors import separate_authors
from pipelinelib.corpus.batches import Rows, are_blank, batches, count_terms
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.tokenise import Tokeniser, with_sorted_terms
from pipelinelib.errors import InputError, counted
from pipelinelib.files.formats import FORMATS, open_records
from pipelinelib.files.request import Request
from pipelinelib.progress import progress

if TYPE_CHECKING:  # it imports pandas
    from pipelinelib.corpus.documents import Documents

HEADER = ("id", "label", "confidence", "runner_up", "runner_up_confidence", "terms")
TERMS_SHOWN = 5
# The rest of a reading describes one file, not the kind of document.
CARRIED_OVER = ("text", "id", "authors", "author_separator", "references")
BLANK = "Left {} without a label, for lack of any text."
UNKNOWN = "The model knows no term or link of {}, so each label there is only a guess."
TEXT_ONLY = "Found no links for {}, and went by the text alone."

Row = tuple[Any, ...]  # as in HEADER


class Predictor:
    """Gives a row for every document, and then an account of them."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._read: list[str] = []
        self._tally = Counter[str]()

    def notes(self) -> list[str]:
        tally = [said.format(counted(n, "document")) for said, n in self._tally.items() if n]
        return self._read + tally

    def of_documents(self, documents: "Documents") -> Iterator[Row]:
        if len(documents.rows):
            yield from self._answers(documents.rows, Examples.of_documents(documents))

    def of_file(self, path: Path, options: Mapping[str, Any], graphs: Graphs) -> Iterator[Row]:
        """`path` is read as the model's own documents were, except for `options`."""
        model = self.model
        carried = [*CARRIED_OVER, *["year"] * bool(model.ensemble.featuriser.years)]
        settings = {key: value for key, value in model.reading.items() if key in carried}
        reading = Reading.checked(settings | dict(options))
        request = Request(reading, labelled=False)
        total = 0
        with open_records(path, request, usual=model.format) as (name, records):
            is_counted = FORMATS[name].counted
            if is_counted != FORMATS[model.format].counted:
                raise InputError(
                    f"{path} is in the format {name} and the model was trained on {model.format}: "
                    "one holds text, the other numbered terms."
                )
            for rows in progress(batches(records), None, f"classifying {path.name}", "batch"):
                separate_authors(rows, reading.author_separator)
                graphs.add_to(rows, path.name)
                total += len(rows["id"])
                yield from self._answers(rows, examples_of(rows, is_counted))
        self._read += [f"Read {counted(total, 'document')} from {path.name}."]
        self._read += request.remarks.sentences()

    def _answers(self, rows: Rows, examples: Examples) -> Iterator[Row]:
        judgement = self.model.ensemble.judge(examples)
        leaders = judgement.answers.leaders
        labels = np.array(self.model.classes, object)[leaders]
        confidence = np.take_along_axis(judgement.answers.probabilities, leaders, axis=1).round(4)
        terms = TellingTerms(self.model.ensemble, judgement, TERMS_SHOWN).lines()
        columns = rows["id"], labels[:, 0], confidence[:, 0], labels[:, 1], confidence[:, 1], terms
        table = np.column_stack([np.asarray(column, object) for column in columns])
        is_blank = are_blank(rows) & ~judgement.has_evidence
        table[is_blank, 1:] = ""
        self._tally[BLANK] += is_blank.sum()
        self._tally[UNKNOWN] += np.sum(~judgement.has_evidence & ~is_blank)
        if self.model.ensemble.featuriser.links:
            self._tally[TEXT_ONLY] += np.sum(
                judgement.has_evidence & (judgement.situations == UNLINKED)
            )
        return map(tuple, table.tolist())


def examples_of(rows: Rows, is_counted: bool) -> Examples:
    examples = Examples.of_rows(rows)
    if not is_counted:
        return examples
    tokeniser = Tokeniser()
    counts = count_terms(rows, tokeniser, counted=True)
    counts, vocabulary = with_sorted_terms(counts, list(tokeniser.columns))
    return replace(examples, counts=counts, vocabulary=vocabulary)
