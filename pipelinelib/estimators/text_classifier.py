"""Strings in, labels out: the models of `credence train`, from Python."""

from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import log_expit, log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight

from pipelinelib.classifier.abstaining import decide
from pipelinelib.classifier.ensemble import Judgement
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.explanation import Claims, TellingTerms
from pipelinelib.classifier.model import Model
from pipelinelib.classifier.model_file import read_model, save_model
from pipelinelib.classifier.predictions import Predictor
from pipelinelib.classifier.trainer import train_model
from pipelinelib.classifier.training import Recipe
from pipelinelib.classifier.voters import Choice
from pipelinelib.classifier.weighting import for_entries
from pipelinelib.corpus.label_sets import as_matrix, label_lists, label_matrix, numbered
from pipelinelib.corpus.source import Reading, check_encodable
from pipelinelib.corpus.stop_lists import stop_list
from pipelinelib.encoders.encoder import Encoder
from pipelinelib.encoders.names import encoder_name
from pipelinelib.errors import InputError
from pipelinelib.estimators.base import seed_of
from pipelinelib.estimators.corrections import with_corrections
from pipelinelib.estimators.inputs import checked_weights
from pipelinelib.estimators.labels import as_tuples, given_labels, training_labels
from pipelinelib.estimators.texts import given_ids, new_examples, new_rows, training_rows
from pipelinelib.files.drafts import replacing
from pipelinelib.files.request import COUNTED_FORMATS
from pipelinelib.files.sheets import NUMBER, typed
from pipelinelib.stats.label_sets import Agreement


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The classifier of `credence train`, as a scikit-learn estimator.

    Texts are a sequence of strings, or a DataFrame with `text` and any of `id`, `authors`,
    `references`, `cited_by`, `year`, `group` and `vectors`. Links then travel inside `X`, so
    scikit-learn's splitters keep them.

    `language` stems, and `stop_words` is "none", "builtin" or a file, as for the command. `encoder`
    is True for the default one, a folder, or a name on the Hugging Face hub. A whole `random_state`
    is the command's `--seed`. `class_weight`, "balanced" or a dict, multiplies each class's
    probability. `voters`, `drop_noisy` and `n_jobs` are as for `CredenceClassifier`.

    After `fit`, `classes_` has the classes, sorted unless they came as columns, and `expectation_`
    the sentences in which `credence train` says what accuracy to expect.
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
        tags.classifier_tags.multi_label = True
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None, corrections: Any = None) -> Self:
        """`y` has a class for each text; or a list of them; or a column of 0 and 1 for each class.

        Only the weights' ratios matter, and 0 leaves a text out. `corrections` is a filled-in sheet
        from `find_suspects` or `next_to_label`, as a DataFrame or a file; or a list of them.
        """
        rows, reading = training_rows(X)
        labels, columns = training_labels(y, len(rows))
        weights = None if sample_weight is None else checked_weights(sample_weight, len(labels))
        rows, labels = with_corrections(rows, labels, corrections)
        if weights is not None:
            weights = np.r_[weights, np.full(len(rows) - len(weights), weights.mean())]
            kept = weights > 0
            rows = rows[kept]
            labels = labels[kept]
            weights = weights[kept]
        model = train_model(
            with_encoder(Examples.of_rows(rows), reading, self.encoder, self.n_jobs),
            labels,
            intake_of(reading, self.language, self.stop_words),
            as_seed(self.random_state),
            Recipe(self.voters, self.drop_noisy, self.n_jobs),
            weights,
            class_weights(self.class_weight, labels, weights),
            rows,
        )
        return self._holding(model, columns)

    def predict(self, X: Any) -> Any:
        """A label for each text; or a list of them, or columns of 0 and 1, as `fit` was given.

        A text with no term or link that the model knows gets the largest class.
        """
        answers = self._judged(X).answers
        if not self.model_.ensemble.is_multi_label:
            return self.classes_[answers.best]
        if self.answers_in_columns_:
            return self._in_columns(answers.chosen.astype(int), 0)
        return label_lists(answers.predicted, self.model_.classes)

    def predict_proba(self, X: Any) -> NDArray:
        """Calibrated probabilities, shape (texts, classes), in the order of `classes_`.

        With several labels, each has a probability of its own, and a row need not add up to 1.
        """
        return self._in_columns(self._judged(X).answers.probabilities, 0)

    def predict_log_proba(self, X: Any) -> NDArray:
        scores = self._judged(X).answers.scores
        if self.model_.ensemble.is_multi_label:
            return self._in_columns(log_expit(scores), -np.inf)
        return log_softmax(scores, axis=1)

    def familiarity(self, X: Any) -> NDArray:
        """For each text, the share of held-out training documents that fit the model worse."""
        judgement = self._judged(X)
        return decide(self.model_.ensemble, judgement, None).familiarity

    def decide(self, X: Any, min_accuracy: float | None = None) -> pd.DataFrame:
        """The table of `credence predict`, whose `decision` is accept, review or unknown."""
        predictor = Predictor(self._model(), min_accuracy)
        rows, judgement = self.judged_rows(X)
        cells, _ = predictor.answers(rows, judgement)
        table = {
            column.name: typed(column, own) if column.kind == NUMBER else own
            for column, own in zip(predictor.columns, cells, strict=True)
        }
        return pd.DataFrame(table | {"id": given_ids(X, len(rows))})

    def judged_rows(self, X: Any) -> tuple[pd.DataFrame, Judgement]:
        """The texts as the command would read them, and all that the model makes of them."""
        model = self._text_model()
        rows, examples = new_rows(X, model.reading)
        return rows, model.ensemble.judge(examples, self.n_jobs)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy, or with several labels the micro-F1."""
        if not self._model().ensemble.is_multi_label:
            return super().score(X, y, sample_weight)
        given = self.model_.labels_given(self._judged(X))
        truth = as_tuples(given_labels(y, len(given)).labels)
        classes = list({*self.model_.classes}.union(*truth))
        agreement = Agreement.of(label_matrix(truth, classes), label_matrix(given, classes))
        weights = 1 if sample_weight is None else checked_weights(sample_weight, len(given))
        return agreement.micro_f1(weights)

    def explain(self, text: Any) -> dict[Any, Any]:
        """The terms that favour one text's label over the runner-up, strongest first.

        Each comes with what it adds to the label's lead. For links, give a row of a DataFrame.
        With several labels, there is such a dict under each label that the text gets.
        """
        if isinstance(text, pd.Series | dict):
            text = pd.DataFrame([text])
        judgement = self._judged([text] if isinstance(text, str) else text)
        if len(judgement.situations) != 1:
            raise InputError("explain takes one text.")
        terms = TellingTerms(self.model_.ensemble, judgement, None).with_strengths()
        if not self.model_.ensemble.is_multi_label:
            return terms[0]
        labels = [self.model_.classes[label] for label in Claims.of(judgement.answers).labels]
        return dict(zip(labels, terms, strict=True))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file that `load_model` and `credence predict` read."""
        with replacing(Path(path)) as draft:
            save_model(self._model(), draft)

    def _holding(self, model: Model, columns: NDArray | None = None) -> Self:
        self.model_ = model
        self.classes_ = np.array(
            model.classes, object if isinstance(model.classes[0], str) else None
        )
        # Given columns are answered in their own order, even those that no training text had.
        self.answers_in_columns_ = columns is not None
        if columns is not None:
            new = [name for name in model.classes if name not in set(columns)]  # from corrections
            self.classes_ = np.r_[columns, new] if new else columns
        self.expectation_ = model.expectation
        return self

    def _in_columns(self, values: NDArray, absent: float) -> NDArray:
        """From a column for each of the model's classes to one for each of `classes_`."""
        if not self.answers_in_columns_:
            return values
        found = np.full((len(values), len(self.classes_)), absent, values.dtype)
        found[:, pd.Index(self.classes_).get_indexer(self.model_.classes)] = values
        return found

    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError("This TextClassifier is not fitted yet. Call fit first.")
        return self.model_

    def _judged(self, texts: Any) -> Judgement:
        model = self._text_model()
        return model.ensemble.judge(new_examples(texts, model.reading), self.n_jobs)

    def _text_model(self) -> Model:
        model = self._model()
        if model.format in COUNTED_FORMATS:
            raise InputError(
                f"This model was trained on numbered terms ({model.format}), so it cannot read "
                "text. Use `credence predict` on a file of that format."
            )
        return model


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
    classes, y = numbered(labels)
    members = as_matrix(y)
    given = classes[members.indices]
    weights = None if weights is None else for_entries(members, weights)
    found = compute_class_weight(choice, classes=classes, y=given, sample_weight=weights)
    if not (np.isfinite(found) & (found > 0)).all():
        raise InputError("Every class_weight must be above 0 and finite.")
    return found
