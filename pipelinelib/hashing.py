"""64-bit signatures for telling equal rows of a sparse matrix without comparing them."""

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
