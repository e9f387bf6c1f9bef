"""A stored collection's halves, as the jobs that only count and classify need them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.files import arrow, parquet

HALVES = ("evolution", "validation")
FIXED_TEST = "test"  # the `half` of a fixed test set, which takes the validation half's place
NEVER_TESTED = -1  # the fold of its training documents there


def counts_of(documents: pa.Table) -> sparse.csr_array:
    terms, counts = (documents[name].combine_chunks() for name in ("terms", "counts"))
    indices, data, starts = (
        arrow.to_numpy(array).copy() for array in (terms.values, counts.values, terms.offsets)
    )
    return sparse.csr_array((data, indices, starts), (len(terms), indices.max(initial=-1) + 1))


@dataclass(frozen=True)
class Half:
    rows: NDArray  # positions in documents.parquet
    ids: pa.Array
    X: sparse.csr_array
    y: Any  # positions in `classes`; or for sets of labels, as in `label_sets`
    classes: list[str]
    fold: NDArray
    group: NDArray  # equal for documents that no split may part

    @property
    def folds(self) -> int:
        return int(self.fold.max()) + 1

    @property
    def tested(self) -> NDArray:
        """The positions of the documents that some fold tests."""
        return np.flatnonzero(self.fold != NEVER_TESTED)

    def training(self, fold: int) -> tuple[sparse.csr_array, NDArray]:
        return self.X[self.fold != fold], self.y[self.fold != fold]

    def test(self, fold: int) -> tuple[sparse.csr_array, NDArray]:
        return self.X[self.fold == fold], self.y[self.fold == fold]

    def columns(self, documents: Path, names: Iterable[str]) -> dict[str, list[Any]]:
        """Further columns of documents.parquet, for this half."""
        return parquet.read(documents, list(names)).take(arrow.to_arrow(self.rows)).to_pydict()


def half_rows(splits: pa.Table, half: str) -> NDArray:
    """Positions in `splits` of the documents of one half."""
    return np.flatnonzero([name == half for name in splits["half"].to_pylist()])


def are_test_rows(documents: Path) -> NDArray:
    """Which of a collection's documents are of its fixed test set."""
    with pq.ParquetFile(documents) as file:
        if "is_test" not in file.schema_arrow.names:
            return np.zeros(file.metadata.num_rows, bool)
        return np.array(file.read(["is_test"])["is_test"].to_pylist())


def load_half(documents: Path, splits: Path, half: str) -> Half:
    assigned = parquet.read(splits)
    chosen = half_rows(assigned, half)
    rows, y, fold = (arrow.to_numpy(assigned[name]) for name in ("row", "class", "fold"))
    if not len(chosen):
        chosen = np.arange(len(rows))
        fold = np.full(len(rows), NEVER_TESTED)
        fold[half_rows(assigned, FIXED_TEST)] = 0
    X = counts_of(parquet.read(documents, ["terms", "counts"]))[rows[chosen]]
    pa.default_memory_pool().release_unused()  # or Arrow keeps the whole collection's worth
    examples = arrow.to_arrow(rows[np.unique(y, return_index=True)[1]])
    return Half(
        rows[chosen],
        assigned["id"].combine_chunks().take(arrow.to_arrow(chosen)),
        X,
        y[chosen],
        parquet.read(documents, ["label"])["label"].take(examples).to_pylist(),
        fold[chosen],
        arrow.to_numpy(assigned["group"])[chosen],
    )
