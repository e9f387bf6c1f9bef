"""A file of new documents, read as a model's own were, and judged a batch at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pipelinelib.classifier.ensemble import Judgement
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.model import Model
from pipelinelib.corpus.authors import separate_authors
from pipelinelib.corpus.batches import Rows, batches, stated_counts
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.tokenise import Tokeniser, with_sorted_terms
from pipelinelib.errors import InputError, counted
from pipelinelib.files.formats import open_records
from pipelinelib.files.kept import Kept, kept_names, whole_rows
from pipelinelib.files.record import Records
from pipelinelib.files.request import COUNTED_FORMATS, Request
from pipelinelib.files.sheets import Column
from pipelinelib.progress import progress
from pipelinelib.threads import streamed, thread_count

T = TypeVar("T")
# The rest of a reading describes one file, not the kind of document.
CARRIED_OVER = ("text", "id", "authors", "author_separator", "references", "vectors")
ABOUT_LABELS = ("label", "label_separator", "blank_labels", "label_level")
MOST_THREADS = 4  # reading and writing, which only one does, cannot keep more of them busy


@dataclass
class NewFile:
    model: Model
    path: Path
    options: Mapping[str, Any]  # in which it differs from the model's own documents
    graphs: Graphs
    labelled: bool = False
    keeps_cells: bool = False
    notes: list[str] = field(default_factory=list)  # on what was read, once it has been

    @cached_property
    def reading(self) -> Reading:
        ensemble = self.model.ensemble
        featuriser = ensemble.featuriser
        if "vectors" in self.options and (featuriser.encoder or not featuriser.vectors):
            raise InputError(
                "The model was not trained on your own vectors, so leave out `vectors`."
            )
        carried = [*CARRIED_OVER, *["year"] * bool(featuriser.years), *ABOUT_LABELS * self.labelled]
        settings = {key: value for key, value in self.model.reading.items() if key in carried}
        return Reading.checked(settings | {"multi_label": ensemble.is_multi_label, **self.options})

    def keep(self, asked: Sequence[str] | None, own: Sequence[Column]) -> Kept:
        """The `asked` columns, or all if none is named. From now on, rows have their `cells`."""
        if asked is None:
            return Kept([], own, self.reading)
        self.keeps_cells = True
        with self._records(Request(self.reading, self.labelled, True)) as records:
            rows = (row for some in records for row in whole_rows(some.cells, some.text))
            return Kept(kept_names(asked, rows, self.path.name), own, self.reading)

    def judged(self, work: Callable[[Rows, Judgement], T]) -> Iterator[T]:
        """What `work` makes of each batch, in order. It may run in several threads at once."""
        reading = self.reading
        request = Request(reading, self.labelled, self.keeps_cells)

        def judge(rows: Rows) -> tuple[int, T]:
            separate_authors(rows, reading.author_separator)
            self.graphs.add_to(rows, self.path.name)
            return len(rows["id"]), work(rows, self.model.ensemble.judge(self._examples(rows)))

        # An encoder shares out its own work, which is most of it.
        threads = 1 if self.model.ensemble.featuriser.encoder else min(thread_count(), MOST_THREADS)
        total = 0
        with self._records(request) as records:
            done = streamed(judge, batches(records, len(self.model.classes)), threads, threads)
            for size, result in progress(done, None, f"classifying {self.path.name}", "batch"):
                total += size
                yield result
        self.notes = [f"Read {counted(total, 'document')} from {self.path.name}."]
        self.notes += request.remarks.sentences()

    @contextmanager
    def _records(self, request: Request) -> Iterator[Iterator[Records]]:
        trained_on = self.model.format
        with open_records(self.path, request, usual=trained_on) as (name, records):
            if (name in COUNTED_FORMATS) != (trained_on in COUNTED_FORMATS):
                raise InputError(
                    f"{self.path} is in the format {name} and the model was trained on "
                    f"{trained_on}: one holds text, the other numbered terms."
                )
            yield records

    def _examples(self, rows: Rows) -> Examples:
        featuriser = self.model.ensemble.featuriser
        if featuriser.links or featuriser.years or "vector" in rows:
            examples = Examples.of_rows(rows)
        else:
            examples = Examples(texts=rows["text"].tolist())
        if self.model.format not in COUNTED_FORMATS:
            return examples
        tokeniser = Tokeniser()
        counts = stated_counts(rows, tokeniser)
        counts, vocabulary = with_sorted_terms(counts, list(tokeniser.columns))
        return replace(examples, counts=counts, vocabulary=vocabulary)
