"""The tables of the multi-label collections, on all their documents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pipelinelib.methods import CREDENCE
from pipelinelib.report.results import TITLES, Results
from pipelinelib.report.survey import measure_table
from pipelinelib.report.table import Cell, Score, Table
from pipelinelib.stats.measures import MEASURES


def label_set_tables(
    outline: Mapping[str, Any], comparisons: Path, measures: Path, test_sets: Sequence[Path] = ()
) -> list[Table]:
    """The methods side by side, then their measures on average, then those of each label."""
    measured = pd.read_parquet(measures)
    own = {name: outline["collections"][name] for name in measured["collection"].unique()}
    results = Results({**outline, "collections": own}, comparisons, test_sets=test_sets)
    tables = [against_rivals(results)]
    for by_class in (False, True):
        table = measure_table(results, measured, by_class)
        caption = f"With several labels for a document. {table.caption}"
        tables.append(replace(table, name=f"multi_label_{table.name}", caption=caption))
    return tables


def against_rivals(results: Results) -> Table:
    rows: list[list[Cell]] = []
    tests = [test for test in results.tests.values() if test.method == CREDENCE]
    for test in sorted(tests, key=lambda test: (test.collection, MEASURES.index(test.measure))):
        ours = Score(100 * test.mean, 100 * test.std, test.gain, test.verdict)
        theirs = Score(100 * test.reference_mean, 100 * test.reference_std)
        keys = [results.title(test.collection), TITLES[test.measure], test.reference]
        rows.append([*keys, theirs, ours])
    caption = (
        "With several labels for a document: credence against tuned one-against-rest "
        "classifiers, on all the labelled documents."
    )
    notes = [results.legend("the rival", folds_of="all the documents"), *results.test_set_notes()]
    header = ["Collection", "Measure", "Rival", "The rival", CREDENCE]
    return Table("multi_label", caption, header, rows, notes, keys=3)
