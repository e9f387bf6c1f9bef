from pathlib import Path

import pandas as pd

from pipelinelib.report.render import save_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.stats.samples import by_fold
from pipelinelib.workflow.script import Json, Output, run


def main(scores: Path, study: Json, tables: list[Output]) -> None:
    """Typeset the published figures and claims beside ours."""
    save_tables(replication_tables([by_fold(pd.read_parquet(scores))], study), tables)


if __name__ == "__main__":
    run(main)
