from pathlib import Path

import pandas as pd

from pipelinelib.report.ranks import rank_tables
from pipelinelib.report.render import save_tables
from pipelinelib.report.results import Results
from pipelinelib.report.survey import confusion_table, measure_table, methods_table
from pipelinelib.workflow.script import Json, Output, run


def main(
    study: Json, comparisons: Path, measures: Path, confusions: Path, tables: list[Output]
) -> None:
    """Typeset the tables of all the methods and measures."""
    results = Results(study, comparisons)
    measured = pd.read_parquet(measures)
    made = [
        methods_table(results),
        measure_table(results, measured, by_class=False),
        measure_table(results, measured, by_class=True),
        confusion_table(results, pd.read_parquet(confusions)),
    ]
    made = [table.with_note(results.definitions) for table in made]
    save_tables([*made, *rank_tables(results, "method_ranks")], tables)


if __name__ == "__main__":
    run(main)
