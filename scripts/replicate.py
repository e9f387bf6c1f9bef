from pathlib import Path

import pandas as pd

from pipelinelib.report.render import save_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.stats.comparisons import by_fold
from pipelinelib.workflow.script import Output, run


def main(scores: Path, confidence: float, tables: list[Output]) -> None:
    """Typeset the published figures and claims beside ours."""
    save_tables(replication_tables([by_fold(pd.read_parquet(scores))], confidence), tables)


if __name__ == "__main__":
    run(main)
