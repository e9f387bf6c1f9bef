"""Out-of-fold predictions: the record that every score and measure is computed from."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pipelinelib.corpus.stored import Half
from pipelinelib.files import arrow, parquet
from pipelinelib.stats.measures import within_break_even


class FoldPredictions:
    def __init__(self, half: Half) -> None:
        self.half = half
        self.methods: dict[str, tuple[NDArray, NDArray]] = {}

    def add(
        self, method: str, fold: int, classes: NDArray, best: NDArray, strength: NDArray
    ) -> None:
        """`best` indexes `classes`; each column of `strength` ranks the documents for one."""
        size, test = len(self.half.y), self.half.fold == fold
        predicted, ranked = self.methods.setdefault(method, (np.zeros(size, int), np.zeros(size)))
        predicted[test] = classes[best]
        ranked[test] = within_break_even(self.half.y[test], classes, strength)

    def write(self, path: Path, collection: str) -> None:
        half, labels = self.half, arrow.strings(self.half.classes)
        tables = [
            parquet.as_table(
                {
                    "collection": arrow.strings([collection] * len(predicted)),
                    "method": arrow.strings([method] * len(predicted)),
                    "id": half.ids,
                    "fold": half.fold,
                    "label": labels.take(arrow.to_arrow(half.y)),
                    "predicted": labels.take(arrow.to_arrow(predicted)),
                    "within_break_even": ranked,
                }
            ).take(arrow.to_arrow(half.tested))
            for method, (predicted, ranked) in self.methods.items()
        ]
        parquet.write(path, pa.concat_tables(tables))
