from pipelinelib.bayes.stored import StoredFolds
from pipelinelib.evolve.champion import Search
from pipelinelib.evolve.settings import Evolution
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.job import Job, run, write_json


def main(job: Job) -> None:
    sources = job.settings["sources"]
    stored = [
        StoredFolds.open(paths, "evolution", **job.settings["classifier"])
        for paths in job.each(sources).values()
    ]
    search = Search(
        [folds.evaluator for folds in stored],
        [
            stream_seed(job.settings["seed"], *sources, "evolve", f)
            for f in range(stored[0].half.folds)
        ],
        Evolution.checked(job.settings["evolution"]),
        job.threads,
        f"evolving on {', '.join(sources)}",
    )
    write_json(job.output["function"], {"evolved_on": sources} | search.run())


if __name__ == "__main__":
    run(main)
