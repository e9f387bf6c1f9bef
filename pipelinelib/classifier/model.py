"""A trained classifier, with its classes' names and what it needs to read new documents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.ensemble import Ensemble, Judgement
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.expectation import folds_for_estimate, held_out_sentences
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.newest import NewestTest, newest_test
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.corpus.documents import Documents
from pipelinelib.randomness import stream_seed


@dataclass(frozen=True, eq=False)
class Model:
    kind: ClassVar[str] = "model"
    ensemble: Ensemble
    classes: list[Any]  # in sorted order
    class_sizes: list[int]
    reading: dict[str, Any]  # the settings with which the training documents were read
    format: str  # of the training documents
    expectation: list[str]

    @classmethod
    def of_collection(cls, documents: Documents, intake: Mapping[str, Any], seed: int) -> Self:
        labelled = documents.for_training()
        return cls.train(Examples.of_documents(labelled), labelled.labels, intake, seed, Recipe())

    @classmethod
    def train(
        cls,
        examples: Examples,
        labels: NDArray,
        intake: Mapping[str, Any],
        seed: int,
        recipe: Recipe,
        weights: NDArray | None = None,
        class_weights: NDArray | None = None,
    ) -> Self:
        """`intake` is as in `Collected`. `class_weights` are in the classes' sorted order."""
        classes, y, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        class_weights = np.ones(len(classes)) if class_weights is None else class_weights
        terms = Terms.of_intake(intake)
        seed = stream_seed(seed, "model")
        data = TrainingSet.of(examples, y, terms, weights)
        data.require_something_to_learn()
        newest = NewestTest(False, [])
        if data.featuriser.years:
            newest = newest_test(data, recipe, seed, class_weights)
        if not newest.uses_year:
            data = data.without_years()
        trained = train(data, recipe, seed, folds_for_estimate(data), class_weights)
        names = classes.tolist()
        expectation = held_out_sentences(data, trained, names) + newest.sentences
        reading = dict(intake["reading"])
        return cls(trained.ensemble, names, sizes.tolist(), reading, intake["format"], expectation)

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
