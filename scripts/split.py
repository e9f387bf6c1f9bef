import sys

import numpy as np

from pipelinelib.corpus.splits import halves_and_folds, set_aside
from pipelinelib.corpus.stored import HALVES
from pipelinelib.files import parquet
from pipelinelib.files.spreadsheet import write_csv
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.job import Job, read_json, run


def main(job: Job) -> None:
    name, split = job.settings["name"], job.settings["split"]
    table = parquet.read(job.input["documents"], ["id", "label", "terms_key"])
    ids, labels = (np.array(table[column].to_pylist(), object) for column in ("id", "label"))
    rows = np.flatnonzero([label is not None for label in labels])
    keys, smallest = (
        parquet.to_numpy(table["terms_key"]),
        split["min_class_size"] or 2 * split["folds"],
    )
    reasons, notes = set_aside(
        labels[rows], keys[rows], split["duplicates"], smallest, split["folds"]
    )
    aside = zip(ids[rows], labels[rows], reasons, strict=True)
    write_csv(job.output["set_aside"], ["id", "label", "reason"], (row for row in aside if row[2]))

    rows = rows[reasons == ""]
    seed = stream_seed(job.settings["seed"], name, "split")
    y = np.unique(labels[rows], return_inverse=True)[1]
    half, fold = halves_and_folds(y, split["folds"], seed)
    columns = {
        "id": parquet.strings(ids[rows]),
        "half": parquet.strings(HALVES[number] for number in half),
        "fold": fold,
        "class": y,
        "row": rows,
    }
    parquet.write(job.output["splits"], parquet.as_table(columns))
    account = [*read_json(job.input["reading"])["notes"], *notes]
    job.output["account"].write_text("\n".join(account) + "\n", encoding="utf-8")
    print(f"{name}:", *account, sep="\n  ", file=sys.stderr)


if __name__ == "__main__":
    run(main)
