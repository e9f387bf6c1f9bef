"""A model's scores on labelled documents of the user's own, as plain data."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.classifier.abstaining import ACCEPT, UNKNOWN, decide
from pipelinelib.classifier.ensemble import Judgement
from pipelinelib.classifier.model import Model
from pipelinelib.corpus.batches import Rows, are_blank, objects
from pipelinelib.corpus.copies import merged_groups
from pipelinelib.corpus.label_sets import label_lists, label_matrix
from pipelinelib.corpus.labels import class_key
from pipelinelib.errors import InputError
from pipelinelib.files.record import Labels
from pipelinelib.review.sheets import labels_cell
from pipelinelib.stats.label_sets import Agreement, both_f1s, class_counts
from pipelinelib.stats.proportions import share_with_interval
from pipelinelib.stats.scores import measures_of_counts
from pipelinelib.stats.significance import sign_test

PAIRS_LISTED = 10
STEPS = 10  # of coverage, and of confidence
CONFIDENCE = 0.99  # of the test between two models
LONGEST_TEXT = 2000

Evaluation = dict[str, Any]


def graded(
    model: Model, rows: Rows, judgement: Judgement, min_accuracy: float | None
) -> pd.DataFrame:
    """What an evaluation keeps of one batch."""
    signatures = judgement.examples.signatures()
    columns = {name: np.asarray(rows[name]) for name in ("id", "place", "labels", "group")}
    return pd.DataFrame(columns, dtype=object).assign(
        text=[text[:LONGEST_TEXT] for text in rows["text"].tolist()],
        is_blank=are_blank(rows) & ~judgement.has_evidence,
        predicted=objects(model.labels_given(judgement)),
        confidence=judgement.answers.confidence,
        decision=decide(model.ensemble, judgement, min_accuracy).decision,
        is_seen=model.has_seen(signatures),
        signature=signatures,
    )


class Answers:
    """One model's answers beside the truth, both as matrices over the classes of either."""

    def __init__(self, model: Model, rows: pd.DataFrame, truth: Sequence[Sequence[Any]]) -> None:
        """A label is the model's class if only its spelling differs."""
        own = {str(name): str(name) for name in model.classes}
        by_key = {class_key(name): name for name in own}
        spelt = {
            name: own.get(str(name)) or by_key.get(class_key(str(name)), str(name))
            for name in set().union(*truth)
        }
        self.rows = rows
        self.classes = sorted({*own, *spelt.values()})
        self.truth = label_matrix((map(spelt.get, names) for names in truth), self.classes)
        self.predicted = label_matrix(
            (map(str, names) for names in rows["predicted"]), self.classes
        )
        self.agreement = Agreement.of(self.truth, self.predicted)
        self.is_right = self.agreement.share == 1
        sizes = zip(self.classes, self.truth.sum(axis=0).tolist(), strict=True)
        self.unseen_labels = {name: size for name, size in sizes if name not in own}
        self._knows_its_documents = model.seen is not None

    def scores(self, groups: NDArray) -> Evaluation:
        accuracy, *ends = share_with_interval(self.is_right, np.ones(len(groups)), groups)
        micro, macro = both_f1s(self.truth, self.predicted)
        is_seen = self.rows["is_seen"].to_numpy()
        return {
            "accuracy": accuracy,
            "accuracy_interval": list(map(float, ends)),
            "micro_f1": micro,
            "macro_f1": macro,
            "trained_on": int(is_seen.sum()) if self._knows_its_documents else None,
            "accuracy_if_not_trained_on": share_of(self.is_right[~is_seen]),
            "unseen_labels": self.unseen_labels,
        }


def evaluation(
    model: Model,
    rows: pd.DataFrame,
    labels: Sequence[Labels],
    min_accuracy: float | None = None,
    against: tuple[Model, pd.DataFrame] | None = None,
) -> Evaluation:
    """`rows` are from `graded`, and `against` has another model's for the same documents."""
    multi_label = model.ensemble.is_multi_label
    sizes = np.array([-1 if own is None else len(own) for own in labels])
    is_unlabelled = sizes < (0 if multi_label else 1)
    left_out = {
        "not labelled": is_unlabelled,
        "with several labels": (sizes > 1) & (not multi_label),
        "without text": rows["is_blank"].to_numpy() & ~is_unlabelled & (multi_label | (sizes == 1)),
    }
    is_scored = ~np.any(list(left_out.values()), axis=0)
    if not is_scored.any():
        raise InputError("No document has both a text and a label, so there is nothing to score.")
    truth = [own or () for own, scored in zip(labels, is_scored, strict=True) if scored]
    rows = rows[is_scored]
    answers = Answers(model, rows, truth)
    # Copies, and the rows of one group, are not separate tests.
    signatures = rows["signature"].to_numpy()
    copies = np.where(
        signatures != 0, pd.factorize(signatures)[0] + len(rows), np.arange(len(rows))
    )
    groups = merged_groups(copies, rows["group"].tolist())
    confidence = rows["confidence"].to_numpy()
    bands = calibration(confidence, answers.is_right)
    gaps = (band["documents"] * abs(band["confidence"] - band["accuracy"]) for band in bands)
    found = {
        "documents": len(rows),
        "multi_label": multi_label,
        **answers.scores(groups),
        "left_out": {why: int(chosen.sum()) for why, chosen in left_out.items() if chosen.any()},
        "min_accuracy": min_accuracy,
        "decisions": decisions(rows["decision"].to_numpy(), answers.is_right),
        "classes": of_classes(answers),
        "confused_pairs": confused_pairs(answers),
        "coverage": coverage(confidence, answers.is_right),
        "calibration": bands,
        "calibration_error": sum(gaps) / len(rows),
    }
    if against:
        other, its_rows = against
        if len(its_rows) != len(is_scored):
            raise InputError("The two models read different rows from the file. Set its `format`.")
        found["against"] = comparison(answers, Answers(other, its_rows[is_scored], truth), groups)
    return found | {"mistakes": mistakes(answers)}


