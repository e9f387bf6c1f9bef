"""A reader's records, a bounded number at a time. Predicting needs no more, and so no pandas."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.limits import MAX_COUNT
from pipelinelib.corpus.tokenise import Tokeniser
from pipelinelib.errors import InputError
from pipelinelib.files.record import Records

BATCH_DOCUMENTS = 5000
BATCH_SCORES = 1_000_000
BATCH_CHARACTERS = 1 << 22

Rows = Any  # columns by name: a dict of arrays, or a DataFrame


def batches(found: Iterable[Records], classes: int = 1) -> Iterator[Rows]:
    """A reader's records as tables of bounded size.

    They are smaller if each row is to get a score for many `classes`.
    Rows are numbered here, before any is dropped, so that every command numbers them alike.
    """
    waiting: list[Records] = []
    most_documents = min(BATCH_DOCUMENTS, BATCH_SCORES // classes)
    first_number = 1
    documents = characters = 0
    for records in found:
        waiting.append(records)
        documents += len(records.text)
        characters += sum(map(len, records.text))
        if documents >= most_documents or characters > BATCH_CHARACTERS:
            yield as_rows(waiting, first_number)
            first_number += documents
            waiting = []
            documents = characters = 0
    if waiting:
        yield as_rows(waiting, first_number)


def as_rows(parts: Sequence[Records], first_number: int) -> Rows:
    rows = {
        name: objects(chain.from_iterable(column))
        for name, column in zip(Records._fields, zip(*parts, strict=True), strict=True)
    }
    rows["has_id"] = rows["id"].astype(bool)
    rows["id"] = objects(
        str(number) if given is None else given or f"#{number}"
        for number, given in enumerate(rows["id"], first_number)
    )
    order = ("id", "has_id", "labels", "year", "authors", "references", "group", "text", "place")
    optional = [
        name for name in ("venue", "vector", "cells") if any(x is not None for x in rows[name])
    ]
    return {name: rows[name] for name in (*order, *optional)}


def objects(values: Iterable[Any]) -> NDArray:
    """A column whose cells are lists, which NumPy must not take for a second axis."""
    return np.fromiter(values, object)


def are_blank(rows: Rows) -> NDArray:
    """Which rows have neither text nor links to be classified by."""
    is_blank = np.array([not text or text.isspace() for text in rows["text"].tolist()], bool)
    for name in {"authors", "references", "cited_by"}.intersection(rows):
        is_blank[is_blank] = [not len(links) for links in rows[name][is_blank]]
    return is_blank


def stacked_vectors(rows: Rows) -> NDArray:
    """The column `vector` as one array. Only a row without text may lack one, and gets zeros."""
    cells = rows["vector"].tolist()
    sizes = np.array([0 if cell is None else len(cell) for cell in cells])
    usual = np.bincount(sizes[sizes > 0], minlength=1).argmax()
    is_odd = np.where(sizes > 0, sizes != usual, ~are_blank(rows))
    if is_odd.any():
        size = sizes[is_odd.argmax()]
        fault = f"{size} numbers, where the other rows have {usual}" if size else "nothing"
        raise InputError(f"{rows['place'].tolist()[is_odd.argmax()]}: `vectors` has {fault}.")
    stacked = np.zeros((len(cells), usual), np.float32)
    stacked[sizes > 0] = [cell for cell, size in zip(cells, sizes, strict=True) if size]
    return stacked


def stated_counts(rows: Rows, tokeniser: Tokeniser) -> sparse.csr_array:
    """Of a format whose texts give terms and their counts in turn."""
    X = tokeniser.count_pairs(rows["text"].tolist())
    if X.nnz and X.data.max() > MAX_COUNT:
        place = rows["place"].tolist()[np.searchsorted(X.indptr, X.data.argmax(), "right") - 1]
        raise InputError(f"{place}: a count is over the limit of {MAX_COUNT:g}.")
    return X
