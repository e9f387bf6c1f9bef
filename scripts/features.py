from pathlib import Path

from pipelinelib.corpus.stored import HALVES, load_half
from pipelinelib.credibility.features import feature_metrics
from pipelinelib.credibility.store import write_features
from pipelinelib.progress import over_folds
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.script import Output, run


def main(
    name: str,
    documents: Path,
    splits: Path,
    seed: int,
    threads: int,
    evolution: Output,
    validation: Output,
) -> None:
    """Write each half's feature metrics."""

    def tabulate(which: str, file: Path) -> None:
        half = load_half(documents, splits, which)
        seeds = [stream_seed(seed, name, "neighbours", which, fold) for fold in range(half.folds)]
        columns = over_folds(
            lambda fold: feature_metrics(*half.training(fold), seeds[fold]),
            half.folds,
            threads,
            f"feature metrics of {name}, {which} half",
        )
        write_features(columns, file)

    for which, file in zip(HALVES, (evolution, validation), strict=True):
        tabulate(which, file)


if __name__ == "__main__":
    run(main)
