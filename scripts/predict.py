from itertools import chain
from pathlib import Path

from pipelinelib.classifier.model_file import read_model
from pipelinelib.classifier.predictions import HEADER, Predictor
from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.files.spreadsheet import write_batches
from pipelinelib.workflow.script import Output, run


def main(
    model: Path, documents: Path, vocabulary: Path, unlabelled: Path | None, predictions: Output
) -> None:
    """Label a collection's documents that have no label, then those of `unlabelled`."""
    predictor = Predictor(read_model(model))
    own = Documents.load(documents, vocabulary)
    batches = chain(
        predictor.of_documents(own.where(own.rows["label"].isna())),
        predictor.of_file(unlabelled, {}, Graphs()) if unlabelled else [],
    )
    write_batches(predictions, HEADER, batches)
    print(*predictor.notes(), sep="\n")


if __name__ == "__main__":
    run(main)
