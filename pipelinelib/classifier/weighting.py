"""Blocks of features, each with a row for each document, and arithmetic on them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

MOST_CELLS_MADE_DENSE = 1 << 23


@dataclass(frozen=True, eq=False)
class Block:
    """`values` is `parts @ tokens`. A part is a word or pair that these very documents have.

    The parts tell which words a score is due to.
    """

    values: sparse.csr_array  # (documents, tokens)
    parts: sparse.csr_array  # (documents, parts)
    tokens: sparse.csr_array | None = None  # (parts, tokens), or None if the parts are the tokens
    by_parts: bool = False  # a part has many tokens, so it saves work to score each part once

    @classmethod
    def of(
        cls, parts: sparse.csr_array, tokens: sparse.csr_array | None = None, by_parts: bool = False
    ) -> Self:
        return cls(parts if tokens is None else parts @ tokens, parts, tokens, by_parts)

    def __getitem__(self, rows: NDArray) -> "Block":
        """For scoring only: the parts are no longer those of the examples."""
        if self.tokens is None or not self.by_parts:
            return Block.of(self.values[rows])
        parts, used = without_empty_columns(self.parts[rows])
        return Block(self.values[rows], parts, self.tokens[used], by_parts=True)

    def times(self, weights: Any) -> NDArray:
        """`values @ weights`, in the precision of the weights, which may be dense or sparse."""
        rows = self.parts if self.by_parts else self.values
        weights = self.weights_of_parts(weights) if self.by_parts else weights
        return dense(with_data(rows, rows.data.astype(weights.dtype, copy=False)) @ weights)

    def weights_of_parts(self, weights: Any) -> Any:
        """From shape (tokens, classes) to (parts, classes). Either may be dense or sparse."""
        if self.tokens is None:
            return weights
        found = self.tokens @ weights
        return dense(found) if np.prod(found.shape) <= MOST_CELLS_MADE_DENSE else found


Blocks = dict[str, Any]  # each a `Block`, except that "vectors" is a dense array


def dense(values: Any) -> NDArray:
    return values.toarray() if sparse.issparse(values) else values


def without_empty_columns(values: sparse.csr_array) -> tuple[sparse.csr_array, NDArray]:
    """Also the numbers of the columns that remain."""
    is_used = np.zeros(values.shape[1], bool)
    is_used[values.indices] = True
    used = np.flatnonzero(is_used)
    columns = (np.cumsum(is_used, dtype=np.int32) - 1)[values.indices]
    return sparse.csr_array(
        (values.data, columns, values.indptr), (values.shape[0], len(used))
    ), used


def selection(columns: NDArray, width: int) -> sparse.csr_array:
    """A row for each of `columns`, with a 1 there. The row of -1 is empty."""
    is_known = columns >= 0
    starts = np.zeros(len(columns) + 1, np.int32)
    np.cumsum(is_known, out=starts[1:])
    rows = np.ones(starts[-1], np.float32), columns[is_known].astype(np.int32), starts
    return sparse.csr_array(rows, (len(columns), width))


def sublinear(counts: sparse.csr_array) -> sparse.csr_array:
    """1 + ln(count); a fraction below one stays as it is, so that no value is negative."""
    return with_data(counts, np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1)))


def with_data(values: sparse.csr_array, data: NDArray) -> sparse.csr_array:
    return sparse.csr_array((data, values.indices, values.indptr), values.shape)


def for_entries(values: sparse.csr_array, of_rows: NDArray) -> NDArray:
    """Each row's number in `of_rows`, once for each entry that the row stores."""
    return np.repeat(of_rows, np.diff(values.indptr))


def holders(values: sparse.csr_array) -> NDArray:
    """How many documents have each token."""
    return np.bincount(values.indices, minlength=values.shape[1])


def idf(values: sparse.csr_array, fewest_holders: int = 1) -> NDArray:
    """Zero for a token that too few training documents have, so that it cannot affect a length."""
    documents = holders(values)
    return (documents >= fewest_holders) * (1 + np.log((1 + values.shape[0]) / (1 + documents)))


def lengths(values: sparse.csr_array, squared_scale: NDArray) -> NDArray:
    """Euclidean length of each scaled row, for each column of scales; 1 for an empty row."""
    squares = with_data(values, np.square(values.data, dtype=squared_scale.dtype)) @ squared_scale
    return np.sqrt(np.where(squares > 0, squares, 1))


def unit_rows(values: sparse.csr_array, scale: NDArray) -> sparse.csr_array:
    """The scaled rows at length 1, in the precision of `scale`."""
    data = scale.take(values.indices)
    data *= values.data
    data /= for_entries(values, lengths(values, scale**2))
    return with_data(values, data)
