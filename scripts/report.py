from pipelinelib.report.page import Page
from pipelinelib.report.results import Results
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    page = Page(Results(job.settings, job.input), job.output["figures"])
    job.output["page"].write_text(page.html(), encoding="utf-8")


if __name__ == "__main__":
    run(main)
