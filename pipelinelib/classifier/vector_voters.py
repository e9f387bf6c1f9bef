"""The voters that read vectors. The first two keep a bounded sample of the documents."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from pipelinelib.classifier.lesson import Lesson
from pipelinelib.classifier.meaning import (
    KERNEL_SHARPNESS,
    LENGTH,
    Neighbours,
    Projection,
    closeness,
)
from pipelinelib.classifier.scorers import Scorer
from pipelinelib.corpus.label_sets import rarest_labels
from pipelinelib.hashing import mix
from pipelinelib.stats.measures import ratio

MOST_LANDMARKS = 2000
MOST_NEIGHBOURS = 20_000
ROWS_AT_ONCE = 2000
RIDGE = 0.3
JITTER = 1e-3  # copies among the landmarks would leave their weights undetermined
SHRINKAGE = 0.5  # of the covariance, as a share of the mean variance


def sample(y: NDArray, most: int) -> NDArray:
    """Up to `most` rows, class by class. A class's share grows with the root of its size."""
    sizes = np.bincount(y)
    shuffled = np.lexsort((mix(np.arange(len(y), dtype=np.uint64)), y))
    rank_in_class = np.arange(len(y)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    turn = rank_in_class / np.sqrt(sizes[y[shuffled]])
    return shuffled[np.sort(np.argsort(turn, kind="stable")[:most])]


class KernelRidge:
    """Regression of each class on a document's closeness to landmarks (Nyström's method)."""

    kind: ClassVar[str] = "kernel_ridge"
    blocks: ClassVar[tuple[str, ...]] = ("vectors",)
    usual_weight: ClassVar[float] = 5.0

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        vectors = lesson.vectors
        landmarks = vectors[sample(rarest_labels(lesson.mass), MOST_LANDMARKS)]
        priors = lesson.mass.sum(axis=0, dtype=float) / lesson.importance.sum()
        normal = RIDGE * closeness(landmarks, landmarks, KERNEL_SHARPNESS).astype(float)
        normal += JITTER * np.eye(len(landmarks))
        targets = np.zeros((len(landmarks), len(priors)))
        for start in range(0, len(vectors), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            kernel = closeness(vectors[rows], landmarks, KERNEL_SHARPNESS).astype(float)
            targets += kernel.T @ lesson.mass[rows] - np.outer(
                lesson.importance[rows] @ kernel, priors
            )
            kernel *= np.sqrt(lesson.importance[rows])[:, None]
            normal += kernel.T @ kernel
        weights = linalg.cho_solve(linalg.cho_factor(normal), targets)
        return [Projection.of(weights, priors, landmarks)]


class SoftNeighbours:
    """The nearest examples count most. It leads where there are many narrow classes."""

    kind: ClassVar[str] = "soft_neighbours"
    blocks: ClassVar[tuple[str, ...]] = ("vectors",)
    usual_weight: ClassVar[float] = 4.0

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        classes = lesson.mass.shape[1]
        kept = sample(lesson.y, MOST_NEIGHBOURS)
        y = lesson.y[kept]
        examples = lesson.bearers[kept]
        importance = lesson.importance[examples]
        stands_for = ratio(lesson.mass.sum(axis=0), np.bincount(y, importance, classes))
        mass = (importance * stands_for[y]).astype(np.float32)
        return [
            Neighbours(
                lesson.vectors[examples].astype(np.int16), mass, np.bincount(y, None, classes)
            )
        ]


class Discriminant:
    """Linear discriminant analysis with a shrunken covariance, which needs few examples."""

    kind: ClassVar[str] = "discriminant"
    blocks: ClassVar[tuple[str, ...]] = ("vectors",)
    usual_weight: ClassVar[float] = 0.3

    def fit(self, lesson: Lesson) -> Sequence[Scorer]:
        vectors = lesson.vectors / np.float32(LENGTH)
        means = ratio(lesson.mass.T @ vectors, lesson.mass.sum(axis=0)[:, None]).astype(np.float32)
        deviations = vectors[lesson.bearers] - means[lesson.y]
        deviations *= np.sqrt(lesson.mass.data)[:, None]
        scatter = (deviations.T @ deviations).astype(float)
        shrunken = scatter + (SHRINKAGE * scatter.diagonal().mean() + JITTER) * np.eye(len(scatter))
        weights = linalg.cho_solve(linalg.cho_factor(shrunken), means.T)
        intercept = -(means.T * weights).sum(axis=0) / 2
        # At a fixed spread, the scores of a fold and of the whole training set are alike.
        spread = (means @ weights + intercept).std(axis=1).mean() or 1
        return [Projection.of(weights / spread, intercept / spread)]
