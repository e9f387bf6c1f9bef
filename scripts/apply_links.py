from pathlib import Path

import numpy as np

from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.names import LINK_TERMINALS, read_formula
from pipelinelib.credibility.store import read_link_terminals
from pipelinelib.evolve.links import LinkEvaluator
from pipelinelib.files.json_files import read_json
from pipelinelib.methods import control_of
from pipelinelib.stats.measures import ratio
from pipelinelib.stats.predictions import FoldPredictions
from pipelinelib.workflow.script import Output, run


def main(
    name: str,
    method: str,
    function: Path,
    terminals: Path,
    documents: Path,
    splits: Path,
    predictions: Output,
) -> None:
    """Cross-validate the evolved combination of the factors, and the one with tuned weights."""
    evolved = read_json(function)
    formulas = {method: evolved["formula"], control_of(method): evolved["control"]["formula"]}
    half = load_half(documents, splits, "validation")
    classes = np.arange(len(half.classes))
    found = FoldPredictions(half)
    for fold in range(half.folds):
        evaluator = LinkEvaluator(*read_link_terminals(terminals, fold))
        for title, text in formulas.items():
            values = evaluator.values(read_formula(text, LINK_TERMINALS))
            shares = ratio(values, values.sum(axis=1, keepdims=True, dtype=float))
            found.add(title, fold, classes, values.argmax(axis=1), shares)
    found.write(predictions, name)


if __name__ == "__main__":
    run(main)
