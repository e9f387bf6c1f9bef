"""A trained classifier, with its classes' names and what it needs to read new documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from pipelinelib.classifier.ensemble import Ensemble, Judgement


@dataclass(frozen=True, eq=False)
class Model:
    kind: ClassVar[str] = "model"
    ensemble: Ensemble
    classes: list[Any]  # in sorted order
    class_sizes: list[int]
    reading: dict[str, Any]  # the settings with which the training documents were read
    format: str  # of the training documents
    expectation: list[str]

    @property
    def vocabulary(self) -> Any:
        return self.ensemble.featuriser.terms.vocabulary

    def telling_terms(self, judgement: Judgement, number: int | None) -> Iterator[dict[str, float]]:
        """For each document, the terms that most favour its label over the runner-up."""
        evidence = self.ensemble.evidence(judgement)
        rows = np.repeat(np.arange(evidence.shape[0]), np.diff(evidence.indptr))
        order = np.lexsort((-evidence.data, rows))
        order = order[evidence.data[order] > 0]
        starts = np.searchsorted(rows[order], np.arange(evidence.shape[0] + 1))
        is_shown = np.arange(len(order)) - starts[rows[order]] < (number or len(order))
        order = order[is_shown]
        starts = np.r_[0, np.cumsum(is_shown)][starts]
        terms = list(map(self.vocabulary.__getitem__, evidence.indices[order].tolist()))
        strengths = evidence.data[order].tolist()
        for start, stop in pairwise(starts.tolist()):
            yield dict(zip(terms[start:stop], strengths[start:stop], strict=True))

    def credible_terms(self, number: int) -> dict[str, list[str]]:
        """For each class, the terms that weigh most for it."""
        found = {}
        for label, weights in zip(self.classes, self.ensemble.term_weights().T, strict=True):
            strongest = np.argsort(-weights, kind="stable")[:number]
            found[label] = [self.vocabulary[term] for term in strongest if weights[term] > 0]
        return found
