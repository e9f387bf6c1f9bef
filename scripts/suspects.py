from pipelinelib.corpus.documents import Documents
from pipelinelib.estimators.suspects import write_suspects
from pipelinelib.workflow.job import Job, log, run


def main(job: Job) -> None:
    documents = Documents.load(job.input["documents"], job.input["vocabulary"])
    linked, seed = bool(job.settings["factors"]), job.settings["seed"]
    log.info(write_suspects(job.output["suspects"], documents, linked, seed))


if __name__ == "__main__":
    run(main)
