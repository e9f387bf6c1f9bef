import warnings
from functools import partial
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning

from pipelinelib.corpus.stored import load_half
from pipelinelib.estimators.baselines import make_baseline
from pipelinelib.estimators.validation import Validation
from pipelinelib.workflow.script import Json, Output, run

# mlp stops early on purpose.
warnings.filterwarnings("ignore", "Stochastic Optimizer", ConvergenceWarning)


def main(
    name: str,
    baseline: Json,
    documents: Path,
    splits: Path,
    seed: int,
    threads: int,
    predictions: Output,
) -> None:
    """Cross-validate a comparison classifier."""
    half = load_half(documents, splits, "validation")
    validation = Validation(partial(make_baseline, baseline), half, None, seed, name)
    validation.predictions(baseline["name"], threads).write(predictions, name)


if __name__ == "__main__":
    run(main)
