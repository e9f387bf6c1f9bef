"""Documents as blocks of features: their terms, and each kind of link."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.credibility.links import (
    Link,
    as_links,
    citers,
    incidence,
    usable_tokens,
    with_citers,
)

Blocks = dict[str, sparse.csr_array]

LINK_TOKENS: dict[str, Callable[[Link], Iterable[str]]] = {
    # With its own id among them, a document also overlaps those that it cites or is cited by.
    "neighbours": lambda link: link.neighbours and link.neighbours | {link.id or ""} - {""},
    "references": lambda link: link.references,
    "cited_by": lambda link: link.cited_by,
    "authors": lambda link: link.authors,
}


@dataclass(frozen=True)
class Graph:
    """What the training documents' links say, in the form that new documents need."""

    citers: dict[str, list[str]]
    tokens: dict[str, dict[str, int]]  # only the kinds that some training document has
    years: list[int]

    @classmethod
    def learn(cls, links: Any, documents: int) -> "Graph":
        known = [] if links is None else as_links(links, documents)
        cited_by = citers(known)
        known = with_citers(known, cited_by)
        tokens = {kind: usable_tokens(map(held, known)) for kind, held in LINK_TOKENS.items()}
        years = sorted({link.year for link in known if link.year is not None})
        return cls(cited_by, {kind: found for kind, found in tokens.items() if found}, years)

    def blocks(self, X: sparse.csr_array, links: Any) -> Blocks:
        """Where `links` is left out, the documents have none."""
        blocks = {"terms": sublinear(X)}
        if self.tokens or self.years:
            given = {"authors": [()] * X.shape[0]} if links is None else links
            known = with_citers(as_links(given, X.shape[0]), self.citers)
            for kind, columns in self.tokens.items():
                blocks[kind] = incidence(map(LINK_TOKENS[kind], known), columns)
            if both := [blocks[kind] for kind in ("neighbours", "authors") if kind in blocks]:
                blocks["neighbours_and_authors"] = sparse.hstack(both, format="csr")
            if self.years:
                columns_of_years = {column: column for column in range(len(self.years) + 1)}
                blocks["year"] = incidence(map(self._periods, known), columns_of_years)
        return blocks

    def _periods(self, link: Link) -> tuple[int, ...]:
        """Two, each shared with an adjacent year. A later year counts as the newest one known."""
        if link.year is None:
            return ()
        place = bisect_left(self.years[:-1], link.year)
        return place, place + 1


def sublinear(counts: sparse.csr_array) -> sparse.csr_array:
    """1 + ln(count); a fraction below one stays as it is, so that no value is negative."""
    data = np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1))
    indices, starts = sparse.safely_cast_index_arrays(counts)  # liblinear takes only 32 bits
    return sparse.csr_array((data, indices, starts), counts.shape)


def with_data(values: sparse.csr_array, data: NDArray) -> sparse.csr_array:
    return sparse.csr_array((data, values.indices, values.indptr), values.shape)


def idf(values: sparse.csr_array) -> NDArray:
    """Zero for a token that no training document has, so that it cannot affect a length."""
    documents = np.bincount(values.indices, minlength=values.shape[1])
    return (documents > 0) * (1 + np.log((1 + values.shape[0]) / (1 + documents)))


def lengths(values: sparse.csr_array, scale: NDArray) -> NDArray:
    """Euclidean length of each row times `scale`, or times each of its columns; 1 for none."""
    squares = with_data(values, values.data**2) @ np.square(scale, dtype=np.float64)
    return np.sqrt(np.where(squares > 0, squares, 1))


def unit_rows(values: sparse.csr_array, scale: NDArray) -> sparse.csr_array:
    length = np.repeat(lengths(values, scale), np.diff(values.indptr))
    return with_data(values, values.data * scale[values.indices] / length)
