"""From labelled documents to a model that says what to expect of it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelinelib.classifier.checks import Checks
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.expectation import folds_for_estimate, held_out_sentences
from pipelinelib.classifier.held_out import TrainingSet
from pipelinelib.classifier.labelled import Labelled
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.newest import NewestTest, newest_test
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.training import Recipe, train
from pipelinelib.corpus.label_sets import numbered
from pipelinelib.randomness import stream_seed
from pipelinelib.stats.label_sets import Agreement

LITTLE_TO_GAIN = 0.97
FEW_IN_A_CLASS = 200
TEXTS_SAMPLED = 200
# These are about a sixth of English text, and rare in other languages.
ENGLISH_WORDS = frozenset(
    {"the", "and", "of", "to", "is", "my", "you", "what", "how", "that", "with", "for", "it"}
)
ENGLISH_SHARE = 0.07


def model_of_collection(collection: Labelled, intake: Mapping[str, Any], seed: int) -> Model:
    return train_model(
        collection.examples, collection.labels, intake, seed, Recipe(), rows=collection.rows
    )


def train_model(
    examples: Examples,
    labels: NDArray,
    intake: Mapping[str, Any],
    seed: int,
    recipe: Recipe,
    weights: NDArray | None = None,
    class_weights: NDArray | None = None,
    rows: Any = None,
) -> Model:
    """`labels` is as in `Labelled`, and `intake` as in `Collected`.

    `class_weights` are in the classes' sorted order. `rows` are as for `Checks.of`.
    """
    classes, y = numbered(labels)
    class_weights = np.ones(len(classes)) if class_weights is None else class_weights
    terms = Terms.of_intake(intake)
    seed = stream_seed(seed, "model")
    data = TrainingSet.of(examples, y, terms, weights, checks=Checks.of(rows, classes, y))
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
    agreement = Agreement.of(data.checks.y, trained.as_new.predicted(len(names)))
    accuracy = agreement.micro_f1(data.importance * data.checks.is_tested)
    seen = np.unique(data.examples.signatures())
    sizes = data.members.sum(axis=0)
    return Model(
        trained.ensemble,
        names,
        sizes.tolist(),
        reading,
        intake["format"],
        expectation,
        accuracy,
        seen,
    )


def encoder_would_help(model: Model, examples: Examples) -> bool:
    """It gains on English texts that are short or few, unless little is left to gain."""
    featuriser = model.ensemble.featuriser
    if featuriser.vectors or (model.held_out_accuracy or 1) >= LITTLE_TO_GAIN:
        return False
    if not featuriser.letters and np.median(model.class_sizes) > FEW_IN_A_CLASS:
        return False
    texts = examples.texts or ()
    some = texts[:: max(len(texts) // TEXTS_SAMPLED, 1)]
    words = [word for text in some for word in text[:1000].lower().split()]
    return sum(map(ENGLISH_WORDS.__contains__, words)) > ENGLISH_SHARE * len(words)
