"""One featuriser, which gives named blocks the same way in training and in prediction."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.graph import Links, Years
from pipelinelib.classifier.meaning import Vectors
from pipelinelib.classifier.phrases import LETTER_HOLDERS, Letters, Pairs
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.weighting import Blocks
from pipelinelib.credibility.links import Link
from pipelinelib.encoders.encoder import Encoder

SHORT_TEXT_WORDS = 50  # on average
MOST_WORDS_SPELT = 3_000_000  # in all the texts; their letters then take about 3 GB
PAIR_HOLDERS_IF_LONG = 3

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
    pairs: Pairs | None = None
    letters: Letters | None = None
    vectors: Vectors | None = None

    @classmethod
    def learn(cls, examples: Examples, terms: Terms) -> Self:
        """`terms` has the text settings. Vectors, links and years are used if there are any.

        Texts also give their pairs of words. Only short ones gain from letters, and from pairs
        that few documents have.
        """
        examples = terms.counted(examples)
        links = Links.learn(examples)
        years = Years.learn(examples)
        pairs = letters = None
        if examples.pairs:
            words = examples.pairs.counts.sum()
            is_short = words <= min(SHORT_TEXT_WORDS * len(examples), MOST_WORDS_SPELT)
            pairs = Pairs.learn(examples, 1 if is_short else PAIR_HOLDERS_IF_LONG)
            letters = Letters.learn(examples) if is_short else None
        return cls(
            terms.learn(examples),
            links if links.tokens else None,
            years if years.years else None,
            pairs,
            letters,
            Vectors.learn(examples),
        )

    @property
    def encoder(self) -> Encoder | None:
        return self.vectors.encoder if self.vectors else None

    def prepared(self, examples: Examples, threads: int | None = None) -> Examples:
        """With their counts, and with their vectors if there is an encoder."""
        if self.encoder and not examples.encoder:
            examples = examples.encoded(self.encoder, threads=threads)
        return self.terms.counted(examples)

    def blocks(self, examples: Examples) -> Blocks:
        """Each block has a row for each document."""
        examples = self.prepared(examples)
        blocks = self.terms.blocks(examples)
        for source in (self.pairs, self.letters, self.vectors, self.links, self.years):
            blocks |= source.blocks(examples) if source else {}
        return blocks

    @property
    def fewest_holders(self) -> dict[str, int]:
        """How many training documents must have a token of these blocks, for it to be learnt."""
        return {"letters": LETTER_HOLDERS, "pairs": self.pairs.fewest_holders if self.pairs else 1}

    def have_evidence(self, blocks: Blocks, known: Mapping[str, NDArray] | None = None) -> NDArray:
        """Whether a document has any of the model's terms or links, or of the `known` ones."""
        found = [blocks["vectors"].any(axis=1)] if "vectors" in blocks else []
        # A known pair may be just a question mark.
        for name in blocks.keys() - {"vectors", "year", "pairs"}:
            values = blocks[name].values
            counts = None if known is None else known[name]
            if name == "letters" and self.letters:
                counts = self.letters.are_telling & (True if counts is None else counts)
            found.append(np.diff(values.indptr) if counts is None else values @ counts)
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
