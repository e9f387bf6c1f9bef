from pathlib import Path

from numpy.typing import NDArray

from pipelinelib.classifier.formula_svm import FormulaSVM, TerminalSource, Tuning
from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.names import SVM_TERMINALS, read_formula
from pipelinelib.files.json_files import read_json
from pipelinelib.formula.tree import terminals_of
from pipelinelib.methods import control_of
from pipelinelib.progress import over_folds
from pipelinelib.randomness import stream_seed
from pipelinelib.stats.predictions import FoldPredictions
from pipelinelib.workflow.script import Json, Output, run


def main(
    name: str,
    method: str,
    function: Path,
    documents: Path,
    splits: Path,
    seed: int,
    definitions: str,
    own_metrics: Json,
    threads: int,
    predictions: Output,
) -> None:
    """Cross-validate an SVM with its evolved formula, and with the best hand-made one."""
    evolved = read_json(function)
    formulas = {method: evolved["formula"], control_of(method): evolved["control"]["formula"]}
    trees = [read_formula(text, [*SVM_TERMINALS, *own_metrics]) for text in formulas.values()]
    tuning = Tuning(**evolved["tuning"])
    source = TerminalSource(definitions, own_metrics, stream_seed(seed, name, "apply svm"))
    half = load_half(documents, splits, "validation")

    def one_fold(fold: int) -> tuple[NDArray, list[NDArray]]:
        svm = FormulaSVM(*half.training(fold), half.test(fold)[0], source, terminals_of(trees))
        return svm.classes, [svm.margins(tree, tuning) for tree in trees]

    found = FoldPredictions(half)
    folds = over_folds(one_fold, half.folds, threads, f"{method} on {name}")
    for fold, (classes, of_trees) in enumerate(folds):
        for title, margins in zip(formulas, of_trees, strict=True):
            found.add(title, fold, classes, margins.argmax(axis=1), margins)
    found.write(predictions, name)


if __name__ == "__main__":
    run(main)
