import pandas as pd

from pipelinelib.report.render import save_tables
from pipelinelib.report.replication import replication_tables
from pipelinelib.stats.comparisons import by_fold
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    scores = by_fold(pd.read_parquet(job.input["scores"]))
    tables = replication_tables([scores], job.settings["statistics"]["confidence"])
    save_tables(tables, job.output["tables"])


if __name__ == "__main__":
    run(main)
