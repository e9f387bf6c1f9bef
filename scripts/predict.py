from itertools import chain
from pathlib import Path

from pipelinelib.classifier.model_file import read_model
from pipelinelib.classifier.predictions import HEADER, Predictor
from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.files.spreadsheet import write_csv
from pipelinelib.workflow.job import Job, log, run


def main(job: Job) -> None:
    predictor = Predictor(read_model(job.input["model"]))
    more = job.settings["unlabelled"]
    documents = Documents.load(job.input["documents"], job.input["vocabulary"])
    rows = chain(
        predictor.of_documents(documents.where(documents.rows["label"].isna())),
        predictor.of_file(Path(more), {}, Graphs()) if more else [],
    )
    write_csv(job.output["predictions"], HEADER, rows)
    log.info("\n".join(predictor.notes()))


if __name__ == "__main__":
    run(main)
