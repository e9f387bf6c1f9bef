"""`credence suspects`, `evaluate` and `next`, from Python."""

from os import PathLike
from typing import Any

import pandas as pd

from pipelinelib.classifier.abstaining import check_min_accuracy
from pipelinelib.classifier.examples import Examples
from pipelinelib.classifier.terms import Terms
from pipelinelib.estimators.corrections import given_corrections, with_corrections
from pipelinelib.estimators.labels import as_tuples, given_labels, training_labels
from pipelinelib.estimators.text_classifier import TextClassifier, as_seed, intake_of, with_encoder
from pipelinelib.estimators.texts import as_blanks, given_ids, training_rows
from pipelinelib.review.evaluation import Evaluation, evaluation, graded
from pipelinelib.review.next_labels import Picker
from pipelinelib.review.suspects import rank_suspects, suspects_table
from pipelinelib.review.wording import sentences


def find_suspects(
    texts: Any,
    labels: Any,
    *,
    language: str | None = None,
    encoder: bool | str | PathLike[str] | None = None,
    stop_words: str | PathLike[str] | None = "none",
    random_state: Any = 0,
    corrections: Any = None,
) -> pd.DataFrame:
    """Every text, least credible label first, with the columns of `credence suspects`.

    The arguments are as for `TextClassifier`. Without an `id` column the ids count from 1; the
    result's index is each text's position, from 0.
    """
    rows, reading = training_rows(texts)
    given = len(rows)
    rows, labels = with_corrections(rows, training_labels(labels, given).labels, corrections)
    terms = Terms.of_intake(intake_of(reading, language, stop_words))
    examples = with_encoder(Examples.of_rows(rows), reading, encoder, None)
    found = rank_suspects(examples, labels, terms, as_seed(random_state), rows=rows)
    table = suspects_table(rows, labels, found)
    ids = [*given_ids(texts, given), *rows["id"][given:]]
    return table.assign(id=[ids[row] for row in table.index], corrected=as_blanks(table))


def evaluate(
    model: TextClassifier,
    texts: Any,
    labels: Any,
    *,
    against: TextClassifier | None = None,
    min_accuracy: float | None = None,
) -> Evaluation:
    """What `credence evaluate` writes as JSON, and under `summary` what it says."""
    rows, judgement = model.judged_rows(texts)
    check_min_accuracy(model.model_.ensemble, min_accuracy)
    truth = as_tuples(given_labels(labels, len(rows)).labels)
    others = None
    if against is not None:
        its_rows, its_judgement = against.judged_rows(texts)
        others = against.model_, graded(against.model_, its_rows, its_judgement, None)
    own = graded(model.model_, rows, judgement, min_accuracy)
    found = evaluation(model.model_, own, truth, min_accuracy, others)
    return found | {"summary": sentences(found)}


def next_to_label(
    model: TextClassifier, texts: Any, n: int = 50, *, corrections: Any = None
) -> pd.DataFrame:
    """The table of `credence next`, indexed by each text's position.

    Texts that are already filled in among the `corrections` are passed over.
    """
    rows, judgement = model.judged_rows(texts)
    picker = Picker(model.model_, n, {one.row_key for one in given_corrections(corrections)})
    table = picker.chosen([picker.candidates(rows, judgement)])
    ids = given_ids(texts, len(rows))
    return table.assign(id=[ids[row] for row in table.index], corrected=as_blanks(table))
