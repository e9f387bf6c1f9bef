"""Pairs of neighbouring words in a batch of texts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.tokenise import Tokens, are_marks, is_lone_character, ones
from pipelinelib.hashing import mix, string_hashes

# These stand for a pair's first word.
START = -1  # the second word opens its text
ALONE = -2  # the second word is a mark, which is no term but counts by itself too


@dataclass(frozen=True)
class PairCounts:
    counts: sparse.csr_array  # (documents, pairs)
    keys: NDArray  # ascending hashes of the words' spelling, so they are the same in every batch
    words: NDArray  # (pairs, 2): positions in the vocabulary of the `Tokens`

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        # In scripts without spaces, the words that follow each other are the pairs of characters.
        is_skipped = np.fromiter(map(is_lone_character, tokens.vocabulary), bool)
        tokens = tokens.without(is_skipped)
        second = tokens.numbers
        first = np.roll(second, 1)
        first[tokens.starts[:-1][np.diff(tokens.starts) > 0]] = START
        marks = np.flatnonzero(are_marks(tokens.vocabulary)[second])
        first = np.insert(first, marks, ALONE)
        second = np.insert(second, marks, second[marks])
        starts = tokens.starts + np.searchsorted(marks, tokens.starts)

        hashes = string_hashes([*tokens.vocabulary, "<alone>", "<start>"])
        keys = mix(hashes)[first] + hashes[second]
        order = np.argsort(keys)
        keys = keys[order]
        is_new = np.ones(len(keys), bool)
        is_new[1:] = keys[1:] != keys[:-1]
        new = np.flatnonzero(is_new)
        texts = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
        by_pair = ones(texts[order], np.r_[new, len(keys)], len(starts) - 1, np.float32)
        counts = by_pair.T.tocsr()
        counts.sum_duplicates()
        return cls(counts, keys[new], np.column_stack([first[order[new]], second[order[new]]]))

    def __getitem__(self, rows: NDArray) -> Self:
        return replace(self, counts=self.counts[rows])
