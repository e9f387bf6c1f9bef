"""Term-by-class counts of a training set, kept only where they are not zero."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.errors import InputError
from pipelinelib.hashing import mix, row_sums


@dataclass(frozen=True)
class Counts:
    """Terms whose counts agree in every class share a *profile*, and so every terminal.

    Cells are (profile, class) pairs with F > 0, ordered by profile. Profiles are ordered by
    (Ft, Dt), so nothing depends on the order of the columns.
    """

    profile_of_term: NDArray  # -1 for a column outside the vocabulary
    starts: NDArray  # each profile's first cell, then the number of cells
    cell_class: NDArray
    F: NDArray
    D: NDArray
    Ft: NDArray
    Dt: NDArray
    Fc: NDArray
    Nc: NDArray
    CF: NDArray  # for each profile, the classes that have it

    @property
    def cell_profile(self) -> NDArray:
        return np.repeat(np.arange(len(self.CF)), np.diff(self.starts))

    def with_absent_cells(self) -> "Counts":
        """With a cell for every profile and class, also where F is 0."""
        shape = len(self.CF), len(self.Nc)

        def filled(values: NDArray) -> NDArray:
            return sparse.csr_array((values, self.cell_class, self.starts), shape).toarray().ravel()

        return replace(
            self,
            starts=np.arange(shape[0] + 1) * shape[1],
            cell_class=np.tile(np.arange(shape[1]), shape[0]),
            F=filled(self.F),
            D=filled(self.D),
        )


def class_cells(
    X: sparse.csr_array, y: NDArray, weights: NDArray
) -> tuple[sparse.csr_array, NDArray]:
    """Terms by classes, with F as the real part and D as the imaginary one; and Nc.

    The complex product counts both in one pass over `X`.
    """
    order = np.argsort(y, kind="stable").astype(X.indptr.dtype)
    starts = np.r_[0, np.cumsum(np.bincount(y))].astype(X.indptr.dtype)
    members = sparse.csr_array((weights[order], order, starts), (len(starts) - 1, len(y)))
    both = sparse.csr_array((X.data + 1j, X.indices, X.indptr), X.shape)
    return (members @ both).T.tocsr(), np.bincount(y, weights)


def count(X: sparse.csr_array, y: NDArray, weights: NDArray | None = None) -> Counts:
    """Count canonical `X` (no stored zeros or repeats), with `y` numbering classes from 0."""
    cells, Nc = class_cells(X, y, np.ones(len(y)) if weights is None else weights)
    vocabulary = np.flatnonzero(np.diff(cells.indptr))
    if not len(vocabulary):
        raise InputError("The training documents have no terms.")
    F, D = cells.data.real, cells.data.imag
    signature = mix(mix(F.view(np.uint64) + cells.indices.astype(np.uint64)) + D.view(np.uint64))
    distinct, profile = np.unique(
        row_sums(signature, cells.indptr)[vocabulary], return_inverse=True
    )
    example = np.empty(len(distinct), np.intp)
    example[profile] = vocabulary
    totals = (cells @ np.ones(len(Nc)))[example]
    order = np.lexsort((totals.imag, totals.real))
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    profile_of_term = np.full(X.shape[1], -1, np.int32)
    profile_of_term[vocabulary] = rank[profile]
    kept = cells[example[order]]
    return Counts(
        profile_of_term,
        kept.indptr.astype(np.intp),
        kept.indices.astype(np.intp),
        F=kept.data.real.copy(),
        D=kept.data.imag.copy(),
        Ft=totals.real[order],
        Dt=totals.imag[order],
        Fc=np.bincount(cells.indices, F, len(Nc)),
        Nc=Nc,
        CF=np.diff(kept.indptr),
    )
