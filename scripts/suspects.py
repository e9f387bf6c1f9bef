from pipelinelib.corpus.documents import Documents
from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.review.suspects import suspects_of_collection
from pipelinelib.workflow.job import Job, log, run


def main(job: Job) -> None:
    documents = Documents.load(job.input["documents"], job.input["vocabulary"])
    table, advice = suspects_of_collection(documents, job.settings["seed"])
    write_frame(job.output["suspects"], table)
    log.info("\n".join(advice))


if __name__ == "__main__":
    run(main)
