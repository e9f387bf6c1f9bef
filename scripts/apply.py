from pipelinelib.bayes.stored import StoredFolds
from pipelinelib.credibility.names import read_formula
from pipelinelib.methods import CHAMPION, PLAIN_METRICS, SHARED
from pipelinelib.workflow.job import Job, read_json, run


def formulas_of(job: Job) -> dict[str, str]:
    settings = job.settings
    if "formula" in settings:
        return {settings["formula"]: settings["text"]}
    function = read_json(job.input["function"])
    if "source" not in settings:
        return {SHARED: function["formula"]}
    champion = {CHAMPION + settings["source"]: function["formula"]}
    if settings["source"] != settings["name"]:
        return champion
    controls = {
        "nb": str(1 / settings["classifier"]["scale"]),
        "nb_tuned": function["control"]["formula"],
    }
    return controls | {name: name for name in PLAIN_METRICS} | champion


def main(job: Job) -> None:
    trees = {method: read_formula(text) for method, text in formulas_of(job).items()}
    folds = StoredFolds.open(job.input, "validation", **job.settings["classifier"])
    folds.predictions(trees, job.settings["factors"]).write(
        job.output["predictions"], job.settings["name"]
    )


if __name__ == "__main__":
    run(main)
