from itertools import chain
from pathlib import Path

from pipelinelib.corpus.documents import Documents
from pipelinelib.estimators.model import Model
from pipelinelib.estimators.predictions import HEADER, new_documents, prediction_rows
from pipelinelib.files.spreadsheet import write_csv
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    model, more = Model.load(job.input["model"]), job.settings["unlabelled"]
    documents = Documents.load(job.input["documents"], job.input["vocabulary"])
    parts = chain(
        [documents.where(documents.rows["label"].isna())],
        new_documents(model, Path(more), {}, []) if more else [],
    )
    write_csv(job.output["predictions"], HEADER, prediction_rows(model, parts))


if __name__ == "__main__":
    run(main)
