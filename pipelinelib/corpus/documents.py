"""Documents in memory: a table about them, their term counts, and the terms."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.batches import Rows
from pipelinelib.corpus.stored import counts_of
from pipelinelib.corpus.tokenise import Tokens, with_sorted_terms
from pipelinelib.files import parquet

EXCERPT_LENGTH = 200
TEXTS = pa.list_(pa.string())
COLUMN_TYPES = {
    "label": pa.string(),
    "labels": TEXTS,
    "overruled": TEXTS,
    "text": pa.large_string(),
    "year": pa.int32(),
    "authors": TEXTS,
    "references": TEXTS,
    "cited_by": TEXTS,
    "coauthors": TEXTS,
    "group": pa.string(),
    "venue": pa.string(),
    "vector": pa.list_(pa.float32()),
}


@dataclass
class Documents:
    """`rows` has a row for each document, `X` its counts of the terms in `vocabulary`.

    A row has the document's `id`, `place`, whole `text`, links and list of `labels`.
    That list is None if it is not labelled yet. `label` is its class where it has exactly one.
    """

    rows: pd.DataFrame
    X: sparse.csr_array
    vocabulary: Sequence[str]
    tokens: Tokens | None = None  # not stored, but it saves tokenising texts that were just read

    def where(self, chosen: Any) -> "Documents":
        places = np.flatnonzero(chosen)
        rows = self.rows.iloc[places].reset_index(drop=True)
        tokens = self.tokens.of_texts(places) if self.tokens else None
        return Documents(rows, self.X[places], self.vocabulary, tokens)

    @property
    def labels(self) -> NDArray:
        return self.rows["label"].to_numpy(object)

    @property
    def are_labelled(self) -> NDArray:
        return self.rows["labels"].notna().to_numpy()

    def with_sorted_terms(self) -> "Documents":
        """Only the terms that occur, in sorted order."""
        return Documents(self.rows, *with_sorted_terms(self.X, self.vocabulary), self.tokens)

    def save(self, documents: Path, vocabulary: Path | None = None) -> None:
        rows = self.rows.assign(excerpt=excerpts(self.rows), **self._keys())
        columns = {
            name: pa.array(rows[name], COLUMN_TYPES.get(name), from_pandas=True) for name in rows
        }
        for name, values in (("terms", self.X.indices.astype(np.int32)), ("counts", self.X.data)):
            columns[name] = pa.ListArray.from_arrays(self.X.indptr.astype(np.int32), values)
        parquet.write(documents, pa.table(columns))
        if vocabulary:
            parquet.write(vocabulary, pa.table({"term": pa.array(self.vocabulary, pa.string())}))

    def _keys(self) -> dict[str, NDArray]:
        """Signatures by which to know a document again in another collection."""
        # With the whole labelling in it, this matches only the same file read for other columns.
        places = pd.util.hash_pandas_object(self.rows[["place", "label"]], index=False).to_numpy()
        texts = np.fromiter(map(text_key, self.rows["text"].tolist()), np.uint64)
        return {"text_key": texts, "place_key": places + places.sum()}

    @classmethod
    def load(cls, documents: Path, vocabulary: Path) -> "Documents":
        table, terms = parquet.read(documents), parquet.read(vocabulary)["term"].to_pylist()
        return cls(table.drop_columns(["terms", "counts"]).to_pandas(), counts_of(table), terms)


def as_table(batches: Sequence[Rows]) -> pd.DataFrame:
    """The batches' rows, as `Documents` has them."""
    columns: dict[str, Any] = {
        name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]
    }
    for name in ("id", "group", "text", "place"):
        columns[name] = strings(columns[name])
    years = pa.array(columns["year"], pa.int32())
    columns["year"] = years.to_pandas(types_mapper=lambda _: pd.Int32Dtype())
    return pd.DataFrame(columns, copy=False)


def strings(values: Sequence[str | None]) -> pd.Series:
    """A column of text. Arrow makes one several times as fast as pandas."""
    return pa.array(values, pa.large_string()).to_pandas()


def text_key(text: str) -> int:
    """Equal for equal texts, and 0 for a blank one."""
    text = text.strip()
    return int.from_bytes(hashlib.sha1(text.encode()).digest()[:8], "big") if text else 0


def excerpts(rows: pd.DataFrame) -> list[str]:
    return [" ".join(text.lstrip()[:EXCERPT_LENGTH].split()) for text in rows["text"].tolist()]
