"""Every method against its references, and which of those tests are not independent."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.corpus.stored import HALVES, half_rows
from pipelinelib.files import arrow, parquet
from pipelinelib.methods import CHAMPION, SHARED, base_of, references_of
from pipelinelib.stats.measures import MEASURES
from pipelinelib.stats.significance import paired_test

KEYS = ["terms_key", "text_key", "place_key"]
MAX_OVERLAP = 0.01
TEST_COLUMNS = ["ci_low", "ci_high", "p_value", "verdict", "p_nadeau_bengio"]
COLUMNS = [
    "collection",
    "method",
    "reference",
    "measure",
    "mean",
    "std",
    "gain",
    *TEST_COLUMNS,
    "note",
]

FoldScores = dict[tuple[str, str, str], NDArray]


def by_fold(scores: pd.DataFrame) -> FoldScores:
    """Fold scores under (collection, method, measure)."""
    return {
        (str(collection), str(method), name): rows[name].to_numpy()
        for (collection, method), rows in scores.groupby(["collection", "method"], sort=False)
        for name in MEASURES
    }


def document_keys(documents: Path, splits: Path) -> dict[str, NDArray]:
    """For each half, (keys, documents)."""
    table, assigned = parquet.read(documents, KEYS), parquet.read(splits)
    keys = np.array([arrow.to_numpy(table[key]) for key in KEYS])[
        :, arrow.to_numpy(assigned["row"])
    ]
    return {half: keys[:, half_rows(assigned, half)] for half in HALVES}


def overlap_notes(keys: Mapping[str, dict[str, NDArray]]) -> dict[tuple[str, str], str]:
    """Under (collection, method), why a function from elsewhere has already seen its test."""
    notes = {}
    for target, halves in keys.items():
        tested = halves["validation"]
        seen = {
            source: (np.isin(tested, other["evolution"]) & (tested != 0)).any(axis=0)
            for source, other in keys.items()
            if source != target
        }
        cases = [(CHAMPION + source, source, found) for source, found in seen.items()]
        if seen:
            cases.append((SHARED, "another collection", np.any(list(seen.values()), axis=0)))
        for method, source, found in cases:
            if found.mean() > MAX_OVERLAP:
                notes[target, method] = (
                    f"Not an independent test: {found.mean():.1%} of the validation documents "
                    f"of {target} are in the evolution half of {source}."
                )
    return notes


def compare(
    scores: pd.DataFrame, confidence: float, notes: Mapping[tuple[str, str], str]
) -> pd.DataFrame:
    folds, rows = by_fold(scores), []
    for (collection, method, name), values in folds.items():
        note = notes.get((collection, base_of(method)), "")
        for reference in references_of(method):
            if (theirs := folds.get((collection, reference, name))) is None:
                continue
            test = paired_test(values - theirs, confidence)
            gain = 100 * (values.mean() / theirs.mean() - 1) if theirs.any() else np.nan
            outcome = [None if note else getattr(test, column) for column in TEST_COLUMNS]
            summary = (values.mean(), values.std(ddof=1), gain)
            rows.append((collection, method, reference, name, *summary, *outcome, note))
    return pd.DataFrame(rows, columns=COLUMNS)


def read_comparisons(path: Path) -> pd.DataFrame:
    """Names such as `NA` and `007` stay names."""
    texts = ["collection", "method", "reference", "measure", "verdict", "note"]
    blanks = {column: [""] for column in COLUMNS if column not in texts}
    return pd.read_csv(
        path, dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=blanks
    )
