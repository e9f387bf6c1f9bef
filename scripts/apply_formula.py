from pathlib import Path

from pipelinelib.bayes.stored import StoredFolds
from pipelinelib.credibility.names import read_formula
from pipelinelib.workflow.script import Json, Output, run


def main(
    name: str,
    method: str,
    formula: str,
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
    """Cross-validate a formula."""
    folds = StoredFolds.open(
        "validation", documents, splits, metrics, features, factors, own_metrics, **classifier
    )
    tree = read_formula(formula, own_metrics)
    folds.predictions({method: tree}, factor_names).write(predictions, name)


if __name__ == "__main__":
    run(main)
