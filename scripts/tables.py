from pipelinelib.report.paper import paper_tables
from pipelinelib.report.render import save_tables
from pipelinelib.report.results import Results
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    save_tables(paper_tables(Results(job.settings, job.input)), job.output["tables"])
    for earlier in job.results.glob("tables/table[16].*"):  # the last links may have left the study
        earlier.unlink()


if __name__ == "__main__":
    run(main)
