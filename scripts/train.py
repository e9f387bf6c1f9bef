from pipelinelib.classifier.model import Model
from pipelinelib.classifier.model_file import save_model
from pipelinelib.corpus.documents import Documents
from pipelinelib.workflow.job import Job, log, read_json, run


def main(job: Job) -> None:
    documents = Documents.load(job.input["documents"], job.input["vocabulary"])
    intake = read_json(job.input["reading"])["intake"]
    model = Model.of_collection(documents, intake, job.settings["seed"])
    save_model(model, job.output["model"])
    log.info("\n".join(model.expectation))


if __name__ == "__main__":
    run(main)
