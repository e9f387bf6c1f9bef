"""Every method against its references, and which of those tests are not independent."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelinelib.corpus.stored import HALVES, half_rows
from pipelinelib.files import arrow, parquet
from pipelinelib.methods import CHAMPION, SHARED, base_of, references_of, shared_form
from pipelinelib.stats.samples import Samples
from pipelinelib.stats.significance import holm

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
    "p_holm",
    "test",
    "reference_mean",
    "reference_std",
]


def document_keys(documents: Path, splits: Path) -> dict[str, NDArray]:
    """For each half, (keys, documents)."""
    table, assigned = parquet.read(documents, KEYS), parquet.read(splits)
    keys = np.array([arrow.to_numpy(table[key]) for key in KEYS])[
        :, arrow.to_numpy(assigned["row"])
    ]
    is_evolved_on = np.isin(np.arange(len(assigned)), half_rows(assigned, "evolution"))
    return dict(zip(HALVES, (keys[:, is_evolved_on], keys[:, ~is_evolved_on]), strict=True))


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


def origin(method: str) -> str:
    """Its key in `overlap_notes`. All that were evolved on the other collections share one."""
    is_shared = method.endswith(shared_form("")) and not method.startswith(CHAMPION)
    return SHARED if is_shared else base_of(method)


def compare(
    samples: Samples,
    confidence: float,
    notes: Mapping[tuple[str, str], str],
    pairs: Mapping[str, Sequence[Sequence[str]]],
) -> pd.DataFrame:
    """`pairs` has each collection's methods to test against each other, beside the usual ones."""
    rows = []
    for key, values in samples.values.items():
        collection, method, measure = key
        chosen = [second for first, second in pairs.get(collection, ()) if first == method]
        for reference in dict.fromkeys([*references_of(method), *chosen]):
            theirs = samples.values.get((collection, reference, measure))
            if theirs is None or reference == method:
                continue
            note = notes.get((collection, origin(method)), "")
            note = note or notes.get((collection, origin(reference)), "")
            test = samples.test(key, reference, confidence)
            gain = 100 * (values.mean() / theirs.mean() - 1) if theirs.any() else np.nan
            outcome = [None if note else getattr(test, column) for column in TEST_COLUMNS]
            summary = (values.mean(), samples.spread(key), gain)
            their_spread = samples.spread((collection, reference, measure))
            closing = (note, np.nan, samples.test_name(key), theirs.mean(), their_spread)
            rows.append((collection, method, reference, measure, *summary, *outcome, *closing))
    found = pd.DataFrame(rows, columns=COLUMNS)
    return found.assign(p_holm=adjusted_p_values(found))


def adjusted_p_values(tests: pd.DataFrame) -> pd.Series:
    """Holm's, among one collection's tests of one measure. A pair counts once, either way round."""
    pairs = [
        " ".join(sorted(pair)) for pair in zip(tests["method"], tests["reference"], strict=True)
    ]
    tested = tests.assign(pair=pairs).dropna(subset="p_value")
    adjusted = pd.Series(np.nan, tests.index)
    for _, family in tested.groupby(["collection", "measure"]):
        of_pairs = family.groupby("pair")["p_value"].first().astype(float)
        of_pairs[:] = holm(of_pairs.to_numpy())
        adjusted[family.index] = family["pair"].map(of_pairs)
    return adjusted


def read_comparisons(path: Path) -> pd.DataFrame:
    """Names such as `NA` and `007` stay names."""
    texts = ["collection", "method", "reference", "measure", "verdict", "note", "test"]
    blanks = {column: [""] for column in COLUMNS if column not in texts}
    return pd.read_csv(
        path, dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=blanks
    )
