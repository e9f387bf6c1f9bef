from pipelinelib.corpus.stored import HALVES, load_half
from pipelinelib.credibility.features import feature_metrics
from pipelinelib.credibility.store import write_features
from pipelinelib.progress import over_folds
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.job import Job, run


def tabulate(job: Job, which: str) -> None:
    half, name = load_half(job.input["documents"], job.input["splits"], which), job.settings["name"]
    columns = over_folds(
        lambda fold: feature_metrics(
            *half.training(fold), stream_seed(job.settings["seed"], name, "neighbours", which, fold)
        ),
        half.folds,
        job.threads,
        f"feature metrics of {name}, {which} half",
    )
    write_features(columns, job.output[which])


def main(job: Job) -> None:
    for which in HALVES:
        tabulate(job, which)


if __name__ == "__main__":
    run(main)
