"""The paper's citation and author factors, each 1 + 20 Cr."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipelinelib.credibility.links import Link, citers, incidence, usable_tokens, with_citers
from pipelinelib.stats.measures import ratio

STRENGTH = 20
BLOCK_DOCUMENTS = 512


def log_factor(credibility: NDArray) -> NDArray:
    return np.log1p(STRENGTH * credibility)


class GraphFactors:
    """Holds the training documents' links and labels; test labels never reach it."""

    def __init__(self, links: Sequence[Link], y: NDArray, classes: int) -> None:
        self.y, self.classes = y, classes
        self.citers = citers(links)
        self.cited = {
            link.id: (link.neighbours, label)
            for link, label in zip(with_citers(links, self.citers), y, strict=True)
        }
        self.author_columns = usable_tokens(link.authors for link in links)
        self.ignored = {name for link in links for name in link.authors} - set(self.author_columns)
        self.by_author = incidence((link.authors for link in links), self.author_columns).T.tocsr()
        self.author_counts = self._author_counts(links)

    def citations(self, links: Sequence[Link]) -> NDArray:
        """ln of the factor, (documents, classes): Amsler summed over cited training documents."""
        credibility = np.zeros((len(links), self.classes))
        for row, link in zip(credibility, with_citers(links, self.citers), strict=True):
            own = link.neighbours
            for reference in sorted(link.references):
                if reference in self.cited:
                    theirs, label = self.cited[reference]
                    common = len(own & theirs)  # Python probes with the smaller set
                    # The citing document is a neighbour too, even if training never saw it.
                    row[label] += common / (
                        len(own) + len(theirs) + (link.id not in theirs) - common
                    )
        return log_factor(credibility)

    def authors(self, links: Sequence[Link]) -> NDArray:
        """ln of the factor: Jaccard of the author sets, over the documents that share an author."""
        credibility = np.zeros((len(links), self.classes))
        for start in range(0, len(links), BLOCK_DOCUMENTS):
            block = links[start : start + BLOCK_DOCUMENTS]
            shared = (
                incidence((link.authors for link in block), self.author_columns) @ self.by_author
            )
            shared.sort_indices()
            pairs = shared.tocoo()
            union = (
                self._author_counts(block)[pairs.row] + self.author_counts[pairs.col] - pairs.data
            )
            share = ratio(pairs.data, union) / np.diff(shared.indptr)[pairs.row]
            np.add.at(credibility, (start + pairs.row, self.y[pairs.col]), share)
        return log_factor(credibility)

    def _author_counts(self, links: Sequence[Link]) -> NDArray:
        return np.array([link.author_count - len(link.authors & self.ignored) for link in links])
