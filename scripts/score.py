from pathlib import Path

from pipelinelib.stats.scores import fold_scores
from pipelinelib.workflow.script import Output, run


def main(predictions: list[Path], scores: Output) -> None:
    """Write the micro- and macro-F1 of every fold."""
    fold_scores(predictions).to_parquet(scores, index=False)


if __name__ == "__main__":
    run(main)
