import os
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from pipelinelib.classifier.model_file import read_model
from pipelinelib.classifier.new_file import NewFile
from pipelinelib.classifier.predictions import Predictor
from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.graphs import Graphs
from pipelinelib.encoders.stored import read_vectors, unpacked
from pipelinelib.files.sheets import write_delimited
from pipelinelib.workflow.script import Output, run


def main(
    model: Path,
    documents: Path,
    vocabulary: Path,
    vectors: Path | None,
    encoder: Path | None,
    unlabelled: Path | None,
    predictions: Output,
) -> None:
    """Label a collection's documents that have no label, then those of `unlabelled`."""
    own = Documents.load(documents, vocabulary)
    is_question = ~own.are_labelled
    own_vectors = read_vectors(vectors)[0][is_question] if vectors else None
    os.environ["CREDENCE_CACHE"] = "none"  # a job depends on its inputs alone
    with unpacked(encoder) if encoder else nullcontext((None, None)) as (_, folder):
        predictor = Predictor(read_model(model).with_encoder_at(folder))
        batches = chain(
            predictor.of_documents(own.where(is_question), own_vectors),
            predictor.of_file(NewFile(predictor.model, unlabelled, {}, Graphs()))
            if unlabelled
            else [],
        )
        write_delimited(predictions, predictor.columns, batches)
    print(*predictor.notes(), sep="\n")


if __name__ == "__main__":
    run(main)
