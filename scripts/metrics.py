from pipelinelib.corpus.stored import HALVES, load_half
from pipelinelib.credibility.store import write_tables
from pipelinelib.credibility.terminals import metric_table
from pipelinelib.progress import over_folds
from pipelinelib.workflow.job import Job, run


def tabulate(job: Job, which: str) -> None:
    half = load_half(job.input["documents"], job.input["splits"], which)
    tables = over_folds(
        lambda fold: metric_table(*half.training(fold), job.settings["metrics"]["definitions"]),
        half.folds,
        job.threads,
        f"metrics of {job.settings['name']}, {which} half",
    )
    write_tables(tables, *job.output[which])


def main(job: Job) -> None:
    for which in HALVES:
        tabulate(job, which)


if __name__ == "__main__":
    run(main)
