from pathlib import Path

from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.estimators.base import CountClassifier
from pipelinelib.estimators.credence import CredenceClassifier
from pipelinelib.estimators.svm import TunedSVM
from pipelinelib.estimators.validation import Validation
from pipelinelib.methods import CREDENCE
from pipelinelib.workflow.script import Output, run


def credence(_: tuple[int, int], seed: int) -> CountClassifier:
    return CredenceClassifier(random_state=seed)


def svm(_: tuple[int, int], seed: int) -> CountClassifier:
    return TunedSVM(random_state=seed)


def main(
    name: str,
    method: str,
    documents: Path,
    splits: Path,
    with_links: bool,
    seed: int,
    threads: int,
    predictions: Output,
) -> None:
    """Cross-validate `credence` or an SVM."""
    half = load_half(documents, splits, "validation")
    make = credence if method == CREDENCE else svm
    columns = [*GRAPH_COLUMNS, "coauthors"] if method == CREDENCE else GRAPH_COLUMNS
    links = half.columns(documents, columns) if with_links else None
    Validation(make, half, links, seed, name).predictions(method, threads).write(predictions, name)


if __name__ == "__main__":
    run(main)
