"""A trained classifier, with its classes' names and what it needs to read new documents."""

from dataclasses import dataclass
from typing import Any, ClassVar

from pipelinelib.classifier.ensemble import Ensemble


@dataclass(frozen=True, eq=False)
class Model:
    kind: ClassVar[str] = "model"
    ensemble: Ensemble
    classes: list[Any]  # in sorted order
    class_sizes: list[int]
    reading: dict[str, Any]  # the settings with which the training documents were read
    format: str  # of the training documents
    expectation: list[str]
