from pipelinelib.corpus.collect import all_rows, collect
from pipelinelib.corpus.source import Generated, Reading
from pipelinelib.corpus.synthetic import generate_papers
from pipelinelib.files.record import as_columns
from pipelinelib.workflow.script import Json, Output, run

PLACE = "the generator of synthetic papers"


def main(
    generate: Json, settings: Json, documents: Output, vocabulary: Output, reading: Output
) -> None:
    """Make up a collection of papers."""
    rows = all_rows(as_columns(generate_papers(Generated.checked(generate))), PLACE)
    notes = [f"Read {len(rows):,} documents from {PLACE}."]
    collect(rows, PLACE, Reading.checked(settings), remarks=notes).save(
        documents, vocabulary, reading
    )


if __name__ == "__main__":
    run(main)
