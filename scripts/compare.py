from pathlib import Path

import pandas as pd

from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.stats.comparisons import compare, document_keys, overlap_notes
from pipelinelib.workflow.script import Output, run


def main(
    names: list[str],
    documents: list[Path],
    splits: list[Path],
    scores: Path,
    confidence: float,
    comparisons: Output,
) -> None:
    """Test each method against its references."""
    keys = dict(zip(names, map(document_keys, documents, splits), strict=True))
    write_frame(comparisons, compare(pd.read_parquet(scores), confidence, overlap_notes(keys)))


if __name__ == "__main__":
    run(main)
