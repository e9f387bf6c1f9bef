"""A trained classifier, with its classes' names and what it needs to read new documents."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.ensemble import Ensemble
from pipelinelib.classifier.examples import Examples
from pipelinelib.errors import InputError


@dataclass(frozen=True, eq=False)
class Model:
    kind: ClassVar[str] = "model"
    ensemble: Ensemble
    classes: list[Any]  # in sorted order
    class_sizes: list[int]
    reading: dict[str, Any]  # the settings with which the training documents were read
    format: str  # of the training documents
    expectation: list[str]
    held_out_accuracy: float | None = None  # with several labels, micro-F1
    seen: NDArray | None = None  # the sorted `Examples.signatures` of the training documents

    def has_seen(self, examples: Examples) -> NDArray:
        """Which have just the terms of a training document. A model of format 1 cannot tell."""
        signatures = examples.signatures()
        if self.seen is None:
            return np.zeros(len(signatures), bool)
        nearest = self.seen.take(np.searchsorted(self.seen, signatures), mode="clip")
        return (nearest == signatures) & (signatures != 0)

    def with_encoder_at(self, name: str | None) -> Self:
        """To be run with another copy of its encoder. `name` is as from `encoder_name`."""
        if name is None:
            return self
        featuriser = self.ensemble.featuriser
        if not featuriser.vectors or not featuriser.encoder:
            raise InputError("The model was trained without an encoder, so leave out `encoder`.")
        vectors = replace(featuriser.vectors, encoder=featuriser.encoder.found_at(name))
        ensemble = replace(self.ensemble, featuriser=replace(featuriser, vectors=vectors))
        return replace(self, ensemble=ensemble)
