from pathlib import Path

from pipelinelib.corpus.study_splits import split_collection
from pipelinelib.files import parquet
from pipelinelib.files.json_files import read_json
from pipelinelib.files.spreadsheet import write_csv
from pipelinelib.randomness import stream_seed
from pipelinelib.workflow.script import Json, Output, run


def main(
    name: str,
    documents: Path,
    reading: Path,
    seed: int,
    split: Json,
    splits: Output,
    set_aside: Output,
    account: Output,
) -> None:
    """Deal a collection into halves and folds, and give an account of it."""
    table, aside, notes = split_collection(documents, stream_seed(seed, name, "split"), **split)
    parquet.write(splits, table)
    write_csv(set_aside, ["id", "label", "reason"], aside)
    notes = [*read_json(reading)["notes"], *notes]
    account.write_text("\n".join(notes) + "\n", encoding="utf-8")
    print(f"{name}:", *notes, sep="\n  ")


if __name__ == "__main__":
    run(main)
