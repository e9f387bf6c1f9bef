"""The tables of the multi-label collections, on all their documents."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pipelinelib.methods import CREDENCE
from pipelinelib.report.results import TITLES, Results
from pipelinelib.report.survey import measure_table
from pipelinelib.report.table import Cell, Score, Table
from pipelinelib.stats.comparisons import by_fold
from pipelinelib.stats.measures import MEASURES


def label_set_tables(
    outline: Mapping[str, Any], scores: Path, comparisons: Path, measures: Path
) -> list[Table]:
    """The methods side by side, then their measures on average, then those of each label."""
    results = Results(outline, comparisons)
    measured = pd.read_parquet(measures)
    tables = [against_rivals(results, pd.read_parquet(scores))]
    for by_class in (False, True):
        table = measure_table(results, measured, by_class)
        caption = f"With several labels for a document. {table.caption}"
        caption = caption.replace("the validation folds", "the folds")
        tables.append(replace(table, name=f"multi_label_{table.name}", caption=caption))
    return tables


def against_rivals(results: Results, scores: pd.DataFrame) -> Table:
    folds = by_fold(scores)

    def spread(name: str, method: str, measure: str) -> Score:
        values = 100 * folds[name, method, measure]
        return Score(values.mean(), values.std(ddof=1))

    rows: list[list[Cell]] = []
    tests = sorted(
        results.tests.values(), key=lambda test: (test.collection, MEASURES.index(test.measure))
    )
    for test in tests:
        name = test.collection
        measure = test.measure
        ours = replace(spread(name, CREDENCE, measure), gain=test.gain, verdict=test.verdict)
        theirs = spread(name, test.reference, measure)
        rows.append([results.title(name), TITLES[measure], test.reference, theirs, ours])
    caption = (
        "With several labels for a document: credence against tuned one-against-rest "
        "classifiers, on all the labelled documents."
    )
    legend = (
        f"Mean ± standard deviation over {results.outline['split']['folds']} folds, in percent. "
        "In brackets, the gain of credence over that rival in percent and a paired t-test at "
        f"{results.confidence}: ▲ better, ● tie, ▼ worse."
    )
    header = ["Collection", "Measure", "Rival", "The rival", CREDENCE]
    return Table("multi_label", caption, header, rows, [legend], keys=3)
