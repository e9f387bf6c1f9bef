"""Documents as the classifier takes them, whichever interface they came through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.batches import Rows, objects, stacked_vectors
from pipelinelib.corpus.pairs import PairCounts
from pipelinelib.corpus.tokenise import Tokens
from pipelinelib.credibility.links import LINK_COLUMNS, Link, as_links
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.hashing import row_signatures, string_hashes

if TYPE_CHECKING:  # it imports pandas
    from pipelinelib.corpus.documents import Documents


@dataclass(frozen=True)
class Examples:
    """Either `texts` or `counts` is given. `Terms.counted` adds the counts and pairs of texts."""

    texts: Sequence[str] | None = None
    counts: sparse.csr_array | None = None  # (documents, terms)
    vocabulary: Sequence[str] | None = None  # the columns of `counts`, in order, if they have names
    pairs: PairCounts | None = None
    vectors: NDArray | None = None  # (documents, dimensions)
    encoder: Encoder | None = None  # that gave the vectors, unless they are the user's own
    links: list[Link] | None = None
    link_columns: frozenset[str] = frozenset()  # those that were given, even if blank
    groups: NDArray | None = None  # a name or None for each document

    @classmethod
    def of_counts(cls, X: sparse.csr_array, links: Any = None, groups: Any = None) -> Self:
        """`links` is a DataFrame or a dict of columns, as the estimators take it."""
        examples = cls(counts=X, groups=None if groups is None else np.asarray(groups, object))
        if links is None:
            return examples
        given = as_links(links, X.shape[0])
        return replace(examples, links=given, link_columns=frozenset(links.keys()))

    @classmethod
    def of_rows(cls, rows: Rows) -> Self:
        """From the rows of `Documents`, or of a batch."""
        columns = {name: rows[name].tolist() for name in Link._fields if name in rows}
        # A row's number is no id: in a graph it would be some other document.
        columns["id"] = [
            name if is_given else None
            for name, is_given in zip(columns["id"], rows["has_id"].tolist(), strict=True)
        ]
        is_linked = rows["has_id"].any() or any(isinstance(year, Real) for year in columns["year"])
        is_linked |= any(
            any(map(len, columns.get(name, ()))) for name in LINK_COLUMNS if name != "year"
        )
        return cls(
            texts=rows["text"].tolist(),
            vectors=stacked_vectors(rows) if "vector" in rows else None,
            links=as_links(columns, len(columns["id"])) if is_linked else None,
            link_columns=frozenset(LINK_COLUMNS),
            groups=objects(
                name if isinstance(name, str) else None for name in rows["group"].tolist()
            ),
        )

    @classmethod
    def of_documents(cls, documents: "Documents", is_counted: bool) -> Self:
        """With their texts, unless the collection's format `is_counted`."""
        examples = cls.of_rows(documents.rows)
        if not is_counted:
            return examples.with_tokens(documents.tokens) if documents.tokens else examples
        return replace(examples, counts=documents.X, vocabulary=documents.vocabulary)

    def with_tokens(self, tokens: Tokens) -> Self:
        """With the counts and pairs of their texts' words."""
        tokens = tokens.in_sorted_order()
        pairs = PairCounts.of(tokens)
        return replace(self, counts=tokens.counts(), vocabulary=tokens.vocabulary, pairs=pairs)

    def encoded(self, encoder: Encoder, **options: Any) -> Self:
        """With their texts' vectors. `options` are those of `Encoder.encode`."""
        return replace(self, vectors=encoder.encode(self.texts or (), **options), encoder=encoder)

    def __len__(self) -> int:
        return len(self.texts or ()) if self.counts is None else self.counts.shape[0]

    def where(self, chosen: NDArray) -> Self:
        rows = np.flatnonzero(chosen)

        def picked(values: Sequence[Any] | None) -> list[Any] | None:
            return None if values is None else [values[row] for row in rows.tolist()]

        return replace(
            self,
            texts=picked(self.texts),
            counts=None if self.counts is None else self.counts[rows],
            pairs=None if self.pairs is None else self.pairs[rows],
            vectors=None if self.vectors is None else self.vectors[rows],
            links=picked(self.links),
            groups=None if self.groups is None else self.groups[rows],
        )

    def signatures(self) -> NDArray:
        """Equal for documents with the same counts of the same terms, and 0 for one with none."""
        return row_signatures(self.counts, string_hashes(self.vocabulary or ()))

    def all_links(self) -> list[Link]:
        return [Link()] * len(self) if self.links is None else self.links

    def with_links(self, **fields: Any) -> Self:
        """The same documents with these fields of every link replaced."""
        return replace(self, links=[link._replace(**fields) for link in self.all_links()])
