import pandas as pd

from pipelinelib.stats.scores import class_measures, confusions, each_method
from pipelinelib.workflow.job import Job, run


def main(job: Job) -> None:
    measures, matrices = {}, {}
    for collection, method, rows in each_method(job.input["predictions"]):
        measures[collection, method] = class_measures(rows, job.settings["measures"]["beta"])
        matrices[collection, method] = confusions(rows)
    for role, frames in (("measures", measures), ("confusions", matrices)):
        whole = pd.concat(frames, names=["collection", "method"]).reset_index(level=[0, 1])
        whole.to_parquet(job.output[role], index=False)


if __name__ == "__main__":
    run(main)
