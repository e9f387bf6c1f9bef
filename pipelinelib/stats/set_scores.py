"""Scores and per-class measures from one method's stored predictions of sets of labels."""

from pathlib import Path

import numpy as np
import pandas as pd

from pipelinelib.corpus.label_sets import label_matrix
from pipelinelib.stats.label_sets import both_f1s, class_counts
from pipelinelib.stats.measures import MEASURES
from pipelinelib.stats.scores import measures_of_counts


def scores_and_measures(predictions: Path, beta: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As in scores.parquet and measures.parquet."""
    rows = pd.read_parquet(predictions)
    classes = sorted(set().union(*rows["labels"], *rows["predicted"]))
    truth = label_matrix(rows["labels"], classes)
    predicted = label_matrix(rows["predicted"], classes)
    of_folds = [
        (fold, *both_f1s(truth[tested], predicted[tested]))
        for fold, tested in rows.groupby("fold").indices.items()
    ]
    scores = pd.DataFrame(of_folds, columns=["fold", *MEASURES])
    ranked = np.bincount(truth.indices, np.concatenate(rows["within_break_even"]), len(classes))
    measures = measures_of_counts(classes, len(rows), *class_counts(truth, predicted), ranked, beta)
    for frame in (scores, measures):
        frame.insert(0, "collection", rows["collection"].iloc[0])
        frame.insert(1, "method", rows["method"].iloc[0])
    return scores, measures
