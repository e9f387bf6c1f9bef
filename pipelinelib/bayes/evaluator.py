"""Classify one test set with many formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.bayes.kernels import BLOCK, classify
from pipelinelib.bayes.program import assemble, in_blocks
from pipelinelib.credibility.table import MetricTable
from pipelinelib.formula.tree import Tree
from pipelinelib.simd import LANES, aligned_zeros
from pipelinelib.stats.measures import measure

BATCH = 4 * LANES


class Layout:
    """A metric table and test documents, arranged as the kernel reads them."""

    def __init__(
        self, table: MetricTable, X: sparse.csr_array, scale: float, unseen_terms: str
    ) -> None:
        self.names, self.classes = table.names, table.classes
        terms_of_profile = table.terms_of_profile
        self.profiles = len(terms_of_profile)
        vocabulary = np.flatnonzero(table.profile_of_term >= 0)
        merge = (np.ones(len(vocabulary)), (vocabulary, table.profile_of_term[vocabulary]))
        known = X @ sparse.csr_array(merge, (X.shape[1], self.profiles))
        known.sort_indices()
        self.documents = (
            known.indptr.astype(np.int64),
            known.indices.astype(np.int32),
            known.data.astype(np.float32),
            (X if unseen_terms == "count" else known).sum(axis=1, dtype=np.float64),
        )

        # Each class fills whole blocks, starting with the cells that a test document needs.
        unneeded = (np.bincount(known.indices, minlength=self.profiles) == 0)[table.cell_profile]
        group = (2 * table.cell_class + unneeded).astype(np.min_scalar_type(2 * len(self.classes)))
        order = np.argsort(group, kind="stable")
        needed, others = np.bincount(group, minlength=2 * len(self.classes)).reshape(-1, 2).T
        sizes = needed + others
        padding = -sizes % BLOCK
        cells = np.insert(order, np.repeat(np.cumsum(sizes), padding), -1)
        gain = np.where(cells >= 0, table.F[cells] * scale, 0)
        profiles = table.cell_profile[cells]
        self.rows = 1 + needed.max() + BLOCK
        self.cells = (
            in_blocks(table, cells),
            gain.astype(np.float32),
            (gain * terms_of_profile[profiles]).astype(np.float32),
            profiles.astype(np.int32),
            np.r_[0, np.cumsum(sizes + padding)],
            needed.copy(),
            table.log_prior,
            float(len(vocabulary)),
        )

    def run(self, trees: Sequence[Tree], keep_scores: bool) -> tuple[NDArray, NDArray]:
        tiles, documents = -(-len(trees) // LANES), len(self.documents[-1])
        scratch = (
            aligned_zeros(LANES * BLOCK),
            aligned_zeros(tiles, self.rows, LANES),
            np.empty(tiles * LANES),
            np.zeros(self.profiles, np.int32),
            aligned_zeros(LANES),
            np.empty(LANES),
            np.full((tiles, documents, LANES), -np.inf),
        )
        predicted = np.zeros((tiles, documents, LANES), np.int64)
        joint = np.empty((len(trees) * keep_scores, documents, len(self.classes)))
        classify(
            *assemble(trees, self.names), self.cells, self.documents, scratch, predicted, joint
        )
        by_formula = predicted.transpose(0, 2, 1).reshape(-1, documents)[: len(trees)]
        return self.classes[by_formula], joint


@dataclass
class Evaluator:
    """One training set's terminals, against one test set."""

    table: MetricTable
    features: dict[str, NDArray]  # feature metrics, one value per column
    X: sparse.csr_array
    truth: NDArray
    scale: float
    unseen_terms: str

    def scores(self, trees: Sequence[Tree], *measures: str) -> NDArray:
        """Shape (measures, trees)."""
        scores = np.empty((len(measures), len(trees)))
        for places, predicted, _ in self._run(trees, keep_scores=False):
            scores[:, places] = [measure(name, self.truth, predicted) for name in measures]
        return scores

    def log_joint(self, trees: Sequence[Tree]) -> list[NDArray]:
        """For each tree, the scores of the documents in each of `table.classes`."""
        found: dict[int, NDArray] = {}
        for places, _, joint in self._run(trees, keep_scores=True):
            found.update(zip(places, joint, strict=True))
        return [found[place] for place in range(len(trees))]

    def _run(
        self, trees: Sequence[Tree], keep_scores: bool
    ) -> Iterator[tuple[list[int], NDArray, NDArray]]:
        # A formula's layout, and so the order of its sums, must not depend on its company.
        plain = [not self.features or self.features.keys().isdisjoint(tree) for tree in trees]
        for kind in (True, False):
            chosen = [place for place, is_plain in enumerate(plain) if is_plain == kind]
            for start in range(0, len(chosen), BATCH):
                places = chosen[start : start + BATCH]
                layout = self._by_profile if kind else self._by_term
                yield places, *layout.run([trees[place] for place in places], keep_scores)

    @cached_property
    def _by_profile(self) -> Layout:
        return Layout(self.table, self.X, self.scale, self.unseen_terms)

    @cached_property
    def _by_term(self) -> Layout:
        table = self.table.with_term_values(self.features)
        return Layout(table, self.X, self.scale, self.unseen_terms)
