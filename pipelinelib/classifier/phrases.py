"""The blocks of word pairs, and of runs of letters inside words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.weighting import Block, Blocks, holders, selection, sublinear
from pipelinelib.hashing import code_points, mix

SHORTEST_RUN = 2
LONGEST_RUN = 5  # a word's edges count as letters
LENGTH_SHIFT = np.uint64(61)  # a run's length leads its key
LETTER_HOLDERS = 2


def positions(known: NDArray, keys: NDArray) -> NDArray:
    """Each key's position among the ascending `known` ones, or -1."""
    found = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return np.where(known[found] == keys, found, -1)


@dataclass(frozen=True, eq=False)
class Pairs:
    kind: ClassVar[str] = "pairs"
    keys: NDArray  # as in `PairCounts`
    fewest_holders: int

    @classmethod
    def learn(cls, examples: Examples, fewest_holders: int) -> Self | None:
        pairs: Any = examples.pairs
        keys = pairs.keys[holders(pairs.counts) >= fewest_holders]
        return cls(keys, fewest_holders) if len(keys) else None

    def blocks(self, examples: Examples) -> Blocks:
        pairs: Any = examples.pairs
        tokens = selection(positions(self.keys, pairs.keys), len(self.keys))
        return {"pairs": Block.of(sublinear(pairs.counts), tokens)}


@dataclass(frozen=True, eq=False)
class Letters:
    """They link the forms of a word, and misspelt ones. Each distinct word is cut once."""

    kind: ClassVar[str] = "letters"
    keys: NDArray  # as in `runs_of`, ascending

    @classmethod
    def learn(cls, examples: Examples) -> Self | None:
        counts: Any = examples.counts
        words, keys = runs_of(examples.vocabulary or ())
        distinct, columns = np.unique(keys, return_inverse=True)
        in_documents = counts @ spelling(words, columns, (counts.shape[1], len(distinct)))
        keys = distinct[holders(in_documents) >= LETTER_HOLDERS]
        return cls(keys) if len(keys) else None

    def blocks(self, examples: Examples) -> Blocks:
        counts: Any = examples.counts
        words, keys = runs_of(examples.vocabulary or ())
        columns = positions(self.keys, keys)
        is_known = columns >= 0
        tokens = spelling(words[is_known], columns[is_known], (counts.shape[1], len(self.keys)))
        return {"letters": Block.of(sublinear(counts).astype(np.float32), tokens, by_parts=True)}

    @property
    def are_telling(self) -> NDArray:
        """Any word of the same script has some known run, but seldom a long one by chance."""
        return self.keys >= np.uint64(LONGEST_RUN) << LENGTH_SHIFT


def runs_of(words: Sequence[str]) -> tuple[NDArray, NDArray]:
    """For every run of letters, its word's position and a hash of its letters."""
    letters, starts = code_points([f" {word} " for word in words])
    word_of = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(starts))
    owners = []
    keys = []
    hashes = letters
    for length in range(SHORTEST_RUN, LONGEST_RUN + 1):
        hashes = mix(hashes[:-1]) + letters[length - 1 :]
        first_word = word_of[: len(hashes)]
        is_inside = first_word == word_of[length - 1 :]
        owners.append(first_word[is_inside])
        keys.append(mix(hashes[is_inside]) >> np.uint64(3) | np.uint64(length) << LENGTH_SHIFT)
    return np.concatenate(owners), np.concatenate(keys)


def spelling(words: NDArray, columns: NDArray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each word has each run."""
    cells = words, columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(words), np.float32), cells), shape)
