"""A collection's labelled documents, ready to be learnt from."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.corpus.batches import objects
from pipelinelib.corpus.documents import Documents
from pipelinelib.encoders.stored import read_vectors
from pipelinelib.files.request import COUNTED_FORMATS


class Labelled(NamedTuple):
    rows: pd.DataFrame  # as in `Documents`
    examples: Examples
    labels: NDArray  # a class for each document, or with `multi_label` a tuple of them

    @classmethod
    def of(
        cls, documents: Documents, intake: Mapping[str, Any], vectors_file: Path | None = None
    ) -> "Labelled":
        """`intake` is as in `Collected`. `vectors_file` has a vector for each of the documents."""
        labelled = documents.where(documents.are_labelled)
        labels = labelled.labels
        if intake["reading"]["multi_label"]:
            labels = objects(map(tuple, labelled.rows["labels"]))
        examples = Examples.of_documents(labelled, intake["format"] in COUNTED_FORMATS)
        if vectors_file:
            vectors, encoder = read_vectors(vectors_file)
            examples = replace(examples, vectors=vectors[documents.are_labelled], encoder=encoder)
        return cls(labelled.rows, examples, labels)
