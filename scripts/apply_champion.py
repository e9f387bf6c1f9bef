from pathlib import Path

from pipelinelib.bayes.stored import StoredFolds
from pipelinelib.credibility.names import read_formula
from pipelinelib.files.json_files import read_json
from pipelinelib.methods import PLAIN_METRICS
from pipelinelib.workflow.script import Json, Output, run


def main(
    name: str,
    method: str,
    function: Path,
    with_controls: bool,
    printed: Json,
    documents: Path,
    splits: Path,
    metrics: list[Path],
    features: Path | None,
    factors: Path | None,
    factor_names: list[str],
    classifier: Json,
    own_metrics: Json,
    predictions: Output,
) -> None:
    """Cross-validate an evolved function, and if asked the paper's baselines and champions."""
    evolved = read_json(function)
    formulas = {}
    if with_controls:
        formulas = {"nb": str(1 / classifier["scale"]), "nb_tuned": evolved["control"]["formula"]}
        formulas |= {metric: metric for metric in PLAIN_METRICS}
    formulas[method] = evolved["formula"]
    formulas |= printed
    trees = {method: read_formula(text, own_metrics) for method, text in formulas.items()}
    folds = StoredFolds.open(
        "validation", documents, splits, metrics, features, factors, own_metrics, **classifier
    )
    folds.predictions(trees, factor_names).write(predictions, name)


if __name__ == "__main__":
    run(main)
