"""One featuriser, which gives named blocks the same way in training and in prediction."""

from collections.abc import Mapping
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

    def counted(self, examples: Examples) -> Examples:
        return self.terms.counted(examples)

    @property
    def fewest_holders(self) -> dict[str, int]:
        """For the blocks in which one training document is not enough to learn a token from."""
        return {}

    def have_evidence(self, blocks: Blocks, known: Mapping[str, NDArray] | None = None) -> NDArray:
        """Whether a document has any of the model's terms or links, or of the `known` ones."""
        found = []
        for name in blocks.keys() - {"year"}:
            values = blocks[name].values
            found.append(np.diff(values.indptr) if known is None else values @ known[name])
        return np.any(found, axis=0)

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
