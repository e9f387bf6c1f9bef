"""Label new documents with a saved model, a batch at a time."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from pipelinelib.corpus.authors import separate_authors
from pipelinelib.corpus.documents import Documents, are_blank, batches, count_terms
from pipelinelib.corpus.source import Reading
from pipelinelib.corpus.tokenise import Tokeniser
from pipelinelib.errors import InputError, counted
from pipelinelib.estimators.model import Model
from pipelinelib.files.formats import FORMATS, open_records
from pipelinelib.files.request import Request
from pipelinelib.progress import progress

HEADER = ("id", "label", "confidence", "runner_up", "runner_up_confidence", "terms")
TERMS_SHOWN = 5
# The rest of a reading describes one file, not the kind of document.
CARRIED_OVER = ("text", "id", "authors", "author_separator", "references", "language")


def new_documents(
    model: Model, path: Path, options: Mapping[str, Any], notes: list[str]
) -> Iterator[Documents]:
    """Read `path` as the model's own documents were read, except for `options`.

    Once all is read, `notes` has gained an account of it.
    """
    intake = model.intake
    carried = [*CARRIED_OVER, *["year"] * bool(model.classifier.graph_.years)]
    settings = {key: value for key, value in intake["reading"].items() if key in carried}
    reading = Reading.checked(settings | dict(options))
    request = Request(reading, labelled=False)
    total = 0
    with open_records(path, request, usual=intake["format"]) as (name, records):
        is_counted = FORMATS[name].counted
        if is_counted != FORMATS[intake["format"]].counted:
            raise InputError(
                f"{path} is in the format {name} and the model was trained on {intake['format']}: "
                "one holds text, the other numbered terms."
            )
        for rows in progress(batches(records), None, f"classifying {path.name}", "batch"):
            separate_authors(rows, reading.author_separator)
            tokeniser = Tokeniser(reading.language, intake["stop_words"])  # new, so it cannot grow
            X = count_terms(rows, tokeniser, is_counted)
            total += len(rows)
            yield Documents(rows, X, list(tokeniser.columns))
    notes += [f"Read {counted(total, 'document')} from {path.name}.", *request.remarks.sentences()]


def prediction_rows(model: Model, parts: Iterable[Documents]) -> Iterator[tuple[Any, ...]]:
    classifier, column_of = model.classifier, {term: i for i, term in enumerate(model.vocabulary)}
    for documents in (part for part in parts if len(part.rows)):
        columns = np.array([column_of.get(term, -1) for term in documents.vocabulary], int)
        known = np.flatnonzero(columns >= 0)
        shape = (len(columns), len(column_of))
        X = documents.X @ sparse.csr_array((np.ones(len(known)), (known, columns[known])), shape)
        X.sort_indices()
        probabilities = classifier.predict_proba(X, documents.rows)
        ranked = np.argsort(-probabilities, axis=1, kind="stable")[:, :2]
        confidence = np.take_along_axis(probabilities, ranked, axis=1).round(4)
        labels = classifier.classes_[ranked]
        terms = strongest(classifier.evidence(X, *ranked.T), model.vocabulary)
        answers = zip(
            documents.rows["id"],
            labels[:, 0],
            confidence[:, 0],
            labels[:, 1],
            confidence[:, 1],
            terms,
            strict=True,
        )
        is_blank = are_blank(documents.rows) & (np.diff(documents.X.indptr) == 0)
        for answer, has_none in zip(answers, is_blank, strict=True):
            yield (answer[0], *[""] * (len(HEADER) - 1)) if has_none else answer


def strongest(evidence: sparse.csr_array, vocabulary: list[str]) -> Iterator[str]:
    for start, stop in pairwise(evidence.indptr.tolist()):
        order = start + np.argsort(-evidence.data[start:stop], kind="stable")[:TERMS_SHOWN]
        yield " ".join(
            vocabulary[term] for term in evidence.indices[order[evidence.data[order] > 0]]
        )
