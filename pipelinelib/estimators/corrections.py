"""Corrections, as the Python interface takes them: files, DataFrames, or a list of either."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.corpus.batches import objects
from pipelinelib.errors import InputError
from pipelinelib.estimators.labels import as_tuples
from pipelinelib.estimators.texts import cells_of
from pipelinelib.review.corrections import corrected, with_new_rows
from pipelinelib.review.sheets import CORRECTED, Correction, filled_in, read_corrections


def given_corrections(sheets: Any) -> list[Correction]:
    if sheets is None:
        return []
    if isinstance(sheets, str | PathLike):
        return read_corrections([Path(sheets)])
    if isinstance(sheets, pd.DataFrame):
        return list(filled_in(placed_rows(sheets)))
    return [correction for sheet in sheets for correction in given_corrections(sheet)]


def placed_rows(sheet: pd.DataFrame) -> Iterator[tuple[str, dict[str, Any]]]:
    if CORRECTED not in sheet:
        raise InputError(f"The corrections have no column {CORRECTED!r}.")
    columns = [cells_of(column) for _, column in sheet.items()]
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        yield f"The corrections, row {number}", dict(zip(map(str, sheet), cells, strict=True))


def with_corrections(
    rows: pd.DataFrame, labels: NDArray, sheets: Any
) -> tuple[pd.DataFrame, NDArray]:
    """The rows with their `labels`, and the labels. Any documents that `next` added come last."""
    rows = rows.assign(labels=objects(as_tuples(labels)))
    corrections = given_corrections(sheets)
    if not corrections:
        return rows, labels
    multi_label = isinstance(labels[0], tuple)
    rows, _ = corrected(with_new_rows(rows, corrections, None), corrections, multi_label)
    if multi_label:
        return rows, rows["labels"].to_numpy()
    return rows, np.array(rows["label"].tolist(), labels.dtype)
