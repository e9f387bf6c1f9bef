"""The block of terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.weighting import Block, Blocks, selection, sublinear
from pipelinelib.corpus.tokenise import Tokeniser


@dataclass(frozen=True)
class Terms:
    """Each term that training has seen, as 1 + ln of its count."""

    kind: ClassVar[str] = "terms"
    language: str | None = None
    stop_words: Sequence[str] = ()
    vocabulary: Sequence[Any] = ()  # in order; numbers, if that is all that training's columns had

    @classmethod
    def of_intake(cls, intake: Mapping[str, Any]) -> Self:
        """`intake` is as in `Collected`."""
        return cls(intake["reading"]["language"], intake["stop_words"])

    def counted(self, examples: Examples) -> Examples:
        """The examples with their counts, and if they are texts, with their pairs of words."""
        if examples.counts is not None:
            return examples
        tokeniser = Tokeniser(self.language, self._stops)  # a new one, so that it cannot grow
        return examples.with_tokens(tokeniser.tokens(examples.texts or ()))

    def learn(self, examples: Examples) -> Self:
        counts, names = self._counts_and_names(examples)
        used = np.flatnonzero(np.bincount(counts.indices)).tolist()
        return replace(self, vocabulary=used if names is None else sorted(names[i] for i in used))

    def blocks(self, examples: Examples) -> Blocks:
        counts, names = self._counts_and_names(examples)
        columns = self._own_columns(names, counts.shape[1])
        return {"terms": Block.of(sublinear(counts), selection(columns, len(self.vocabulary)))}

    def _counts_and_names(self, examples: Examples) -> tuple[Any, Sequence[str] | None]:
        counted = self.counted(examples)
        return counted.counts, counted.vocabulary

    def _own_columns(self, names: Sequence[str] | None, width: int) -> NDArray:
        """For each given column, its place in the vocabulary, or -1."""
        if names is not None:
            return np.fromiter(map(self._column_of.get, names, repeat(-1)), np.int32, len(names))
        columns = np.full(width, -1, np.int32)
        columns[list(self.vocabulary)] = np.arange(len(self.vocabulary))
        return columns

    @cached_property
    def _column_of(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.vocabulary)}

    @cached_property
    def _stops(self) -> frozenset[str]:
        return frozenset(self.stop_words)
