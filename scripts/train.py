from pathlib import Path

from pipelinelib.classifier.labelled import Labelled
from pipelinelib.classifier.model_file import save_model
from pipelinelib.classifier.trainer import model_of_collection
from pipelinelib.corpus.documents import Documents
from pipelinelib.files.json_files import read_json
from pipelinelib.workflow.script import Output, run


def main(
    documents: Path, vocabulary: Path, reading: Path, vectors: Path | None, seed: int, model: Output
) -> None:
    """Train and save `credence`."""
    intake = read_json(reading)["intake"]
    labelled = Labelled.of(Documents.load(documents, vocabulary), intake, vectors)
    trained = model_of_collection(labelled, intake, seed)
    save_model(trained, model)
    print(*trained.expectation, sep="\n")


if __name__ == "__main__":
    run(main)
