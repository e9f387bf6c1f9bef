"""Documents in memory: a table about them, their term counts, and the terms."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.limits import MAX_COUNT
from pipelinelib.corpus.stored import counts_of
from pipelinelib.corpus.tokenise import Tokeniser
from pipelinelib.errors import InputError
from pipelinelib.files import parquet
from pipelinelib.files.record import Record

BATCH_DOCUMENTS = 5000
BATCH_CHARACTERS = 1 << 23
EXCERPT_LENGTH = 200
TEXTS = pa.list_(pa.string())
COLUMN_TYPES = {
    "label": pa.string(),
    "labels": TEXTS,
    "text": pa.large_string(),
    "year": pa.int32(),
    "authors": TEXTS,
    "references": TEXTS,
    "cited_by": TEXTS,
}


@dataclass
class Documents:
    """`rows` has a row for each document, `X` its counts of the terms in `vocabulary`.

    A row has the document's `id`, `place`, whole `text`, links and list of `labels`.
    `label` is its class where it has exactly one.
    """

    rows: pd.DataFrame
    X: sparse.csr_array
    vocabulary: Sequence[str]

    def where(self, chosen: Any) -> "Documents":
        places = np.flatnonzero(chosen)
        rows = self.rows.iloc[places].reset_index(drop=True)
        return Documents(rows, self.X[places], self.vocabulary)

    @property
    def labels(self) -> NDArray:
        return self.rows["label"].to_numpy(object)

    def for_training(self) -> "Documents":
        """The labelled documents, with their own terms only."""
        labelled = self.where(self.rows["label"].notna())
        if labelled.rows["label"].nunique() < 2:
            raise InputError(
                f"Training needs two classes, and every label is {labelled.labels[0]!r}."
            )
        return labelled.with_sorted_terms()

    def with_sorted_terms(self) -> "Documents":
        """Only the terms that occur, in sorted order."""
        used = np.flatnonzero(np.bincount(self.X.indices, minlength=len(self.vocabulary)))
        order = np.array(sorted(used.tolist(), key=self.vocabulary.__getitem__), int)
        column = np.zeros(len(self.vocabulary), np.int32)
        column[order] = np.arange(len(order))
        X = sparse.csr_array(
            (self.X.data, column[self.X.indices], self.X.indptr), (len(self.rows), len(order))
        )
        # Two transpositions sort the rows in linear time.
        return Documents(self.rows, X.tocsc().tocsr(), [self.vocabulary[i] for i in order])

    def save(self, documents: Path, vocabulary: Path) -> None:
        columns = {
            name: pa.array(self.rows[name], COLUMN_TYPES.get(name), from_pandas=True)
            for name in self.rows
        }
        for name, values in (("terms", self.X.indices.astype(np.int32)), ("counts", self.X.data)):
            columns[name] = pa.ListArray.from_arrays(self.X.indptr.astype(np.int32), values)
        parquet.write(documents, pa.table(columns))
        parquet.write(vocabulary, pa.table({"term": pa.array(self.vocabulary, pa.string())}))

    @classmethod
    def load(cls, documents: Path, vocabulary: Path) -> "Documents":
        table, terms = parquet.read(documents), parquet.read(vocabulary)["term"].to_pylist()
        return cls(table.drop_columns(["terms", "counts"]).to_pandas(), counts_of(table), terms)


def batches(records: Iterable[Record]) -> Iterator[pd.DataFrame]:
    """The records as tables of bounded size."""
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(record.text)
        if len(batch) == BATCH_DOCUMENTS or characters > BATCH_CHARACTERS:
            yield as_rows(batch)
            batch = []
            characters = 0
    if batch:
        yield as_rows(batch)


def as_rows(records: Sequence[Record]) -> pd.DataFrame:
    columns = {
        "id": [record.id for record in records],
        "has_id": [record.has_id for record in records],
        "labels": [record.labels for record in records],
        "year": pd.array([record.year for record in records], "Int32"),
        "authors": [record.authors for record in records],
        "references": [record.references for record in records],
        "text": [record.text for record in records],
        "place": [record.place for record in records],
    }
    return pd.DataFrame(columns)


def are_blank(rows: pd.DataFrame) -> NDArray:
    """Which rows have neither text nor links to be classified by."""
    is_blank = (rows["text"].str.strip() == "").to_numpy(copy=True)
    for name in {"authors", "references", "cited_by"}.intersection(rows):
        is_blank[is_blank] = [not len(links) for links in rows[name][is_blank]]
    return is_blank


def count_terms(rows: pd.DataFrame, tokeniser: Tokeniser, counted: bool) -> sparse.csr_array:
    """If `counted`, a text gives terms and their counts in turn."""
    texts = rows["text"].tolist()
    X = tokeniser.count_pairs(texts) if counted else tokeniser.count(texts)
    if X.nnz and X.data.max() > MAX_COUNT:
        place = rows["place"].iloc[np.searchsorted(X.indptr, X.data.argmax(), "right") - 1]
        raise InputError(f"{place}: a count is over the limit of {MAX_COUNT:g}.")
    return X


def text_key(text: str) -> int:
    """Equal for equal texts, and 0 for a blank one."""
    text = text.strip()
    return int.from_bytes(hashlib.sha1(text.encode()).digest()[:8], "big") if text else 0


def excerpt(text: str) -> str:
    return " ".join(text.lstrip()[:EXCERPT_LENGTH].split())
