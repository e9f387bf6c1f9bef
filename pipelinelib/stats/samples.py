"""What two methods are compared on: a score for each fold, or on a fixed test set each document."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.corpus.label_sets import label_matrix
from pipelinelib.stats.jackknife import pseudo_values
from pipelinelib.stats.measures import MEASURES
from pipelinelib.stats.significance import PairedTest, paired_test, sign_test

Key = tuple[str, str, str]  # collection, method and measure
FoldScores = dict[Key, NDArray]

OVER_FOLDS = "t-test over folds"
MCNEMAR = "McNemar"
JACKKNIFE = "jackknife"


def by_fold(scores: pd.DataFrame) -> FoldScores:
    return {
        (str(collection), str(method), name): rows[name].to_numpy()
        for (collection, method), rows in scores.groupby(["collection", "method"], sort=False)
        for name in MEASURES
    }


class Samples:
    """Under each key of `values`, numbers whose mean is the method's score."""

    def __init__(self, scores: pd.DataFrame, predictions: Iterable[Path] = ()) -> None:
        """`predictions` must include those of the collections that have only one fold."""
        self.values = by_fold(scores)
        self._tests: dict[tuple[str, str], str] = {}
        for file in predictions:
            for (name, method), rows in pd.read_parquet(file).groupby(["collection", "method"]):
                if not rows["fold"].any():
                    self._add_documents(name, method, rows)

    def _add_documents(self, name: str, method: str, rows: pd.DataFrame) -> None:
        has_sets = "labels" in rows
        sides = [rows["labels" if has_sets else "label"].tolist(), rows["predicted"].tolist()]
        if not has_sets:
            sides = [[[label] for label in side] for side in sides]
        classes = sorted(set().union(*sides[0], *sides[1]))
        micro, macro = pseudo_values(*(label_matrix(side, classes) for side in sides))
        self.values[name, method, "micro_f1"] = micro if has_sets else micro.round()
        self.values[name, method, "macro_f1"] = macro
        self._tests[name, "micro_f1"] = JACKKNIFE if has_sets else MCNEMAR
        self._tests[name, "macro_f1"] = JACKKNIFE

    def test_name(self, key: Key) -> str:
        return self._tests.get((key[0], key[2]), OVER_FOLDS)

    def spread(self, key: Key) -> float:
        """The standard deviation over folds, or the standard error on a fixed test set."""
        values = self.values[key]
        deviation = float(values.std(ddof=1))
        return deviation if self.test_name(key) == OVER_FOLDS else deviation / len(values) ** 0.5

    def test(self, key: Key, reference: str, confidence: float) -> PairedTest:
        differences = self.values[key] - self.values[key[0], reference, key[2]]
        test = paired_test(differences, confidence)
        if self.test_name(key) == OVER_FOLDS:
            return test
        # Nadeau and Bengio's test is of folds.
        test = replace(test, t_nadeau_bengio=np.nan, p_nadeau_bengio=np.nan, cautious_margin=np.nan)
        if self.test_name(key) == JACKKNIFE:
            return test
        p_value, verdict = sign_test(differences, confidence)
        return replace(test, p_value=p_value, verdict=verdict)
