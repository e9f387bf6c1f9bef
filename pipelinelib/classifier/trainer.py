"""From labelled documents to a model that says what to expect of it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.expectation import folds_for_estimate, held_out_sentences
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.newest import NewestTest, newest_test
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.corpus.documents import Documents
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.randomness import stream_seed


def model_of_collection(documents: Documents, intake: Mapping[str, Any], seed: int) -> Model:
    labelled = documents.for_training()
    examples = Examples.of_documents(labelled, intake["format"] in COUNTED_FORMATS)
    return train_model(examples, labelled.labels, intake, seed, Recipe())


def train_model(
    examples: Examples,
    labels: NDArray,
    intake: Mapping[str, Any],
    seed: int,
    recipe: Recipe,
    weights: NDArray | None = None,
    class_weights: NDArray | None = None,
) -> Model:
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
    return Model(trained.ensemble, names, sizes.tolist(), reading, intake["format"], expectation)
