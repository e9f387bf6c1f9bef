"""Strings in, labels out: the models of `credence train`, from Python."""

from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight

from pipelinelib.classifier.ensemble import Judgement
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.explanation import TellingTerms
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.model_file import read_model, save_model
from pipelinelib.classifier.terms import Terms
from pipelinelib.classifier.trainer import train_model
from pipelinelib.classifier.training import Recipe
from pipelinelib.classifier.voters import Choice
from pipelinelib.corpus.source import Reading, check_encodable
from pipelinelib.corpus.stop_lists import stop_list
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.encoders.names import encoder_name
from pipelinelib.errors import InputError
from pipelinelib.estimators.base import seed_of
from pipelinelib.estimators.inputs import checked_weights
from pipelinelib.estimators.texts import as_labels, new_examples, training_rows
from pipelinelib.files.drafts import replacing
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.review.suspects import rank_suspects, suspects_table


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The classifier of `credence train`, as a scikit-learn estimator.

    Texts are a sequence of strings, or a DataFrame with `text` and any of `id`, `authors`,
    `references`, `cited_by`, `year`, `group` and `vectors`. Links then travel inside `X`, so
    scikit-learn's splitters keep them.

    `language` stems, and `stop_words` is "none", "builtin" or a file, as for the command. `encoder`
    is True for the default one, a folder, or a name on the Hugging Face hub. A whole `random_state`
    is the command's `--seed`. `class_weight`, "balanced" or a dict, multiplies each class's
    probability. `voters`, `drop_noisy` and `n_jobs` are as for `CredenceClassifier`.

    After `fit`, `classes_` has the classes in sorted order, and `expectation_` the sentences in
    which `credence train` says what accuracy to expect.
    """

    def __init__(
        self,
        language: str | None = None,
        encoder: bool | str | PathLike[str] | None = None,
        random_state: Any = 0,
        *,
        stop_words: str | PathLike[str] | None = "none",
        class_weight: Any = None,
        voters: Choice = None,
        drop_noisy: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.language = language
        self.encoder = encoder
        self.random_state = random_state
        self.stop_words = stop_words
        self.class_weight = class_weight
        self.voters = voters
        self.drop_noisy = drop_noisy
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`y` has a class for each text. Only the weights' ratios matter; 0 leaves a text out."""
        rows, reading = training_rows(X)
        labels = as_labels(y, len(rows))
        examples = Examples.of_rows(rows)
        weights = None
        if sample_weight is not None:
            weights = checked_weights(sample_weight, len(labels))
            kept = weights > 0
            examples = examples.where(kept)
            labels = as_labels(labels[kept], kept.sum())
            weights = weights[kept]
        model = train_model(
            with_encoder(examples, reading, self.encoder, self.n_jobs),
            labels,
            intake_of(reading, self.language, self.stop_words),
            as_seed(self.random_state),
            Recipe(self.voters, self.drop_noisy, self.n_jobs),
            weights,
            class_weights(self.class_weight, labels, weights),
        )
        return self._holding(model)

    def predict(self, X: Any) -> NDArray:
        """A label for each text. One with no known term or link gets the largest class."""
        best = self._judged(X).answers.best
        return self.classes_[best]

    def predict_proba(self, X: Any) -> NDArray:
        """Calibrated probabilities, shape (texts, classes), in the order of `classes_`."""
        return self._judged(X).answers.probabilities

    def predict_log_proba(self, X: Any) -> NDArray:
        return log_softmax(self._judged(X).answers.scores, axis=1)

    def explain(self, text: Any) -> dict[str, float]:
        """The terms that favour one text's label over the runner-up, strongest first.

        Each comes with what it adds to the label's lead. For links, give a row of a DataFrame.
        """
        if isinstance(text, pd.Series | dict):
            text = pd.DataFrame([text])
        judgement = self._judged([text] if isinstance(text, str) else text)
        if len(judgement.situations) != 1:
            raise InputError("explain takes one text.")
        return TellingTerms(self.model_.ensemble, judgement, None).of_first()

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file that `load_model` and `credence predict` read."""
        with replacing(Path(path)) as draft:
            save_model(self._model(), draft)

    def _holding(self, model: Model) -> Self:
        self.model_ = model
        self.classes_ = np.array(
            model.classes, object if isinstance(model.classes[0], str) else None
        )
        self.expectation_ = model.expectation
        return self

    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError("This TextClassifier is not fitted yet. Call fit first.")
        return self.model_

    def _judged(self, texts: Any) -> Judgement:
        model = self._model()
        if model.format in COUNTED_FORMATS:
            raise InputError(
                f"This model was trained on numbered terms ({model.format}), so it cannot read "
                "text. Use `credence predict` on a file of that format."
            )
        return model.ensemble.judge(new_examples(texts, model.reading), self.n_jobs)


def load_model(
    path: str | PathLike[str], encoder: str | PathLike[str] | None = None
) -> TextClassifier:
    """A fitted `TextClassifier`, from its `save` or from `credence train`. This runs no code.

    `encoder` is a folder with a copy of the model's encoder, if that is no longer where it was.
    """
    model = read_model(Path(path)).with_encoder_at(encoder_name(encoder))
    own = model.ensemble.featuriser.encoder
    stop_words = model.reading.get("stop_words", "none")
    return TextClassifier(
        model.reading["language"], own.address if own else None, stop_words=stop_words
    )._holding(model)


def find_suspects(
    texts: Any,
    labels: Any,
    *,
    language: str | None = None,
    encoder: bool | str | PathLike[str] | None = None,
    stop_words: str | PathLike[str] | None = "none",
    random_state: Any = 0,
) -> pd.DataFrame:
    """Every text, least credible label first, with the columns of `credence suspects`.

    The arguments are as for `TextClassifier`. Without an `id` column the ids count from 1; the
    result's index is each text's position, from 0.
    """
    rows, reading = training_rows(texts)
    rows["label"] = labels = as_labels(labels, len(rows))
    terms = Terms.of_intake(intake_of(reading, language, stop_words))
    examples = with_encoder(Examples.of_rows(rows), reading, encoder, None)
    found = rank_suspects(examples, labels, terms, as_seed(random_state))
    rows["id"] = np.asarray(texts["id"]) if reading.id else np.arange(1, len(rows) + 1)
    return suspects_table(rows, found)


def with_encoder(
    examples: Examples, reading: Reading, setting: Any, threads: int | None
) -> Examples:
    name = encoder_name(setting)
    if name is None:
        return examples
    check_encodable(reading.format, reading.vectors)
    return examples.encoded(Encoder.named(name), threads=threads)


def intake_of(reading: Reading, language: str | None, stop_words: Any) -> dict[str, Any]:
    """As in `Collected`."""
    settings = {"language": language, "stop_words": str(stop_words or "none")}
    reading = Reading.checked(reading.model_dump() | settings)
    stops = stop_list(reading.stop_words, reading.language)
    return {"reading": reading.model_dump(), "format": "table", "stop_words": stops}


def as_seed(random_state: Any) -> int:
    return int(random_state) if isinstance(random_state, Integral) else seed_of(random_state)


def class_weights(choice: Any, labels: NDArray, weights: NDArray | None) -> NDArray:
    found = compute_class_weight(choice, classes=np.unique(labels), y=labels, sample_weight=weights)
    if not (np.isfinite(found) & (found > 0)).all():
        raise InputError("Every class_weight must be above 0 and finite.")
    return found
