"""The block of vectors, from an encoder or the user's own, and the scorers that read it.

BLAS orders its sums by the size of the batch and the number of threads. So every product here is
of whole numbers, small enough that any order gives exactly the same sum.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.errors import InputError

LENGTH = 2048  # of a vector in the block; float32 holds whole numbers up to 4096 squared
PRECISION = 1 << 20  # of a weight and of a kernel's value; float64 holds 8,192 such products
KERNEL_SHARPNESS = 2
NEIGHBOUR_SHARPNESS = 30
SIMILARITIES_AT_ONCE = 1 << 21


def unit_length(vectors: NDArray) -> NDArray:
    """A row of zeros stays so."""
    lengths = np.sqrt(np.square(vectors, dtype=float).sum(axis=1, keepdims=True))
    return (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Vectors:
    """Directions from the training documents' centre, since some encoders use a narrow cone."""

    kind: ClassVar[str] = "vectors"
    centre: NDArray = field(repr=False)
    encoder: Encoder | None  # None if the user gives the vectors

    @classmethod
    def learn(cls, examples: Examples) -> Self | None:
        if examples.vectors is None:
            return None
        return cls(unit_length(examples.vectors).mean(axis=0, dtype=float), examples.encoder)

    def blocks(self, examples: Examples) -> dict[str, Any]:
        given = examples.vectors
        if given is None:
            raise InputError(
                "This model was trained with your own `vectors`, so new documents need theirs too."
            )
        if not given.any():  # blank documents only, whose vectors may have no size
            return {"vectors": np.zeros((len(given), len(self.centre)), np.float32)}
        if given.shape[1] != len(self.centre):
            raise InputError(
                f"The model was trained on vectors of {len(self.centre)} numbers, and these have "
                f"{given.shape[1]}. They must come from the same encoder."
            )
        centred = unit_length(given) - self.centre.astype(np.float32)
        centred[~given.any(axis=1)] = 0
        return {"vectors": np.rint(unit_length(centred) * LENGTH)}


def closeness(vectors: NDArray, others: NDArray, sharpness: float) -> NDArray:
    """exp(sharpness * (cosine - 1)), with a row for each of `vectors`."""
    found = vectors @ others.T
    found *= sharpness / LENGTH**2
    found -= sharpness
    return np.exp(found, out=found)


def in_slices(score: Callable[[NDArray], NDArray], vectors: NDArray, others: int) -> NDArray:
    """So that few documents at a time are compared with all the `others`."""
    slices = max(len(vectors) * others // SIMILARITIES_AT_ONCE, 1)
    return np.concatenate([score(some) for some in np.array_split(vectors, slices)])


@dataclass(frozen=True, eq=False)
class Projection:
    """A linear score of a vector, or with `landmarks`, of its closeness to each of them."""

    kind: ClassVar[str] = "projection"
    block: ClassVar[str] = "vectors"
    weights: NDArray = field(repr=False)  # whole numbers, shape (dimensions or landmarks, classes)
    unit: float  # what 1 in `weights` stands for
    intercept: NDArray = field(repr=False)
    landmarks: NDArray | None = field(default=None, repr=False)

    @classmethod
    def of(cls, weights: NDArray, intercept: NDArray, landmarks: NDArray | None = None) -> Self:
        """`weights` are for vectors of length 1."""
        unit = float(np.abs(weights).max()) / PRECISION or 1.0
        kept = None if landmarks is None else landmarks.astype(np.int16)
        return cls(np.rint(weights / unit).astype(np.int32), unit, intercept, kept)

    def score(self, features: NDArray) -> NDArray:
        if self.landmarks is None:
            return features.astype(float) @ self._weights * (self.unit / LENGTH) + self.intercept

        def of_slice(vectors: NDArray) -> NDArray:
            kernel = closeness(vectors, self._landmarks, KERNEL_SHARPNESS)
            return np.rint(kernel * PRECISION, dtype=float) @ self._weights

        total = in_slices(of_slice, features, len(self.landmarks))
        return total * (self.unit / PRECISION) + self.intercept

    @cached_property
    def _weights(self) -> NDArray:
        return self.weights.astype(float)

    @cached_property
    def _landmarks(self) -> NDArray:
        return np.asarray(self.landmarks, np.float32)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The logarithm of a document's summed closeness to each class's examples."""

    kind: ClassVar[str] = "neighbours"
    block: ClassVar[str] = "vectors"
    examples: NDArray = field(repr=False)  # (examples, dimensions), class by class
    mass: NDArray = field(repr=False)  # the weight that each stands for
    sizes: NDArray = field(repr=False)  # how many each class has

    def score(self, features: NDArray) -> NDArray:
        is_present = self.sizes > 0
        starts = (np.cumsum(self.sizes) - self.sizes)[is_present]

        def of_slice(vectors: NDArray) -> NDArray:
            near = closeness(vectors, self._examples, NEIGHBOUR_SHARPNESS)
            near *= self.mass
            sums = np.zeros((len(vectors), len(self.sizes)))
            sums[:, is_present] = np.add.reduceat(near, starts, axis=1)
            # A class with no example is as far off as an unrelated document.
            return np.log(sums + np.exp(-NEIGHBOUR_SHARPNESS)) / NEIGHBOUR_SHARPNESS

        return in_slices(of_slice, features, len(self.examples))

    @cached_property
    def _examples(self) -> NDArray:
        return self.examples.astype(np.float32)
