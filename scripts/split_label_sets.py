from pathlib import Path

from pipelinelib.corpus.set_splits import split_label_sets
from pipelinelib.files import parquet
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.script import Output, run


def main(
    name: str, documents: Path, seed: int, folds: int, duplicates: str, splits: Output
) -> None:
    """Deal all of a multi-label collection into folds."""
    own_seed = stream_seed(seed, name, "split")
    parquet.write(splits, split_label_sets(documents, own_seed, folds, duplicates))


if __name__ == "__main__":
    run(main)
