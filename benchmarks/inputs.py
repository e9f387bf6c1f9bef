"""What the benchmarks run on, and how they time it."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pipelinelib.corpus.documents import Documents
from pipelinelib.corpus.stored import Half, load_half

# Documents, terms and classes.
SIZES = {
    "small": (1000, 5000, 4),
    "large": (30_000, 100_000, 30),
    "two classes": (20_000, 50_000, 2),
}
LENGTH = 80
TASKS = ["banking10", "banking", "clinc", "sst2", "trec", "emotion"]


def generated_terms(
    documents: int, terms: int, classes: int, length: int = LENGTH
) -> tuple[NDArray, NDArray]:
    """Term numbers by Zipf's law, a seventh of them in an order of the class's own."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=documents)
    drawn = np.exp(rng.uniform(np.log(3), np.log(terms + 3), (documents, length))).astype(int) - 3
    own = rng.random(drawn.shape) < 1 / 7
    return np.where(own, (drawn + rng.integers(terms, size=classes)[y, None]) % terms, drawn), y


def generated(documents: int, terms: int, classes: int) -> tuple[sparse.csr_array, NDArray]:
    drawn, y = generated_terms(documents, terms, classes)
    places = np.repeat(np.arange(documents, dtype=np.int32), LENGTH), drawn.ravel().astype(np.int32)
    return sparse.csr_array((np.ones(drawn.size), places), (documents, terms)), y


def write_generated(
    path: Path, documents: int, terms: int, classes: int, length: int = LENGTH
) -> Path:
    drawn, y = generated_terms(documents, terms, classes, length)
    words = np.array([f"w{term:x}" for term in range(terms)], object)
    with path.open("w", newline="") as file:
        rows = (
            (f"c{label}", " ".join(words[row]) + ".") for label, row in zip(y, drawn, strict=True)
        )
        csv.writer(file).writerows([("label", "text"), *rows])
    return path


@dataclass(frozen=True)
class Inputs:
    studies: list[Path]
    only: list[str] | None
    tasks: Path | None

    def task_names(self) -> list[str]:
        return self.only or TASKS

    def task_file(self, name: str, part: str) -> Path:
        """`banking10` is a part of `banking`'s training file, and has the same test file."""
        if not self.tasks:
            raise SystemExit("This section needs --tasks.")
        stem = name.removesuffix("10") if part == "test" else name
        return self.tasks.resolve() / f"{stem}-{part}.csv.gz"

    def task(self, name: str) -> pd.DataFrame:
        """A task's training file, with `text` and `label`."""
        return pd.read_csv(self.task_file(name, "train"), keep_default_na=False)

    def folders(self) -> list[Path]:
        found = [folder for study in self.studies for folder in sorted(study.glob("collections/*"))]
        return [folder for folder in found if not self.only or folder.name in self.only]

    def real(self) -> Iterator[tuple[Path, Half]]:
        """Each collection's folder and its evolution half."""
        if not self.studies:
            raise SystemExit("This section needs --study.")
        for folder in self.folders():
            yield (
                folder,
                load_half(folder / "documents.parquet", folder / "splits.parquet", "evolution"),
            )

    def matrices(
        self,
    ) -> Iterator[tuple[str, sparse.csr_array, NDArray, sparse.csr_array, NDArray]]:
        """A name, then counts and labels for training and for testing, nine to one."""
        for name, size in SIZES.items():
            X, y = generated(*size)
            cut = len(y) // 10
            yield name, X[cut:], y[cut:], X[:cut], y[:cut]
        for folder, half in self.real() if self.studies else ():
            yield folder.name, *half.training(0), *half.test(0)


def whole(folder: Path) -> Documents:
    return Documents.load(folder / "documents.parquet", folder / "vocabulary.parquet")


def seconds(work: Callable[..., object], *arguments: object, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work(*arguments)
        times.append(perf_counter() - start)
    return min(times)


def show(name: str, ours: float, **peers: float) -> None:
    others = "".join(
        f"  {peer} {time:.3f} s (ours is {ours / time:.3f} of it)" for peer, time in peers.items()
    )
    print(f"{name:28} {ours:8.3f} s{others}", flush=True)
