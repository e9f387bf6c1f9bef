import warnings
from functools import partial

from sklearn.exceptions import ConvergenceWarning

from pipelinelib.corpus.stored import load_half
from pipelinelib.estimators.baselines import make_baseline
from pipelinelib.estimators.validation import Validation
from pipelinelib.workflow.job import Job, run

warnings.filterwarnings(
    "ignore", "Stochastic Optimizer", ConvergenceWarning
)  # mlp stops early on purpose


def main(job: Job) -> None:
    name, make = job.settings["name"], partial(make_baseline, job.settings["baseline"])
    half = load_half(job.input["documents"], job.input["splits"], "validation")
    validation = Validation(make, half, None, job.settings["seed"], name)
    validation.predictions(job.settings["method"], job.threads).write(
        job.output["predictions"], name
    )


if __name__ == "__main__":
    run(main)
