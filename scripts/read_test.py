from pathlib import Path

from pipelinelib.corpus.fixed_tests import read_test_set
from pipelinelib.files.json_files import read_json
from pipelinelib.workflow.script import Json, Output, run


def main(
    source: Path,
    citation_file: Path | None,
    coauthor_file: Path | None,
    training_reading: Path,
    options: Json,
    documents: Output,
    vocabulary: Output,
    reading: Output,
) -> None:
    """Read a fixed test set as its training file was read."""
    intake = read_json(training_reading)["intake"]
    test = read_test_set(source, intake, options, citation_file, coauthor_file)
    test.save(documents, vocabulary, reading)


if __name__ == "__main__":
    run(main)
