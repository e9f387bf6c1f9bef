"""Several labels for a document, beside one-against-rest SVMs, as whole processes on two cores."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.inputs import Inputs
from benchmarks.tasks import predict, train
from pipelinelib import find_suspects

TASKS = ["modapte", "goemotions"]
SLIPPED = 0.1
TOO_FEW = 1
TOO_MANY = 2


def f1s(folder: Path, program: str, table: Path) -> str:
    predict(folder, program, table)
    truth, predicted = (
        [
            set(filter(None, cell.split("; ")))
            for cell in pd.read_csv(file, keep_default_na=False)["label"]
        ]
        for file in (table, folder / "out.csv")
    )
    binarise = MultiLabelBinarizer().fit(truth + predicted).transform
    scores = (f1_score(binarise(truth), binarise(predicted), average=a) for a in ("micro", "macro"))
    return "/".join(f"{100 * score:.1f}" for score in scores)


def multi_label(inputs: Inputs) -> None:
    """The seconds to train, and micro/macro-F1 on the test file."""
    for name in inputs.only or TASKS:
        training = inputs.task_file(name, "train")
        rival = (
            "ovr" if inputs.task(name)["text"].str.split().str.len().mean() <= 50 else "ovr_long"
        )
        runs = [("credence", "--multi-label"), ("credence", "--multi-label", "--encoder"), (rival,)]
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CREDENCE_CACHE"] = folder
            for program, *options in runs:
                took = train(Path(folder), program, training, *options)
                scores = f1s(Path(folder), program, inputs.task_file(name, "test"))
                print(
                    f"{name:12} {' '.join([program, *options[1:]]):20} {took:6.1f} s  {scores}",
                    flush=True,
                )
            del os.environ["CREDENCE_CACHE"]


def slips(y: NDArray, rng: np.random.Generator) -> Iterator[NDArray]:
    """Each row, some with a label too few, or too many, or both. None loses its only label."""
    popularity = np.sqrt(y.sum(axis=0))
    for row in y:
        kind = rng.integers(1, 4) if rng.random() < SLIPPED else 0
        changed = row.copy()
        if kind & TOO_MANY:
            chances = popularity * (1 - row)
            changed[rng.choice(len(row), p=chances / chances.sum())] = 1
        if kind & TOO_FEW and changed.sum() > 1:
            changed[rng.choice(np.flatnonzero(row))] = 0
        yield changed


def multi_label_suspects(inputs: Inputs) -> None:
    """Average precision on a training file, for all slips and for each kind among clean rows."""
    for name in inputs.only or TASKS:
        rows = inputs.task(name)
        y = MultiLabelBinarizer().fit_transform(rows["label"].str.split("; "))
        given = np.array(list(slips(y, np.random.default_rng(0))))
        kind = TOO_FEW * (given < y).any(axis=1) + TOO_MANY * (given > y).any(axis=1)
        found = find_suspects(rows["text"], given).sort_index()
        print(f"{name}: {np.mean(found['review'] == 'yes'):.1%} flagged")
        for title, kinds in ("all", [1, 2, 3]), ("missing", [1]), ("added", [2]), ("swapped", [3]):
            chosen = np.isin(kind, [0, *kinds])
            precision = average_precision_score(kind[chosen] > 0, -found["credibility"][chosen])
            print(f"  {title:8} {precision:.3f}, of {np.mean(kind[chosen] > 0):.1%}", flush=True)
