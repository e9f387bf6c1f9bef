"""The command beside its rivals on public tasks, as whole processes on two cores."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.commands import CREDENCE, RIVALS, project, report, run
from benchmarks.inputs import Inputs, show

PROGRAMS = ("credence", "svm", "fasttext")
MANY_ROWS = 200_000
MANY_CLASSES = (50_000, 30_000, 1000, 12)  # documents, terms, classes, and words in a document


def train(folder: Path, program: str, table: Path, *options: str) -> float:
    """The seconds that it takes. The model is named after the program."""
    if program == "credence":
        return run(folder, *CREDENCE, "train", str(table), "-o", program, *options)[0]
    return run(folder, *RIVALS, program, "train", str(table), program)[0]


def predict(folder: Path, program: str, table: Path) -> float:
    if program == "credence":
        return run(folder, *CREDENCE, "predict", program, str(table), "-o", "out.csv")[0]
    return run(folder, *RIVALS, program, "predict", str(table), program, "out.csv")[0]


def accuracy(folder: Path, program: str, table: Path) -> float:
    predict(folder, program, table)
    truth, predicted = (
        pd.read_csv(file, dtype=str, keep_default_na=False)["label"]
        for file in (table, folder / "out.csv")
    )
    return 100 * (truth == predicted).mean()


def show_all(name: str, seconds: dict[str, float]) -> None:
    show(name, seconds["credence"], **{rival: seconds[rival] for rival in PROGRAMS[1:]})


def task_folders(inputs: Inputs) -> Iterator[tuple[str, Path, Path, Path]]:
    """Each task's name, an empty folder, and its training and test files."""
    for name in inputs.task_names():
        with tempfile.TemporaryDirectory() as folder:
            yield (
                name,
                Path(folder),
                inputs.task_file(name, "train"),
                inputs.task_file(name, "test"),
            )


def tasks(inputs: Inputs) -> None:
    """The time to train, and the accuracy on the test file."""
    total = Counter[str]()
    for name, folder, training, test in task_folders(inputs):
        if not total:
            train(folder, "credence", training)  # which compiles the solver
        seconds = {program: train(folder, program, training) for program in PROGRAMS}
        total.update(seconds)
        show_all(f"{name}, train", seconds)
        print(*(f"  {program} {accuracy(folder, program, test):.1f}%" for program in PROGRAMS))
    show_all("in total", total)


def predicting(inputs: Inputs) -> None:
    """One row, and many rows drawn from the test file."""
    for name, folder, training, test in task_folders(inputs):
        for program in PROGRAMS:
            train(folder, program, training)
        for rows, repeats in ((1, 5), (MANY_ROWS, 1)):
            table = folder / "new.csv"
            pd.read_csv(test).sample(rows, replace=True, random_state=0).to_csv(table, index=False)
            seconds = {
                program: min(predict(folder, program, table) for _ in range(repeats))
                for program in PROGRAMS
            }
            show_all(f"{name}, {rows:,} rows", seconds)


def many_classes(_: Inputs) -> None:
    with project(MANY_CLASSES) as folder:
        report("train", *run(folder, *CREDENCE, "train", "a.csv", "-o", "m"))
        print(f"the model takes {(folder / 'm').stat().st_size / 1e6:.0f} MB")
        report("predict", *run(folder, *CREDENCE, "predict", "m", "a.csv", "-o", "o"))
        report("suspects", *run(folder, *CREDENCE, "suspects", "a.csv", "-o", "o"))
