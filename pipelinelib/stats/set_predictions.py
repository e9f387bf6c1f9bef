"""Out-of-fold predictions of sets of labels, as `predictions` has them for one label."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.label_sets import label_lists, renumbered
from pipelinelib.corpus.stored import Half
from pipelinelib.files import parquet
from pipelinelib.stats.measures import among_first


class SetPredictions:
    """Of one method."""

    def __init__(self, documents: Half) -> None:
        self.documents = documents
        self.method = ""
        self.predicted: dict[int, list[str]] = {}  # by row
        self.ranked = np.zeros(documents.y.nnz)  # for each true label

    def add(
        self, method: str, fold: int, classes: NDArray, chosen: sparse.csr_array, strength: NDArray
    ) -> None:
        """`chosen` and `strength` have a column for each of `classes`."""
        y = self.documents.y
        rows = np.flatnonzero(self.documents.fold == fold)
        predicted = label_lists(renumbered(chosen, classes, y.shape[1]), self.documents.classes)
        self.method = method
        self.predicted.update(zip(rows.tolist(), predicted, strict=True))
        # For each class, its documents in this fold, and the place of each such label in `ranked`.
        places = sparse.csr_array((np.arange(y.nnz), y.indices, y.indptr), y.shape)[rows].tocsc()
        for column, label in zip(strength.T, classes, strict=True):
            own = slice(*places.indptr[label : label + 2])
            members = places.indices[own]
            self.ranked[places.data[own]] = among_first(column, len(members))[members]

    def write(self, path: Path, collection: str) -> None:
        documents = self.documents
        size = len(documents.fold)
        names = pa.list_(pa.string())
        columns: dict[str, Any] = {
            "collection": [collection] * size,
            "method": [self.method] * size,
            "id": documents.ids,
            "fold": documents.fold,
            "labels": pa.array(label_lists(documents.y, documents.classes), names),
            "predicted": pa.array(map(self.predicted.get, range(size)), names),
            "within_break_even": pa.ListArray.from_arrays(documents.y.indptr, self.ranked),
        }
        parquet.write(path, pa.table(columns).take(documents.tested))
