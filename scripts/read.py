from pathlib import Path

from pipelinelib.corpus.collect import read_collection
from pipelinelib.corpus.source import Reading
from pipelinelib.workflow.script import Json, Output, run


def main(
    source: Path,
    citation_file: Path | None,
    coauthor_file: Path | None,
    settings: Json,
    documents: Output,
    vocabulary: Output,
    reading: Output,
) -> None:
    """Read a collection and count its terms."""
    collected = read_collection(source, Reading.checked(settings), citation_file, coauthor_file)
    collected.save(documents, vocabulary, reading)


if __name__ == "__main__":
    run(main)
