"""The paper's 28 terminals: raw metrics, normalised over all terms and classes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.credibility.counts import Counts, count
from pipelinelib.credibility.definitions import DEFINITIONS, RANKED, Cells, log_plus
from pipelinelib.credibility.names import CELL_TERMINALS, PAPER_TERMINALS, TERM_TERMINALS
from pipelinelib.credibility.table import MetricTable, bounded
from pipelinelib.stats.measures import ratio

BLOCK_CELLS = 1 << 19
BLOCK_PRESENT = 1 << 14  # so few that the steps of a metric stay in cache
NEUTRAL: dict[np.ufunc, float] = {np.maximum: -np.inf, np.minimum: np.inf, np.add: 0.0}


def metric_table(
    X: sparse.csr_array,
    y: NDArray,
    definitions: str,
    names: Sequence[str] = PAPER_TERMINALS,
    weights: NDArray | None = None,
) -> MetricTable:
    """The terminals `names` of a training set. `y` holds class numbers, perhaps with gaps."""
    classes, y = np.unique(y, return_inverse=True)
    return table_of_counts(count(X, y, weights), classes, definitions, names)


def table_of_counts(
    counts: Counts, classes: NDArray, definitions: str, names: Sequence[str]
) -> MetricTable:
    raw = {name.removeprefix("Max").removeprefix("Not") for name in names}
    rows = Rows(counts, definitions, raw & DEFINITIONS[definitions].keys())
    values = {name: bounded(terminal(name, rows)) for name in names}
    return MetricTable(
        classes,
        counts.Nc,
        counts.profile_of_term,
        rows.cell_profile,
        counts.cell_class,
        counts.F,
        of_cells={name: v for name, v in values.items() if name in CELL_TERMINALS},
        of_profiles={name: v for name, v in values.items() if name in TERM_TERMINALS},
    )


def terminal(name: str, rows: "Rows") -> NDArray:
    """One value per cell, or per profile for a terminal of the term alone."""
    cells, counts = rows.present, rows.counts
    match name:
        case "TF" | "DF":
            return 1 + log_plus(counts.F if name == "TF" else counts.D)
        case "sumTF" | "sumDF":
            return 1 + log_plus(counts.Ft if name == "sumTF" else counts.Dt)
        case "P" | "AM" | "DOM":
            return cells[name]
        case "NotP":
            return 1 - cells["P"]
        case "GINI":
            return rows.reduce(np.add, name)
        case "CE":
            entropy = rows.reduce(np.add, name)
            return stretched(entropy, entropy.min() if rows.authors else 0, entropy.max())
        case "MaxAM":
            return rows.reduce(np.maximum, "AM")
        case "TFIDF" | "TFICF" | "CTD":
            top = rows.reduce(np.maximum, name)
            if not rows.authors:
                return ratio(cells[name], top.max())
            low = rows.reduce(np.minimum, name)
            return stretched(cells[name], low[rows.cell_profile], top[rows.cell_profile])
        case _ if name in RANKED:
            return ratio(cells[name], rows.reduce(np.maximum, name)[rows.cell_profile])
        case _:
            raw = name.removeprefix("Max")
            top = rows.reduce(np.maximum, raw)
            return stretched(
                top, rows.reduce(np.minimum, raw).min() if rows.authors else 0, top.max()
            )


def stretched(values: NDArray, low: Any, high: Any) -> NDArray:
    return ratio(values - low, high - low)


class Rows:
    """Maxima, minima and sums of a raw metric over all the classes of each profile.

    Cells with F = 0 count too. They depend only on the class and the term's (Ft, Dt),
    so they are evaluated once for each such pair, in blocks of bounded size.
    """

    def __init__(self, counts: Counts, definitions: str, metrics: Iterable[str]) -> None:
        self.counts = counts
        self.authors = definitions == "authors"
        self.quantities = DEFINITIONS[definitions]
        self.CF = counts.CF
        self.cell_profile = counts.cell_profile
        self.present = {metric: np.empty(len(counts.F)) for metric in metrics}
        for start in range(0, len(counts.F), BLOCK_PRESENT):
            part = slice(start, start + BLOCK_PRESENT)
            cells = self._cells(
                counts.F[part], counts.D[part], self.cell_profile[part], counts.cell_class[part]
            )
            for metric, values in self.present.items():
                values[part] = getattr(cells, metric)
        self._reduced: dict[tuple[np.ufunc, str], NDArray] = {}

    def reduce(self, how: np.ufunc, metric: str) -> NDArray:
        if (how, metric) not in self._reduced:
            result = np.full(len(self.CF), NEUTRAL[how])
            how.at(result, self.cell_profile, self.present[metric])
            for block, absent in self._absent(how, metric):
                result[block] = how(result[block], absent)
            self._reduced[how, metric] = result
        return self._reduced[how, metric]

    def _absent(self, how: np.ufunc, metric: str) -> Iterator[tuple[slice, NDArray]]:
        counts, M = self.counts, len(self.counts.Nc)
        width = max(BLOCK_CELLS // M, 1)
        for start in range(0, len(self.CF), width):
            block = slice(start, min(start + width, len(self.CF)))
            opens = np.r_[True, (np.diff(counts.Ft[block]) != 0) | (np.diff(counts.Dt[block]) != 0)]
            pairs = self._cells(0.0, 0.0, start + np.flatnonzero(opens), np.arange(M)[:, None])
            # Pairs that no absent cell has may be impossible, and are masked below.
            with np.errstate(all="ignore"):
                values = getattr(pairs, metric)[..., np.cumsum(opens) - 1]
            if values.ndim == 1:  # the same in every class
                missing = M - np.diff(counts.starts[block.start : block.stop + 1])
                values = values * missing if how is np.add else values
                yield block, np.where(missing, values, NEUTRAL[how])
            else:
                cells = slice(counts.starts[block.start], counts.starts[block.stop])
                values[counts.cell_class[cells], self.cell_profile[cells] - start] = NEUTRAL[how]
                yield block, how.reduce(np.ascontiguousarray(values))

    def _cells(self, F: Any, D: Any, profiles: NDArray, classes: NDArray) -> Cells:
        counts = self.counts
        scalars = {"N": counts.Nc.sum(), "T": counts.Fc.sum(), "M": len(counts.Nc), "F": F, "D": D}
        gathered = {
            "Ft": partial(counts.Ft.take, profiles),
            "Dt": partial(counts.Dt.take, profiles),
            "CF": partial(self.CF.take, profiles),
            "Fc": partial(counts.Fc.take, classes),
            "Nc": partial(counts.Nc.take, classes),
        }
        return Cells(self.quantities, lambda n: scalars[n] if n in scalars else gathered[n]())
