"""Pairs of neighbouring words in a batch of texts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.tokenise import Tokens, are_marks, is_lone_character, ones
from pipelinelib.files.arrow import to_arrow, to_numpy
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

        distinct, numbers = numbered(np.column_stack([first, second]).view(np.int64).ravel())
        words = distinct.view(np.int32).reshape(-1, 2)
        hashes = string_hashes([*tokens.vocabulary, "<alone>", "<start>"])
        keys = mix(hashes[words[:, 0]]) + hashes[words[:, 1]]
        order = np.argsort(keys)
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        counts = ones(rank[numbers], starts, len(order), np.float32)
        counts.sum_duplicates()
        return cls(counts, keys[order], words[order])

    def __getitem__(self, rows: NDArray) -> Self:
        return replace(self, counts=self.counts[rows])


def numbered(values: NDArray) -> tuple[NDArray, NDArray]:
    """The distinct values, and each value's position there. Arrow hashes where NumPy sorts."""
    encoded = to_arrow(values).dictionary_encode()
    return to_numpy(encoded.dictionary), to_numpy(encoded.indices)
