"""Documents' classes as numbers.

Throughout, `y` is either a class number for each document, or, where documents may have several
labels, a sparse matrix of shape (documents, classes) that is true at each label.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.errors import InputError

JOINER = "; "  # of several labels in one cell
NO_LABEL = "[]"  # in a cell where a blank would mean "not labelled yet"

Targets = Any  # a `y` of either form


def is_multi_label(y: Targets) -> bool:
    return sparse.issparse(y)


def numbered(labels: NDArray) -> tuple[NDArray, Targets]:
    """The classes in sorted order, and `y`. `labels` has a class, or a tuple of them, for each."""
    if isinstance(labels[0], tuple):
        classes = np.unique(np.fromiter(set(chain.from_iterable(labels)), object))
        y = label_matrix(labels, classes.tolist())
    else:
        classes, y = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        found = f"every label is {classes.tolist()[0]!r}" if len(classes) else "there is no label"
        raise InputError(f"Training needs two classes, and {found}.")
    return classes, y


def named(y: Targets, classes: NDArray) -> NDArray:
    """The inverse of `numbered`."""
    if not is_multi_label(y):
        return classes[y]
    return np.fromiter(map(tuple, label_lists(y, classes.tolist())), object)


def label_matrix(label_sets: Iterable[Iterable[Any]], classes: Sequence[Any]) -> sparse.csr_array:
    number_of = {name: number for number, name in enumerate(classes)}
    rows = [sorted({number_of[name] for name in names}) for names in label_sets]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    numbers = np.fromiter(chain.from_iterable(rows), np.int32)
    return sparse.csr_array(
        (np.ones(len(numbers), bool), numbers, starts), (len(rows), len(classes))
    )


def label_lists(y: sparse.csr_array, classes: Sequence[Any]) -> list[list[Any]]:
    """The inverse of `label_matrix`."""
    names = [classes[number] for number in y.indices.tolist()]
    return [names[start:stop] for start, stop in pairwise(y.indptr.tolist())]


def as_matrix(y: Targets, classes: int | None = None) -> sparse.csr_array:
    """`y` in its second form, whichever it has."""
    if is_multi_label(y):
        return y
    starts = np.arange(len(y) + 1, dtype=np.int32)
    shape = len(y), classes or y.max() + 1
    return sparse.csr_array((np.ones(len(y), bool), y.astype(np.int32), starts), shape)


def without_absent_classes(y: Targets) -> tuple[NDArray, Targets]:
    """The numbers of the classes that occur, and `y` with only those, numbered anew."""
    if not is_multi_label(y):
        return np.unique(y, return_inverse=True)
    present = np.unique(y.indices)
    return present, y[:, present]


def renumbered(y: Targets, numbers: NDArray, classes: int) -> Targets:
    """The inverse of `without_absent_classes`. `classes` is how many there were."""
    if not is_multi_label(y):
        return numbers[y]
    return sparse.csr_array((y.data, numbers[y.indices], y.indptr), (y.shape[0], classes))


def set_numbers(y: Targets) -> NDArray:
    """A number for each document, equal for those that have just the same labels."""
    if not is_multi_label(y):
        return y
    seen: dict[tuple[int, ...], int] = {}
    sets = map(tuple, label_lists(y, range(y.shape[1])))
    return np.array([seen.setdefault(numbers, len(seen)) for numbers in sets])


def rarest_labels(y: sparse.csr_array) -> NDArray:
    """Each document's rarest class; or for one with no label, the number after the last class."""
    classes = y.shape[1]
    sizes = np.bincount(y.indices, minlength=classes)
    has_any = np.diff(y.indptr) > 0
    rarest = np.full(y.shape[0], classes)
    keys = sizes[y.indices] * classes + y.indices
    rarest[has_any] = np.minimum.reduceat(keys, y.indptr[:-1][has_any]) % classes
    return rarest
