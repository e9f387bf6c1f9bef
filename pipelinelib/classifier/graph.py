"""The blocks of links and of years."""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.weighting import Block, Blocks
from pipelinelib.credibility.links import (
    Link,
    citers,
    incidence,
    require_columns,
    usable_tokens,
    with_citers,
)


def with_own_id(link: Link, others: frozenset[str]) -> frozenset[str]:
    """With its own id among them, a document also overlaps those that it is linked with."""
    return others | {link.id} if others and link.id else others


TOKENS: dict[str, Callable[[Link], Iterable[str]]] = {
    "neighbours": lambda link: with_own_id(link, link.neighbours),
    "references": lambda link: link.references,
    "cited_by": lambda link: link.cited_by,
    "authors": lambda link: link.authors,
    "coauthors": lambda link: with_own_id(link, link.coauthors),
}
JOINED = ("neighbours", "authors", "coauthors")


@dataclass(frozen=True)
class Links:
    """A block for each kind of link that some training document has, and one of them joined."""

    kind: ClassVar[str] = "links"
    citers: dict[str, list[str]]  # for each id, the training documents that cite it
    tokens: dict[str, list[str]]  # for each block, its columns

    @classmethod
    def learn(cls, examples: Examples) -> Self:
        cited_by = citers(examples.links or [])
        links = with_citers(examples.links or [], cited_by)
        tokens = {block: list(usable_tokens(map(held, links))) for block, held in TOKENS.items()}
        if tokens["coauthors"]:  # the authors are then made-up names for the same pairs
            del tokens["authors"]
        return cls(cited_by, {block: found for block, found in tokens.items() if found})

    def blocks(self, examples: Examples) -> Blocks:
        require_columns(examples.link_columns, {"references", "authors"} & self.tokens.keys())
        links = with_citers(examples.all_links(), self.citers)
        blocks = {
            block: incidence(map(TOKENS[block], links), columns)
            for block, columns in self._columns.items()
        }
        if joined := [blocks[block] for block in JOINED if block in blocks]:
            blocks["neighbours_and_authors"] = sparse.hstack(joined, format="csr")
        return {name: Block.of(values) for name, values in blocks.items()}

    def are_known(self, examples: Examples) -> NDArray:
        """Which documents are cited, or are named among the training documents' links."""
        named: list[Container[str]] = [
            self.citers,
            *(self._columns.get(b, {}) for b in ("neighbours", "coauthors")),
        ]
        return np.array(
            [
                bool(link.cited_by) or any(link.id in ids for ids in named)
                for link in examples.all_links()
            ],
            bool,
        )

    @cached_property
    def _columns(self) -> dict[str, dict[str, int]]:
        return {
            block: {token: column for column, token in enumerate(tokens)}
            for block, tokens in self.tokens.items()
        }


@dataclass(frozen=True)
class Years:
    """Two periods for each document, each shared with an adjacent year."""

    kind: ClassVar[str] = "years"
    years: list[int]

    @classmethod
    def learn(cls, examples: Examples) -> Self:
        return cls(sorted({link.year for link in examples.links or () if link.year is not None}))

    def blocks(self, examples: Examples) -> Blocks:
        require_columns(examples.link_columns, {"year"})
        columns = {period: period for period in range(len(self.years) + 1)}
        return {"year": Block.of(incidence(map(self._periods, examples.all_links()), columns))}

    def _periods(self, link: Link) -> tuple[int, ...]:
        """A later year counts as the newest one known."""
        if link.year is None:
            return ()
        period = bisect_left(self.years[:-1], link.year)
        return period, period + 1
