"""A training set, and what voters make of the documents that they were not fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.voters import Voter
from pipelinelib.classifier.weighting import Blocks
from pipelinelib.corpus.copies import merged_groups, near_copy_groups
from pipelinelib.corpus.limits import MAX_MODEL_CELLS
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.errors import InputError


class HeldOutVotes(NamedTuple):
    votes: NDArray  # (documents, classes, voters)
    has_evidence: NDArray  # whether the other folds have any of a document's terms or links


@dataclass(frozen=True, eq=False)
class TrainingSet:
    examples: Examples
    featuriser: Featuriser
    blocks: Blocks
    y: NDArray
    mass: NDArray  # as in `Voter.fit`
    copies: NDArray  # equal for near-copies
    groups: NDArray  # equal for documents that no split may part

    @classmethod
    def of(
        cls, examples: Examples, y: NDArray, terms: Terms, weights: NDArray | None = None
    ) -> Self:
        """`y` numbers the classes from 0. `weights` are above 0, and only their ratios matter."""
        examples = terms.counted(examples)
        featuriser = Featuriser.learn(examples, terms)
        refuse_too_many_weights(len(y), len(featuriser.terms.vocabulary), y.max() + 1)
        blocks = featuriser.blocks(examples)
        mass = np.zeros((len(y), y.max() + 1))
        mass[np.arange(len(y)), y] = 1 if weights is None else weights / weights.mean()
        copies = near_copy_groups(blocks["terms"])
        if examples.groups is not None and examples.groups.shape != y.shape:
            raise InputError(f"groups has shape {examples.groups.shape}, and X {len(y)} rows.")
        groups = merged_groups(copies, examples.groups)
        return cls(examples, featuriser, blocks, y, mass, copies, groups)

    def require_something_to_learn(self) -> None:
        if not self.blocks["terms"].nnz:
            raise InputError("No labelled document has any term.")
        if np.ptp(self.groups) == 0:
            raise InputError(
                "All the documents are near-copies of each other, or share one `group`, so none "
                "can be held out to test on."
            )

    def without_years(self) -> Self:
        blocks = {name: block for name, block in self.blocks.items() if name != "year"}
        return replace(self, featuriser=replace(self.featuriser, years=None), blocks=blocks)

    def folds(self, number: int, seed: int) -> NDArray:
        return inner_folds(self.blocks["terms"], self.y, number, seed, self.groups)

    def are_judged(self) -> NDArray:
        """A class that lies in one group has nothing to learn from when that is held out."""
        _, first = np.unique(self.y, return_index=True)
        is_spread = np.bincount(self.y, self.groups != self.groups[first][self.y]) > 0
        return is_spread[self.y]

    def fit(self, voters: Sequence[Voter], rows: NDArray) -> list[Voter]:
        return [voter.fit(self.blocks[voter.block][rows], self.mass[rows]) for voter in voters]

    def held_out(
        self,
        voters: Sequence[Voter],
        folds: NDArray,
        variants: Sequence[Blocks],
        trusted: NDArray | bool = True,
    ) -> list[HeldOutVotes]:
        """Every document's votes, from voters fitted on the trusted documents of the other folds.

        There is a result for each of `variants`, whose blocks stand in for the held-out ones.
        """
        shape = (*self.mass.shape, len(voters))
        found = [HeldOutVotes(np.zeros(shape), np.zeros(len(folds), bool)) for _ in variants]
        for fold in range(folds.max() + 1):
            held = folds == fold
            learnt = trusted & ~held
            for number, voter in enumerate(self.fit(voters, learnt)):
                own = self.blocks[voter.block]
                is_seen = own.T @ learnt > 0
                for variant, (votes, has_evidence) in zip(variants, found, strict=True):
                    values = variant.get(voter.block, own)[held]
                    votes[held, :, number] = voter.score(values)
                    if voter.block != "year":
                        has_evidence[held] |= values @ is_seen > 0
        return found


def refuse_too_many_weights(documents: int, terms: int, classes: int) -> None:
    if (documents + terms) * classes > MAX_MODEL_CELLS:
        raise InputError(
            f"{documents:,} documents and {terms:,} terms in {classes:,} classes are over "
            f"the limit of {MAX_MODEL_CELLS:,} weights for credence. Check that `label` is the "
            "right column. The target `tables` and CredibilityNB have no such limit."
        )
