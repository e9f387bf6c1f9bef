"""A trained classifier, with its classes' names and what it needs to read new documents."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.ensemble import Ensemble, Judgement
from pipelinelib.corpus.label_sets import as_matrix, label_lists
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

    def labels_given(self, judgement: Judgement) -> list[list[Any]]:
        """A list of classes for each document, even if the model gives only one."""
        predicted = as_matrix(judgement.answers.predicted, len(self.classes))
        return label_lists(predicted, self.classes)

    def has_seen(self, signatures: NDArray) -> NDArray:
        """Which of these `Examples.signatures` are a training document's. Format 1 cannot tell."""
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
