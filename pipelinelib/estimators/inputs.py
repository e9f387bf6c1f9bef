"""Checks of the counts, labels and weights that the Python interface is given."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.limits import MAX_COUNT
from pipelinelib.errors import InputError


def as_counts(X: Any, tidy: bool = True) -> sparse.csr_array:
    """`X` in float64; if `tidy`, without stored zeros or repeated entries. `X` is left alone."""
    given = X if sparse.issparse(X) else np.asarray(X, np.float64)
    X = sparse.csr_array(given, dtype=np.float64)
    if X.ndim != 2 or not X.shape[0]:
        raise InputError(f"X needs a row per document and a column per term, not shape {X.shape}.")
    low, high = (X.data.min(), X.data.max()) if X.nnz else (1, 1)
    if np.isnan(low):
        raise InputError("X has missing counts (NaN).")
    if low < 0:
        raise InputError("Negative values in data: X must hold counts, which are never negative.")
    if high > MAX_COUNT:
        raise InputError(f"X has counts that are infinite or over {MAX_COUNT:g}.")
    if tidy and (low == 0 or not X.has_canonical_format):
        X = X.copy()
        X.sum_duplicates()
        X.eliminate_zeros()
    return X


def checked_weights(sample_weight: Any, documents: int) -> NDArray:
    weights = np.asarray(sample_weight, np.float64)
    weights = weights if weights.ndim else np.full(documents, weights)
    if weights.shape != (documents,):
        raise InputError(f"sample_weight has shape {weights.shape}, and X {documents} rows.")
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError("sample_weight has negative, infinite or missing values.")
    if not weights.any():
        raise InputError("Every sample weight is zero.")
    return weights


def refuse_missing_labels(y: Any) -> None:
    missing = np.flatnonzero(pd.isna(np.asarray(y, object)))
    if len(missing) and y is not None:
        raise InputError(
            f"y has missing labels (None or NaN): {len(missing):,}, the first in row "
            f"{missing[0] + 1}. Leave those documents out."
        )
