"""One featuriser, which gives named blocks the same way in training and in prediction."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.graph import Links, Years
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.weighting import Blocks
from pipelinelib.credibility.links import Link

# What is known of a document decides how far each voter can be trusted, so each has its own blend.
UNLINKED = "unlinked"
NEW = "new"  # it has links, but nothing points at it yet
KNOWN = "known"  # it is cited, or the training documents' links name it


@dataclass(frozen=True)
class Featuriser:
    kind: ClassVar[str] = "featuriser"
    terms: Terms
    links: Links | None = None
    years: Years | None = None

    @classmethod
    def learn(cls, examples: Examples, terms: Terms) -> Self:
        """`terms` has the text settings. Links and years are used if the examples have any."""
        links = Links.learn(examples)
        years = Years.learn(examples)
        return cls(
            terms.learn(examples), links if links.tokens else None, years if years.years else None
        )

    def blocks(self, examples: Examples) -> Blocks:
        """Each block has a row for each document."""
        blocks = self.terms.blocks(examples)
        for source in (self.links, self.years):
            blocks |= source.blocks(examples) if source else {}
        return blocks

    def situations(self, examples: Examples) -> NDArray:
        """`UNLINKED`, `NEW` or `KNOWN` for each document."""
        situations = np.full(len(examples), UNLINKED, object)
        if self.links:
            situations[have_own_links(examples)] = NEW
            situations[self.links.are_known(examples)] = KNOWN
        return situations

    def as_if(self, situation: str, examples: Examples) -> Blocks:
        """The blocks of links that the documents would have in that situation."""
        if not self.links:
            return {}
        if situation == NEW:
            examples = examples.with_links(id=None, cited_by=frozenset())
        elif situation == UNLINKED:
            examples = examples.with_links(**Link()._asdict())
        return self.links.blocks(examples)


def have_own_links(examples: Examples) -> NDArray:
    """Even links that the model has never seen count: being an outsider says something too."""
    links = examples.all_links()
    return np.array([bool(x.references or x.authors or x.coauthors) for x in links], bool)


def have_evidence(blocks: Blocks) -> NDArray:
    """Whether the model knows any of a document's terms or links."""
    return np.any([np.diff(b.indptr) for name, b in blocks.items() if name != "year"], axis=0)
