from pathlib import Path

import pandas as pd

from pipelinelib.files.spreadsheet import write_frame
from pipelinelib.stats.comparisons import compare
from pipelinelib.stats.samples import Samples
from pipelinelib.stats.set_scores import scores_and_measures
from pipelinelib.workflow.script import Json, Output, run


def main(
    predictions: list[Path],
    confidence: float,
    pairs: Json,
    beta: float,
    scores: Output,
    comparisons: Output,
    measures: Output,
) -> None:
    """Score, test and measure the methods on the multi-label collections."""
    of_methods = [scores_and_measures(file, beta) for file in predictions]
    of_folds, of_classes = map(pd.concat, zip(*of_methods, strict=True))
    of_folds.to_parquet(scores, index=False)
    of_classes.to_parquet(measures, index=False)
    write_frame(comparisons, compare(Samples(of_folds, predictions), confidence, {}, pairs))


if __name__ == "__main__":
    run(main)
