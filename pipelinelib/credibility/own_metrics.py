"""The user's own metrics of a term and a class, as terminals."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from pipelinelib.credibility.counts import Counts
from pipelinelib.credibility.table import bounded
from pipelinelib.errors import InputError
from pipelinelib.own_code import imported
from pipelinelib.stats.measures import ratio

# Under each terminal's name, its `function` as an import path, and its `scaling`.
OwnMetrics = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class CellCounts:
    """What a metric is given. Each is an array of floats, with an entry for each term and class."""

    F: NDArray  # occurrences of the term in the class
    Ft: NDArray  # occurrences of the term
    Fc: NDArray  # occurrences in the class
    T: NDArray  # all occurrences
    D: NDArray  # documents of the class that have the term
    Dt: NDArray  # documents that have the term
    Nc: NDArray  # documents of the class
    N: NDArray  # all documents
    CF: NDArray  # classes that have the term
    M: NDArray  # all classes

    @classmethod
    def of(cls, counts: Counts) -> "CellCounts":
        """These are copies, so a metric that writes to them spoils nothing."""
        profiles = counts.cell_profile
        return cls(
            F=counts.F.copy(),
            Ft=counts.Ft[profiles],
            Fc=counts.Fc[counts.cell_class],
            T=np.full(len(profiles), counts.Fc.sum()),
            D=counts.D.copy(),
            Dt=counts.Dt[profiles],
            Nc=counts.Nc[counts.cell_class],
            N=np.full(len(profiles), counts.Nc.sum()),
            CF=counts.CF[profiles].astype(float),
            M=np.full(len(profiles), float(len(counts.Nc))),
        )


def own_terminals(metrics: OwnMetrics, counts: Counts) -> dict[str, NDArray]:
    """Each metric's value in each cell of `counts`."""
    return {
        name: bounded(
            scaled(raw_values(name, metric["function"], counts), metric["scaling"], counts)
        )
        for name, metric in metrics.items()
    }


def raw_values(name: str, import_path: str, counts: Counts) -> NDArray:
    where = f"Setting terminals.{name}: {import_path}"
    try:
        with np.errstate(all="ignore"):  # a bad value is named below
            values = np.asarray(imported(import_path)(CellCounts.of(counts)), float)
    except Exception as error:
        raise InputError(f"{where} failed: {type(error).__name__}: {error}") from None
    if values.shape != counts.F.shape:
        raise InputError(
            f"{where} must return an array like the counts, of shape {counts.F.shape}, "
            f"and its result has shape {values.shape}."
        )
    is_bad = ~np.isfinite(values) | (values < 0)
    if is_bad.any():
        cell = is_bad.argmax()
        given = CellCounts.of(counts)
        example = ", ".join(f"{f.name}={getattr(given, f.name)[cell]:g}" for f in fields(given))
        raise InputError(
            f"{where} gives {values[cell]:g} where {example}. "
            "A credibility must be finite and not negative."
        )
    return values


def scaled(values: NDArray, scaling: str, counts: Counts) -> NDArray:
    """Only cells that have the term set the scale, so it is the same for every classifier."""
    present = np.where(counts.F > 0, values, 0)
    if scaling == "largest":
        return ratio(values, present.max())
    if scaling == "term":
        return ratio(values, np.maximum.reduceat(present, counts.starts[:-1])[counts.cell_profile])
    return values
