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
    "year": pa.int32(),
    "authors": TEXTS,
    "references": TEXTS,
    "cited_by": TEXTS,
}


@dataclass
class Documents:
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


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Batches of bounded size. A record without an id gets its number, counting from 1."""
    batch: list[Record] = []
    characters = 0
    for number, record in enumerate(records, 1):
        record.id = str(number) if record.id is None else record.id or f"#{number}"
        batch.append(record)
        characters += len(record.text)
        if len(batch) == BATCH_DOCUMENTS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def digest(text: str) -> int:
    return int.from_bytes(hashlib.sha1(text.encode(errors="replace")).digest()[:8], "big")


def excerpt(text: str) -> str:
    return " ".join(text.lstrip()[:EXCERPT_LENGTH].encode(errors="replace").decode().split())


def vectorise(
    records: Sequence[Record], tokeniser: Tokeniser, counted: bool
) -> tuple[pd.DataFrame, sparse.csr_array]:
    texts = [record.text for record in records]
    X = tokeniser.count_pairs(texts) if counted else tokeniser.count(texts)
    if X.nnz and X.data.max() > MAX_COUNT:
        place = records[np.searchsorted(X.indptr, X.data.argmax(), "right") - 1].place
        raise InputError(f"{place}: a count is over the limit of {MAX_COUNT:g}.")
    rows = {
        "id": [record.id for record in records],
        "label": [record.labels for record in records],
        "year": pd.array([record.year for record in records], "Int32"),
        "authors": [record.authors for record in records],
        "references": [record.references for record in records],
        "excerpt": ["" if counted else excerpt(text) for text in texts],
        "place": [record.place for record in records],
        "text_key": np.array(
            [digest(t) if (t := text.strip()) else 0 for text in texts], np.uint64
        ),
    }
    return pd.DataFrame(rows), X
