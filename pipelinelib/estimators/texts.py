"""The texts and labels that the Python interface is given, read as a file's cells would be."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pipelinelib.classifier.examples import Examples
from pipelinelib.corpus.authors import apparent_separator, separate_authors
from pipelinelib.corpus.batches import as_rows, objects
from pipelinelib.corpus.documents import as_table
from pipelinelib.corpus.source import Reading
from pipelinelib.errors import InputError, suggestion
from pipelinelib.files.cells import CellError, as_list, as_text
from pipelinelib.files.columns import Cells
from pipelinelib.files.request import Request
from pipelinelib.files.tables import as_records

OPTIONAL_COLUMNS = ("id", "authors", "references", "year", "group", "vectors")
POINTING_COLUMNS = {"cited_by", "coauthors"}  # for the command, the graph files give these


def as_strings(texts: Any) -> list[str]:
    """A missing text is an empty one."""
    if isinstance(texts, str | bytes):
        raise InputError("Give a list of texts, not one text: put it in square brackets.")
    is_array = isinstance(texts, np.ndarray)
    if sparse.issparse(texts) or (is_array and texts.dtype.kind in "biuf"):
        raise InputError("Give texts, not numbers. For term counts, use CredenceClassifier.")
    if is_array and texts.shape[1:] not in ((), (1,)):
        raise InputError(f"Give one text for each document, not an array of shape {texts.shape}.")
    try:
        return [
            as_text(None if text is pd.NA else text)
            for text in (texts.ravel() if is_array else texts)
        ]
    except CellError:
        raise InputError("Give texts as a sequence of strings, or as a DataFrame.") from None


def as_frame(texts: Any) -> pd.DataFrame:
    if isinstance(texts, pd.DataFrame | Mapping):
        return pd.DataFrame(texts)
    return pd.DataFrame({"text": objects(as_strings(texts))})


def reading_of(frame: pd.DataFrame, trained: Mapping[str, Any]) -> Reading:
    """Each column under its usual name, or else under the one that a model's file had."""
    text = trained.get("text", ["text"])
    if "text" in frame or not set(text) <= set(frame):
        text = ["text"]
    if text[0] not in frame:
        hint = suggestion("text", map(str, frame)) or f" It has {list(frame)}."
        raise InputError(f"The DataFrame has no column 'text'.{hint}")
    columns = {key: key if key in frame else trained.get(key) for key in OPTIONAL_COLUMNS}
    found = {key: column for key, column in columns.items() if column in frame}
    return Reading(text=text, author_separator=trained.get("author_separator"), **found)


def cells_of(column: pd.Series) -> list[Any]:
    cells = column.astype(object).where(column.notna(), None).tolist()
    return [
        list(cell) if isinstance(cell, np.ndarray | tuple | set | frozenset) else cell
        for cell in cells
    ]


def as_document_rows(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """As in `Documents`."""
    if not len(frame):
        raise InputError("There are no texts.")
    named = [*reading.text, *filter(None, (getattr(reading, key) for key in OPTIONAL_COLUMNS))]
    places = [f"row {number}" for number in range(1, len(frame) + 1)]
    cells = Cells(places, {name: cells_of(frame[name]) for name in named})
    records = as_records(cells, reading.id or "", Request(reading, labelled=False))
    rows = as_table([as_rows([records], 1)])
    for name in POINTING_COLUMNS.intersection(frame):
        rows[name] = objects(map(as_list, cells_of(frame[name])))
    return rows


def training_rows(texts: Any) -> tuple[pd.DataFrame, Reading]:
    frame = as_frame(texts)
    reading = reading_of(frame, {})
    rows = as_document_rows(frame, reading)
    separator = apparent_separator(rows["authors"].tolist()) if reading.authors else None
    separate_authors(rows, separator)
    return rows, reading.model_copy(update={"author_separator": separator})


def new_examples(texts: Any, trained: Mapping[str, Any]) -> Examples:
    """`trained` is a model's reading."""
    if not isinstance(texts, pd.DataFrame | Mapping):
        return Examples(texts=as_strings(texts))  # which is much faster for one text
    return new_rows(texts, trained)[1]


def new_rows(texts: Any, trained: Mapping[str, Any]) -> tuple[pd.DataFrame, Examples]:
    """The same, with the rows as in `Documents`."""
    frame = as_frame(texts)
    reading = reading_of(frame, trained)
    if not trained.get("vectors"):  # whatever such a column holds, it is not for this model
        reading = reading.model_copy(update={"vectors": None})
    rows = as_document_rows(frame, reading)
    separate_authors(rows, reading.author_separator)
    given = {key for key in OPTIONAL_COLUMNS if getattr(reading, key)}
    given |= POINTING_COLUMNS & set(frame)
    link_columns = frozenset(given - {"group", "vectors"})
    return rows, replace(Examples.of_rows(rows), link_columns=link_columns)


def given_ids(texts: Any, number: int) -> list[Any]:
    """As they were given, and not as text. Without a column `id` they count from 1."""
    has_ids = isinstance(texts, pd.DataFrame | Mapping) and "id" in texts
    return list(texts["id"]) if has_ids else list(range(1, number + 1))


def as_blanks(table: pd.DataFrame) -> pd.Series:
    """An empty column that takes text, numbers and lists alike."""
    return pd.Series("", table.index, object)
