from pipelinelib.stats.scores import fold_scores
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    fold_scores(job.input["predictions"]).to_parquet(job.output["scores"], index=False)


if __name__ == "__main__":
    run(main)
