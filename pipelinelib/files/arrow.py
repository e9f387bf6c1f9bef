"""NumPy arrays and strings to and from Arrow.

pyarrow's own conversions import pandas, which takes longer than a short job's work,
so plain columns are handed over as buffers.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def to_arrow(values: NDArray | pa.Array) -> pa.Array:
    if not isinstance(values, np.ndarray):
        return values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray:
    """A read-only view of a numeric column without nulls."""
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    return np.from_dlpack(whole)


def strings(values: Iterable[str]) -> pa.Array:
    return utf8([value.encode() for value in values])


def utf8(encoded: Sequence[bytes], large: bool = False) -> pa.Array:
    """Only a `large` array holds over 2 GiB."""
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64 if large else np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string() if large else pa.string(), len(encoded), buffers)
