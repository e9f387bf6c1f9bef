from pathlib import Path

import pandas as pd

from pipelinelib.report.collection import Files
from pipelinelib.report.label_sets import label_set_tables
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
    documents: list[Path],
    accounts: list[Path],
    models: list[Path],
    predictions: list[Path],
    suspects: list[Path],
    multi_label: list[Path],
    page: Output,
    figures: list[Output],
) -> None:
    """Write the report, and its figures."""
    of_first_seed = {"shared": shared, "splits": splits, "test_sets": test_sets}
    made = Page(
        seeds=Results.of_seeds(study, comparisons, functions, searched, **of_first_seed),
        samples=Samples(pd.read_parquet(scores), tested),
        measures=pd.read_parquet(measures),
        confusions=pd.read_parquet(confusions),
        files=list(map(Files, documents, accounts, models, predictions, suspects)),
        link_values=link_values,
        multi_label=label_set_tables(study, multi_label[0], multi_label[1]) if multi_label else [],
        figure_folder=figures[0].parent,
    )
    page.write_text(made.html(), encoding="utf-8")


if __name__ == "__main__":
    run(main)
