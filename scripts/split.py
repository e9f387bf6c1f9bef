import sys

from pipelinelib.corpus.study_splits import split_collection
from pipelinelib.files import parquet
from pipelinelib.files.spreadsheet import write_csv
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.job import Job, read_json, run


def main(job: Job) -> None:
    name = job.settings["name"]
    seed = stream_seed(job.settings["seed"], name, "split")
    table, aside, notes = split_collection(job.input["documents"], seed, **job.settings["split"])
    parquet.write(job.output["splits"], table)
    write_csv(job.output["set_aside"], ["id", "label", "reason"], aside)
    account = [*read_json(job.input["reading"])["notes"], *notes]
    job.output["account"].write_text("\n".join(account) + "\n", encoding="utf-8")
    print(f"{name}:", *account, sep="\n  ", file=sys.stderr)


if __name__ == "__main__":
    run(main)
