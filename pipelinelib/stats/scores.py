"""Scores and per-class measures from stored predictions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.stats.measures import MEASURES, measure, ratio

CLASS_MEASURES = ("precision", "recall", "specificity", "accuracy", "f_beta", "break_even")


def each_method(files: Iterable[Path]) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Collection, method and its predictions, with `truth` and `guess` as class numbers."""
    for path in files:
        frame = pd.read_parquet(path)
        # A fixed test set may lack a class that is predicted.
        classes = pd.Index(sorted({*frame["label"].unique(), *frame["predicted"].unique()}))
        frame["truth"] = classes.get_indexer(frame["label"])
        frame["guess"] = classes.get_indexer(frame["predicted"])
        for (collection, method), rows in frame.groupby(["collection", "method"], sort=False):
            yield str(collection), str(method), rows


def fold_scores(files: Iterable[Path]) -> pd.DataFrame:
    scores = []
    for collection, method, rows in each_method(files):
        folds, truth, guess = (rows[name].to_numpy() for name in ("fold", "truth", "guess"))
        for fold in range(folds.max() + 1):
            test = folds == fold
            values = [measure(name, truth[test], guess[None, test])[0] for name in MEASURES]
            scores.append((collection, method, fold, *values))
    return pd.DataFrame(scores, columns=["collection", "method", "fold", *MEASURES])


def class_measures(rows: pd.DataFrame, beta: float) -> pd.DataFrame:
    """Over the pooled folds."""
    labels = sorted({*rows["label"].unique(), *rows["predicted"].unique()})
    truth, guess = (pd.Index(labels).get_indexer(rows[side]) for side in ("label", "predicted"))
    support, tp, chosen, ranked = (
        np.bincount(numbers, weights, len(labels))
        for numbers, weights in (
            (truth, None),
            (truth[truth == guess], None),
            (guess, None),
            (truth, rows["within_break_even"]),
        )
    )
    return measures_of_counts(labels, len(truth), support, chosen, tp, ranked, beta)


def measures_of_counts(
    labels: list[str],
    documents: int,
    support: NDArray,
    chosen: NDArray,
    tp: NDArray,
    ranked: NDArray,
    beta: float,
) -> pd.DataFrame:
    """Volovici's Eq. 23 to 29: each class, then the two averages.

    For each class, `support` documents have it, `chosen` were given it, `tp` both, and `ranked`
    of its own are within its break-even point.
    """
    fp = chosen - tp
    fn = support - tp
    counts = {"support": support, "tp": tp, "fp": fp, "fn": fn, "tn": documents - support - fp}
    totals = {name: values.sum(keepdims=True) for name, values in counts.items()}
    each, pooled = _measures(counts, ranked, beta), _measures(totals, ranked.sum(), beta)
    means = {name: values.mean(keepdims=True) for name, values in each.items()}
    return pd.concat(
        [
            pd.DataFrame({"average": "class", "label": labels, **counts, **each}),
            pd.DataFrame({"average": "macro", **totals, **means}),
            pd.DataFrame({"average": "micro", **totals, **pooled}),
        ]
    )


def _measures(counts: dict[str, NDArray], ranked: NDArray, beta: float) -> dict[str, NDArray]:
    tp, fp, fn, tn = (counts[name] for name in ("tp", "fp", "fn", "tn"))
    weighted = (beta**2 + 1) * tp
    return {
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "specificity": ratio(tn, fp + tn),
        "accuracy": (tp + tn) / (tp + fn + fp + tn),
        "f_beta": ratio(weighted, weighted + beta**2 * fn + fp),
        "break_even": ratio(ranked, tp + fn),
    }


def confusions(rows: pd.DataFrame) -> pd.DataFrame:
    """The cells of the confusion matrix that are not zero."""
    return rows.groupby(["label", "predicted"]).size().reset_index(name="documents")
