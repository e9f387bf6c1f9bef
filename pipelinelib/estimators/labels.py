"""The labels that the Python interface is given: a class for each document, or several."""

import warnings
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets

from pipelinelib.corpus.batches import objects
from pipelinelib.corpus.label_sets import named
from pipelinelib.corpus.labels import refuse_non_labels
from pipelinelib.errors import InputError
from pipelinelib.estimators.inputs import refuse_missing_labels

LISTS = (list, tuple, set, frozenset, np.ndarray)


class GivenLabels(NamedTuple):
    labels: NDArray  # as in `Labelled`
    columns: NDArray | None = None  # the classes, if they came as a column of 0 and 1 for each


def training_labels(y: Any, documents: int) -> GivenLabels:
    given = given_labels(y, documents)
    label_sets = as_tuples(given.labels)
    as_text = [tuple(map(str, labels)) for labels in label_sets]
    refuse_non_labels(as_text, "The labels", "y")
    with warnings.catch_warnings(action="ignore"):  # that there are many classes, as just judged
        check_classification_targets(np.array(list({*chain(*label_sets)})))
    return given


def as_tuples(labels: NDArray) -> list[tuple[Any, ...]]:
    return [cell if isinstance(cell, tuple) else (cell,) for cell in labels.tolist()]


def given_labels(y: Any, documents: int) -> GivenLabels:
    if y is None or isinstance(y, str):
        raise InputError("Give a label for each text.")
    if sparse.issparse(y):
        y = y.toarray()
    is_table = getattr(y, "ndim", 1) == 2
    cells = np.asarray(y).tolist() if is_table else list(y)
    if len(cells) != documents:
        raise InputError(f"There are {documents:,} texts and {len(cells):,} labels.")
    if is_table and y.shape[1] == 1:
        cells = [cell for (cell,) in cells]
    if not any(isinstance(cell, LISTS) for cell in cells):
        return GivenLabels(checked_classes(cells))
    if are_flags(cells):
        columns = np.asarray(y.columns) if isinstance(y, pd.DataFrame) else np.arange(len(cells[0]))
        return GivenLabels(named(sparse.csr_array(np.array(cells, bool)), columns), columns)
    if is_table and not isinstance(cells[0][0], str):
        raise InputError("A table of labels must hold only 0 and 1, with a column for each label.")
    return GivenLabels(label_tuples(cells))


def are_flags(cells: list[Any]) -> bool:
    if not all(isinstance(cell, list | tuple | np.ndarray) for cell in cells):
        return False
    lengths = set(map(len, cells))
    return len(lengths) == 1 and min(lengths) > 1 and set(chain.from_iterable(cells)) <= {0, 1}


def label_tuples(cells: list[Any]) -> NDArray:
    """Among lists, a lone class is a list of one."""
    lists = [list(cell) if isinstance(cell, LISTS) else [cell] for cell in cells]
    refuse_missing_labels(objects(None if any(map(pd.isna, row)) else "" for row in lists))
    flat = iter(checked_classes(list(chain.from_iterable(lists))).tolist())
    return objects(tuple(dict.fromkeys(islice(flat, len(row)))) for row in lists)


def checked_classes(cells: list[Any]) -> NDArray:
    """As they were given."""
    refuse_missing_labels(objects(cells))
    texts = sum(isinstance(cell, str) for cell in cells)
    if 0 < texts < len(cells):
        raise InputError("The labels mix text and numbers. Make them all the one or the other.")
    return objects(map(str, cells)) if texts else np.array(cells)
