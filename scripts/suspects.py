from pipelinelib.corpus.documents import Documents
from pipelinelib.estimators.suspects import write_suspects
from pipelinelib.workflow.job import Job, log, run


def main(job: Job) -> None:
    documents = Documents.load(job.input["documents"], job.input["vocabulary"])
    log.info(write_suspects(job.output["suspects"], documents, job.settings["seed"]))


if __name__ == "__main__":
    run(main)
