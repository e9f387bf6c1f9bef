"""A training set, and what voters make of the documents that they were not fitted on."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.checks import Checks
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.features import Featuriser
from pipelinelib.classifier.lesson import Lesson
from pipelinelib.classifier.scorers import Scorer, total_score
from pipelinelib.classifier.shortlist import (
    Shortlist,
    in_batches,
    in_order,
    list_length,
    shortlisted,
)
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.voters import Voter
from pipelinelib.classifier.weighting import Blocks, for_entries
from pipelinelib.corpus.copies import first_copies, merged_groups, near_copy_groups
from pipelinelib.corpus.label_sets import Targets, as_matrix, is_multi_label, set_numbers
from pipelinelib.corpus.limits import MAX_SCORES
from pipelinelib.corpus.splits import inner_folds
from pipelinelib.errors import InputError
from pipelinelib.threads import in_threads, one_blas_thread

USUAL_PRIOR_WEIGHT = 0.2
MOST_FOLDS_AT_ONCE = 4


@dataclass(frozen=True, eq=False)
class TrainingSet:
    examples: Examples
    featuriser: Featuriser
    blocks: Blocks
    y: Targets
    importance: NDArray  # each document's weight; their mean is 1
    copies: NDArray  # equal for near-copies
    groups: NDArray  # equal for documents that no split may part
    checks: Checks

    @classmethod
    def of(
        cls,
        examples: Examples,
        y: Targets,
        terms: Terms,
        weights: NDArray | None = None,
        copies: NDArray | None = None,
        checks: Checks | None = None,
    ) -> Self:
        """`y` numbers the classes from 0. `weights` are above 0, and only their ratios matter.

        `copies` is as from `near_copy_groups`, if they are already known.
        """
        documents, classes = as_matrix(y).shape
        refuse_too_many_scores(documents, classes)
        examples = terms.counted(examples)
        featuriser = Featuriser.learn(examples, terms)
        blocks = featuriser.blocks(examples)
        importance = np.ones(documents) if weights is None else weights / weights.mean()
        copies = near_copy_groups(blocks["terms"].values) if copies is None else copies
        if examples.groups is not None and examples.groups.shape != (documents,):
            raise InputError(f"groups has shape {examples.groups.shape}, and X {documents} rows.")
        groups = merged_groups(copies, examples.groups)
        return cls(
            examples, featuriser, blocks, y, importance, copies, groups, checks or Checks.none(y)
        )

    def __len__(self) -> int:
        return len(self.importance)

    @cached_property
    def members(self) -> sparse.csr_array:
        """Shape (documents, classes): true at each label."""
        return as_matrix(self.y)

    @property
    def sizes(self) -> NDArray:
        """The weight of each class."""
        return self.importance @ self.members

    @property
    def shares(self) -> NDArray:
        """How much of the set each class has. It is never 1, even for a label that all have."""
        return (self.sizes + 0.5) / (len(self) + 1)

    @property
    def all_have_labels(self) -> bool:
        return bool(np.diff(self.members.indptr).all())

    @property
    def log_priors(self) -> NDArray:
        """The last vote of every blend, centred on 0. The voters mostly treat all classes alike."""
        return np.log(self.sizes) - np.log(self.sizes).mean()

    @cached_property
    def tested_rows(self) -> NDArray:
        """Those by which to judge the model. A text that is there ten times is still one test."""
        labels = set_numbers(self.checks.y)
        copy_and_label = first_copies(self.blocks["terms"].values) * (labels.max() + 1) + labels
        rows = np.flatnonzero(self.checks.is_tested)
        return rows[np.unique(copy_and_label[rows], return_index=True)[1]]

    def require_something_to_learn(self) -> None:
        if not self.blocks["terms"].values.nnz:
            raise InputError("No labelled document has any term.")
        if np.ptp(self.groups) == 0:
            raise InputError(
                "All the documents are near-copies of each other, or share one `group`, so none "
                "can be held out to test on."
            )

    def as_tested(self) -> Self:
        """Without the corrections that only took a suggestion."""
        return self if self.checks.y is self.y else replace(self, y=self.checks.y)

    def without_years(self) -> Self:
        blocks = {name: block for name, block in self.blocks.items() if name != "year"}
        return replace(self, featuriser=replace(self.featuriser, years=None), blocks=blocks)

    def folds(self, number: int, seed: int) -> NDArray:
        return inner_folds(self.blocks["terms"].values, self.y, number, seed, self.groups)

    def testable_classes(self) -> NDArray:
        """A class that lies in one group has nothing to learn from when that is held out."""
        classes = self.members.indices
        groups = for_entries(self.members, self.groups)
        _, first = np.unique(classes, return_index=True)
        return np.bincount(classes, groups != groups[first][classes]) > 0

    def importance_of(self, votes: Shortlist, counts: NDArray | bool = True) -> NDArray:
        """As `Blend.fit` takes it: 0 for a class that cannot be tested, and unless it `counts`."""
        importance = self.importance * counts
        if is_multi_label(self.y):
            return importance[:, None] * self.testable_classes()[votes.classes]
        return importance * self.testable_classes()[self.y]

    def lesson(self, chosen: NDArray, threads: int) -> Lesson:
        rows = np.flatnonzero(chosen)
        fewest = self.featuriser.fewest_holders
        return Lesson(self.blocks, rows, self.members, self.importance, fewest, threads)

    def fit(self, voters: Sequence[Voter], chosen: NDArray, threads: int) -> list[Sequence[Scorer]]:
        """Each voter's scorers, from the `chosen` documents."""
        lesson = self.lesson(chosen, threads)
        with self._repeatable():
            return in_threads(lambda voter: voter.fit(lesson), voters, threads)

    def _repeatable(self) -> AbstractContextManager[object]:
        return one_blas_thread() if "vectors" in self.blocks else nullcontext()

    def held_out(
        self,
        voters: Sequence[Voter],
        folds: NDArray,
        variants: Sequence[Blocks],
        threads: int,
        trusted: NDArray | bool = True,
        listed: NDArray | None = None,
    ) -> list[Shortlist]:
        """Every document's votes, from voters fitted on the trusted documents of the other folds.

        There is a result for each of `variants`, whose blocks stand in for the held-out ones.
        `listed` gives the classes of an earlier shortlist, to list them again.
        """
        log_priors = self.log_priors
        usual = usual_weights(voters)
        length = list_length(self.y)

        def of_fold(fold: int) -> list[list[Shortlist]]:
            lesson = self.lesson(trusted & (folds != fold), threads)
            fitted = [voter.fit(lesson) if lesson.mass.nnz else [] for voter in voters]
            pieces = []
            for rows in in_batches(np.flatnonzero(folds == fold), len(log_priors)):
                own = {name: block[rows] for name, block in self.blocks.items()}
                votes = np.empty((len(usual), len(rows), len(log_priors)), np.float32)
                votes[-1] = log_priors
                found: list[Shortlist] = []
                for variant in variants:
                    blocks = own | {name: block[rows] for name, block in variant.items()}
                    for number, scorers in enumerate(fitted):
                        if not found or any(scorer.block in variant for scorer in scorers):
                            votes[number] = total_score(scorers, blocks)
                    has_evidence = self.featuriser.have_evidence(blocks, lesson.known_tokens)
                    listing = length if listed is None else listed[rows]
                    found.append(shortlisted(votes, usual, self.y[rows], has_evidence, listing))
                pieces.append(found)
            return pieces

        # More folds at once would hold more weights, and their tiles keep the threads busy.
        at_once = min(threads, MOST_FOLDS_AT_ONCE)
        with self._repeatable():
            batches = chain.from_iterable(in_threads(of_fold, range(folds.max() + 1), at_once))
        rows = np.argsort(folds, kind="stable")
        return [in_order(pieces, rows) for pieces in zip(*batches, strict=True)]


def usual_weights(voters: Sequence[Voter]) -> NDArray:
    """Of the voters, and last of the log priors."""
    return np.array([*(voter.usual_weight for voter in voters), USUAL_PRIOR_WEIGHT])


def refuse_too_many_scores(documents: int, classes: int) -> None:
    if documents * int(classes) > MAX_SCORES:
        raise InputError(
            f"{documents:,} documents times {classes:,} classes are over the limit of "
            f"{MAX_SCORES:,} for credence. Check that `label` is the right column. "
            "The target `tables` and CredibilityNB have no such limit."
        )
