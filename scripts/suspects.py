from pathlib import Path

from pipelinelib.classifier.labelled import Labelled
from pipelinelib.corpus.documents import Documents
from pipelinelib.files.json_files import read_json
from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.review.suspects import suspects_of_collection
from pipelinelib.workflow.script import Output, run


def main(
    documents: Path,
    vocabulary: Path,
    reading: Path,
    vectors: Path | None,
    seed: int,
    suspects: Output,
) -> None:
    """Rank a collection's labels by their credibility."""
    intake = read_json(reading)["intake"]
    labelled = Labelled.of(Documents.load(documents, vocabulary), intake, vectors)
    table, advice = suspects_of_collection(labelled, intake, seed)
    write_frame(suspects, table)
    print(*advice, sep="\n")


if __name__ == "__main__":
    run(main)
