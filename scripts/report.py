from pathlib import Path

import pandas as pd

from pipelinelib.report.page import Page
from pipelinelib.report.results import Results
from pipelinelib.stats.samples import Samples
from pipelinelib.workflow.script import Json, Output, run


def main(
    study: Json,
    comparisons: list[Path],
    functions: list[Path],
    shared: list[Path],
    searched: list[Path],
    test_sets: list[Path],
    tested: list[Path],
    link_values: list[Path],
    splits: list[Path],
    scores: Path,
    measures: Path,
    confusions: Path,
    accounts: list[Path],
    models: list[Path],
    suspects: list[Path],
    multi_label: list[Path],
    page: Output,
    figures: list[Output],
) -> None:
    """Write the report, and its figures."""
    seeds = Results.of_seeds(
        study, comparisons, functions, searched, shared=shared, splits=splits, test_sets=test_sets
    )
    made = Page(
        seeds,
        Samples(pd.read_parquet(scores), tested),
        measures,
        confusions,
        accounts,
        models,
        suspects,
        multi_label,
        figures[0].parent,
    )
    page.write_text(made.html(), encoding="utf-8")


if __name__ == "__main__":
    run(main)
