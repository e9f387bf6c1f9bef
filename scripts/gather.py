from pathlib import Path

import pandas as pd

from pipelinelib.report.render import save_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.report.results import Results
from pipelinelib.report.seeds import means_table
from pipelinelib.stats.samples import by_fold
from pipelinelib.workflow.script import Json, Output, run


def main(study: Json, scores: list[Path], comparisons: list[Path], tables: list[Output]) -> None:
    """Typeset the means over the seeds. Each list has a file for each seed."""
    made = [means_table([Results(study, file) for file in comparisons])]
    if study["replication"]:
        seeds = [by_fold(pd.read_parquet(file)) for file in scores]
        made += replication_tables(seeds, study)
    save_tables(made, tables)


if __name__ == "__main__":
    run(main)
