"""64-bit signatures that tell equal strings, or equal rows of a matrix, without comparing them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


def mix(values: NDArray) -> NDArray:
    """Spread every input bit over the output, with SplitMix64's constants."""
    values = values ^ (values >> np.uint64(30))
    for factor, shift in ((0xBF58476D1CE4E5B9, 27), (0x94D049BB133111EB, 31)):
        values *= np.uint64(factor)
        values ^= values >> np.uint64(shift)
    return values


def row_sums(values: NDArray, starts: NDArray) -> NDArray:
    """Wrapping sums of `values[starts[i]:starts[i + 1]]`; 0 for an empty row."""
    running = np.zeros(len(values) + 1, np.uint64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[starts])


def row_signatures(X: sparse.csr_array, column_keys: NDArray | None = None) -> NDArray:
    """Equal for rows with equal counts, and 0 for empty rows."""
    columns = X.indices.astype(np.uint64) if column_keys is None else column_keys[X.indices]
    return row_sums(mix(mix(columns) + X.data.astype(np.float64).view(np.uint64)), X.indptr)


def code_points(strings: Sequence[str]) -> tuple[NDArray, NDArray]:
    """Of all the strings in turn, and where each starts."""
    points = np.frombuffer("".join(strings).encode("utf-32-le"), "<u4").astype(np.uint64)
    return points, np.cumsum([0, *map(len, strings)])


def string_hashes(strings: Sequence[str]) -> NDArray:
    """Saved models hold these, so they must never change."""
    points, starts = code_points(strings)
    places = np.arange(len(points)) - np.repeat(starts[:-1], np.diff(starts))
    return row_sums(mix(points + (places.astype(np.uint64) << np.uint64(32))), starts)
