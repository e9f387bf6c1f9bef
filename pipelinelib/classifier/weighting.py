"""Arithmetic on a block of features: a sparse matrix with a row for each document."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Blocks = dict[str, sparse.csr_array]


def sublinear(counts: NDArray) -> NDArray:
    """1 + ln(count); a fraction below one stays as it is, so that no value is negative."""
    return np.minimum(counts, 1) + np.log(np.maximum(counts, 1))


def with_data(values: sparse.csr_array, data: NDArray) -> sparse.csr_array:
    return sparse.csr_array((data, values.indices, values.indptr), values.shape)


def idf(values: sparse.csr_array) -> NDArray:
    """Zero for a token that no training document has, so that it cannot affect a length."""
    documents = np.bincount(values.indices, minlength=values.shape[1])
    return (documents > 0) * (1 + np.log((1 + values.shape[0]) / (1 + documents)))


def lengths(values: sparse.csr_array, squared_scale: NDArray) -> NDArray:
    """Euclidean length of each scaled row, for each column of scales; 1 for an empty row."""
    squares = with_data(values, values.data**2) @ squared_scale
    return np.sqrt(np.where(squares > 0, squares, 1))


def unit_rows(values: sparse.csr_array, scale: NDArray) -> sparse.csr_array:
    length = np.repeat(lengths(values, scale**2), np.diff(values.indptr))
    return with_data(values, values.data * scale[values.indices] / length)
