from pipelinelib.corpus.stored import load_half
from pipelinelib.credibility.links import GRAPH_COLUMNS
from pipelinelib.estimators.base import CountClassifier
from pipelinelib.estimators.credence import CredenceClassifier
from pipelinelib.estimators.svm import TunedSVM
from pipelinelib.estimators.validation import Validation
from pipelinelib.methods import CREDENCE
from pipelinelib.workflow.job import Job, run


def credence(_: tuple[int, int], seed: int) -> CountClassifier:
    return CredenceClassifier(random_state=seed)


def svm(_: tuple[int, int], seed: int) -> CountClassifier:
    return TunedSVM(random_state=seed)


def main(job: Job) -> None:
    name, method = job.settings["name"], job.settings["method"]
    half = load_half(job.input["documents"], job.input["splits"], "validation")
    linked = job.settings["factors"] and method != "svm"
    columns = [*GRAPH_COLUMNS, "coauthors"] if method == CREDENCE else GRAPH_COLUMNS
    links = half.columns(job.input["documents"], columns) if linked else None
    validation = Validation(
        credence if method == CREDENCE else svm, half, links, job.settings["seed"], name
    )
    validation.predictions(method, job.threads).write(job.output["predictions"], name)


if __name__ == "__main__":
    run(main)