def share_of(hits: NDArray) -> float | None:
    return float(hits.mean()) if len(hits) else None


def decisions(decision: NDArray, is_right: NDArray) -> list[Evaluation]:
    sizes = Counter({ACCEPT: 0, UNKNOWN: 0})
    sizes.update(decision.tolist())
    return [
        {"decision": name, "documents": size, "accuracy": share_of(is_right[decision == name])}
        for name, size in sorted(sizes.items())
    ]


def of_classes(answers: Answers) -> list[Evaluation]:
    """Those that were given or predicted, the worst first."""
    support, given, hits = class_counts(answers.truth, answers.predicted)
    table = measures_of_counts(
        answers.classes, len(answers.rows), support, given, hits, hits, beta=1
    )
    table = table[(table["average"] == "class") & (table["support"] + table["fp"] > 0)]
    table = table.rename(columns={"f_beta": "f1"}).sort_values("f1", kind="stable")
    return table[["label", "precision", "recall", "f1", "support"]].to_dict("records")


def confused_pairs(answers: Answers) -> list[Evaluation]:
    """A class that was missed and one that was given instead, both ways together."""
    missed = (answers.truth > answers.predicted).astype(int)
    intruding = (answers.predicted > answers.truth).astype(int)
    taken_for = (missed.T @ intruding).tocsr()
    both_ways = sparse.triu(taken_for + taken_for.T, format="coo")
    pairs = []
    for entry in np.lexsort((both_ways.col, both_ways.row, -both_ways.data))[:PAIRS_LISTED]:
        one, other = both_ways.row[entry], both_ways.col[entry]
        if taken_for[one, other] < taken_for[other, one]:
            one, other = other, one
        pairs.append(
            {
                "label": answers.classes[one],
                "taken_for": answers.classes[other],
                "documents": int(taken_for[one, other]),
                "the_other_way": int(taken_for[other, one]),
            }
        )
    return pairs


def coverage(confidence: NDArray, is_right: NDArray) -> list[Evaluation]:
    """The accuracy of the most confident tenth, two tenths and so on."""
    thresholds = np.unique(np.quantile(confidence, np.arange(STEPS) / STEPS, method="lower"))
    return [
        {
            "confidence": threshold,
            "coverage": share_of(confidence >= threshold),
            "accuracy": share_of(is_right[confidence >= threshold]),
        }
        for threshold in thresholds[::-1].tolist()
    ]


def calibration(confidence: NDArray, is_right: NDArray) -> list[Evaluation]:
    band_of = np.minimum(confidence * STEPS, STEPS - 1).astype(int)
    return [
        {
            "from": band / STEPS,
            "to": (band + 1) / STEPS,
            "documents": int(np.sum(band_of == band)),
            "confidence": float(confidence[band_of == band].mean()),
            "accuracy": share_of(is_right[band_of == band]),
        }
        for band in np.unique(band_of).tolist()
    ]


def comparison(answers: Answers, others: Answers, groups: NDArray) -> Evaluation:
    """The other model's scores, and whether the first is significantly better or worse.

    A document that either was trained on is no test between them.
    """
    is_fair = ~(answers.rows["is_seen"] | others.rows["is_seen"]).to_numpy()
    differences = (answers.agreement.share - others.agreement.share) * is_fair
    p_value, verdict = sign_test(np.bincount(groups, differences), CONFIDENCE)
    return others.scores(groups) | {
        "wins": int(np.sum(differences > 0)),
        "losses": int(np.sum(differences < 0)),
        "p_value": p_value,
        "verdict": verdict,
    }


def mistakes(answers: Answers) -> list[Evaluation]:
    """The most confident first, since those are often wrong labels."""
    is_wrong = ~answers.is_right
    rows = answers.rows[is_wrong]
    label, predicted = (
        list(map(labels_cell, label_lists(matrix[is_wrong], answers.classes)))
        for matrix in (answers.truth, answers.predicted)
    )
    table = rows[["id"]].assign(label=label, predicted=predicted, confidence=rows["confidence"])
    table = table.assign(text=rows["text"], place=rows["place"])
    return table.sort_values("confidence", ascending=False, kind="stable").to_dict("records")
