from dataclasses import replace
from pathlib import Path

from pipelinelib.corpus.documents import Documents
from pipelinelib.files.json_files import read_json, write_json
from pipelinelib.review.corrections import corrected
from pipelinelib.review.sheets import read_corrections
from pipelinelib.workflow.script import Output, run

FLATTERED = (
    "The tables are scored against the corrected labels. Where those took Credence's suggestions, "
    "they flatter `credence`; the saved model's figure allows for that."
)


def main(
    documents: Path,
    vocabulary: Path,
    reading: Path,
    corrections: list[Path],
    corrected_documents: Output,
    corrected_reading: Output,
) -> None:
    """Apply a person's corrections to a collection's labels."""
    as_read = Documents.load(documents, vocabulary)
    account = read_json(reading)
    settings = account["intake"]["reading"]
    sheets = read_corrections(corrections)
    rows, notes = corrected(as_read.rows, sheets, settings["multi_label"], not settings["classes"])
    notes += [FLATTERED] * bool(rows["overruled"].notna().any())
    replace(as_read, rows=rows).save(corrected_documents)
    write_json(corrected_reading, account | {"notes": account["notes"] + notes})


if __name__ == "__main__":
    run(main)
