from pathlib import Path

import pandas as pd

from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.stats.comparisons import compare, document_keys, overlap_notes
from pipelinelib.stats.samples import Samples
from pipelinelib.workflow.script import Json, Output, run


def main(
    names: list[str],
    documents: list[Path],
    splits: list[Path],
    scores: Path,
    tested: list[Path],
    pairs: Json,
    confidence: float,
    comparisons: Output,
) -> None:
    """Test each method against its references. `tested` has the predictions of fixed test sets."""
    keys = dict(zip(names, map(document_keys, documents, splits), strict=True))
    samples = Samples(pd.read_parquet(scores), tested)
    write_frame(comparisons, compare(samples, confidence, overlap_notes(keys), pairs))


if __name__ == "__main__":
    run(main)
