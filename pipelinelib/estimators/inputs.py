"""Checks of what the Python interface is given."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.limits import MAX_COUNT
from pipelinelib.credibility.definitions import DEFINITIONS
from pipelinelib.credibility.features import feature_metrics
from pipelinelib.credibility.table import MetricTable
from pipelinelib.credibility.terminals import PAPER_TERMINALS, metric_table
from pipelinelib.errors import InputError
from pipelinelib.formula.tree import CEILING


def as_counts(X: Any) -> sparse.csr_array:
    """`X` as a float64 matrix without stored zeros or repeated entries. `X` is left alone."""
    X = sparse.csr_array(X if sparse.issparse(X) else np.asarray(X, np.float64), dtype=np.float64)
    if X.ndim != 2 or not X.shape[0]:
        raise InputError(f"X needs a row per document and a column per term, not shape {X.shape}.")
    low, high = (X.data.min(), X.data.max()) if X.nnz else (1, 1)
    if np.isnan(low):
        raise InputError("X has missing counts (NaN).")
    if low < 0:
        raise InputError("Negative values in data: X must hold counts, which are never negative.")
    if high > MAX_COUNT:
        raise InputError(f"X has counts that are infinite or over {MAX_COUNT:g}.")
    if low == 0 or not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
        X.eliminate_zeros()
    return X


def check_options(definitions: str, scale: float, unseen_terms: str) -> None:
    if definitions not in DEFINITIONS:
        raise InputError(f"definitions must be 'textbook' or 'authors', not {definitions!r}.")
    if unseen_terms not in ("ignore", "count"):
        raise InputError(f"unseen_terms must be 'ignore' or 'count', not {unseen_terms!r}.")
    if not 0 < scale <= CEILING:
        raise InputError(f"scale must be above 0 and at most {CEILING:g}, not {scale!r}.")


def terminals_for(
    names: Iterable[str],
    X: sparse.csr_array,
    y: NDArray,
    definitions: str,
    weights: NDArray | None = None,
) -> tuple[MetricTable, dict[str, NDArray]]:
    """The paper's terminals among `names`, and the feature metrics among them."""
    paper = [name for name in names if name in PAPER_TERMINALS]
    return metric_table(X, y, definitions, paper, weights), feature_metrics(X, y, 0, names, weights)
