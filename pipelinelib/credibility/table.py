"""The terminals of one training set, in memory."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.formula.arithmetic import CEILING, FLOOR


def bounded(values: NDArray) -> NDArray:
    return np.where(values < FLOOR, 0, np.minimum(values, CEILING)).astype(np.float32)


@dataclass(frozen=True)
class MetricTable:
    """Terminals of the cells with F > 0, once per profile (see `Counts`)."""

    classes: NDArray  # the class numbers that have training documents
    Nc: NDArray
    profile_of_term: NDArray  # -1 outside the vocabulary
    cell_profile: NDArray  # ascending
    cell_class: NDArray  # a position in `classes`
    F: NDArray
    of_cells: dict[str, NDArray]
    of_profiles: dict[str, NDArray]

    @property
    def names(self) -> list[str]:
        return [*self.of_cells, *self.of_profiles]

    @property
    def terms_of_profile(self) -> NDArray:
        return np.bincount(self.profile_of_term + 1)[1:]

    @property
    def log_prior(self) -> NDArray:
        return np.log(self.Nc / self.Nc.sum())

    @property
    def starts(self) -> NDArray:
        """Each profile's first cell, then the number of cells."""
        return np.r_[0, np.cumsum(np.bincount(self.cell_profile))]

    def with_term_values(self, columns: dict[str, NDArray]) -> "MetricTable":
        """Add terminals that differ within a profile, by giving each term a profile of its own."""
        if not columns:
            return self
        terms = np.flatnonzero(self.profile_of_term >= 0)
        parent = self.profile_of_term[terms]
        cells = sparse.csr_array((np.arange(len(self.F)), self.cell_class, self.starts))[parent]
        profile_of_term = np.full_like(self.profile_of_term, -1)
        profile_of_term[terms] = np.arange(len(terms))
        return replace(
            self,
            profile_of_term=profile_of_term,
            cell_profile=np.repeat(np.arange(len(terms)), np.diff(cells.indptr)),
            cell_class=cells.indices,
            F=self.F[cells.data],
            of_cells={name: values[cells.data] for name, values in self.of_cells.items()},
            of_profiles={name: values[parent] for name, values in self.of_profiles.items()}
            | {name: values[terms] for name, values in columns.items()},
        )
