import pandas as pd

from pipelinelib.report.render import save_tables
from pipelinelib.report.results import Results
from pipelinelib.report.survey import confusion_table, measure_table, methods_table
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    results, measures = Results(job.settings, job.input), pd.read_parquet(job.input["measures"])
    tables = [
        methods_table(results),
        measure_table(results, measures, by_class=False),
        measure_table(results, measures, by_class=True),
        confusion_table(results, pd.read_parquet(job.input["confusions"])),
    ]
    save_tables(tables, job.output["tables"])


if __name__ == "__main__":
    run(main)
