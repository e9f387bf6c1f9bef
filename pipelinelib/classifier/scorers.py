"""What voters have learnt. A scorer gives every class a score, from one block of features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.weighting import Block, Blocks, dense, for_entries, lengths, with_data
from pipelinelib.credibility.factors import log_factor

MOST_DENSE_WEIGHTS = 12_000_000  # tokens x classes


class Scorer(Protocol):
    """To be saved, a scorer is also a dataclass that `model_file.PARTS` lists."""

    @property
    def block(self) -> str: ...

    def score(self, features: Any) -> NDArray:
        """Shape (documents, classes)."""


def total_score(scorers: Iterable[Scorer], blocks: Blocks) -> Any:
    return sum(scorer.score(blocks[scorer.block]) for scorer in scorers)


@dataclass(frozen=True, eq=False)
class Linear:
    """score = (values @ weights + values @ scale * base) / |values * scale| + intercept."""

    kind: ClassVar[str] = "linear"
    block: str
    squared_scale: NDArray = field(repr=False)  # (tokens, 1); in format 1 also (tokens, classes)
    weights: Any = field(repr=False)  # (tokens, classes), dense or sparse
    intercept: NDArray = field(repr=False)  # (classes,)
    # (classes,): the weight that all tokens share. Without it, naive Bayes' would not be sparse.
    base: NDArray = field(repr=False)

    def score(self, features: Block) -> NDArray:
        total = features.times(self.weights)
        if self.base.any():
            total += (features.values @ self._scale).astype(total.dtype)[:, None] * self.base
        total /= lengths(features.values, self.squared_scale)
        total += self.intercept
        return total

    def lead(self, features: Block, label: NDArray, rival: NDArray | None) -> NDArray:
        """What each entry of `features.parts` adds to its `label`'s score, less any `rival`'s."""
        parts = features.parts
        if not parts.nnz:
            return np.zeros(0)
        weights = features.weights_of_parts(self.weights)
        length = lengths(features.values, self.squared_scale)
        scale = features.weights_of_parts(self._scale)[parts.indices] if self.base.any() else 0

        def contributions(classes: NDArray) -> NDArray:
            own = for_entries(parts, classes)
            own_length = length[np.arange(len(classes)), classes % length.shape[1]]
            weight = dense(weights[parts.indices, own]) + scale * self.base[own]
            return weight / for_entries(parts, own_length)

        return parts.data * (contributions(label) - (0 if rival is None else contributions(rival)))

    @cached_property
    def _scale(self) -> NDArray:
        return np.sqrt(self.squared_scale[:, 0])


@dataclass(frozen=True, eq=False)
class LogFactor:
    """The logarithm of the paper's factor 1 + 20 Cr, where Cr is another scorer's score."""

    kind: ClassVar[str] = "log_factor"
    credibility: Linear

    @property
    def block(self) -> str:
        return self.credibility.block

    def score(self, features: Block) -> NDArray:
        return log_factor(self.credibility.score(features))


def merged(scorers: Sequence[tuple[Linear, float]], most_weights: int) -> list[Linear]:
    """One scorer for each block, which together give the sum of the scores times their shares.

    A block's scorers have one scale. If the weights must be sparse, only the largest are kept.
    """
    by_block: dict[str, Linear] = {}
    for scorer, share in scorers:
        weights = scorer.weights * share
        intercept = scorer.intercept * share
        base = scorer.base * share
        if earlier := by_block.get(scorer.block):
            weights = weights + earlier.weights
            intercept += earlier.intercept
            base += earlier.base
        by_block[scorer.block] = replace(scorer, weights=weights, intercept=intercept, base=base)
    found = list(by_block.values())
    if sum(np.prod(scorer.weights.shape) for scorer in found) <= MOST_DENSE_WEIGHTS:
        return [replace(s, weights=np.ascontiguousarray(dense(s.weights))) for s in found]
    return pruned(found, most_weights)


def pruned(scorers: Sequence[Linear], most_weights: int) -> list[Linear]:
    matrices = [sparse.csr_array(scorer.weights) for scorer in scorers]
    # A weight is measured as on unit rows, or a common word's would seem small.
    sizes = [
        np.abs(weights.data) / for_entries(weights, scorer._scale.astype(np.float32))
        for scorer, weights in zip(scorers, matrices, strict=True)
    ]
    surplus = sum(map(len, sizes)) - most_weights
    cut = np.partition(np.concatenate(sizes), surplus)[surplus] if surplus > 0 else 0
    kept = []
    for scorer, weights, size in zip(scorers, matrices, sizes, strict=True):
        weights = with_data(weights, weights.data * (size > cut))
        weights.eliminate_zeros()
        weights.sort_indices()
        kept.append(replace(scorer, weights=weights))
    return kept
