"""The command and the workflow, as whole processes on two cores."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.inputs import SIZES, Inputs, show, write_generated

CREDENCE = [sys.executable, "-c", "from pipelinelib.cli.main import main; main()"]
STUDY = [*CREDENCE, "run", "--cores", "2"]
RIVALS = [sys.executable, str(Path(__file__).with_name("rivals.py"))]
# A small process in between, since a child's peak memory starts from its parent's.
MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""
NAIVE_BAYES = """
from time import perf_counter
from benchmarks.inputs import generated
from pipelinelib import CredibilityNB
X, y = generated({}, {}, {})
CredibilityNB("IG").fit(X[:50], y[:50]).predict(X[:50])
start = perf_counter()
CredibilityNB("IG").fit(X, y).predict(X[: len(y) // 10])
print(f"  fitting and predicting alone: {{perf_counter() - start:.2f}} s")
"""


def run(folder: Path, *command: str) -> tuple[float, float, float]:
    """Seconds of wall time and of CPU time, and the megabytes of the largest process."""
    done = subprocess.run(
        [sys.executable, "-c", MEASURED, *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    *said, figures = done.stdout.splitlines()
    print(*(f"{line}\n" for line in said if "alone:" in line), end="")
    wall, cpu, kilobytes = map(float, figures.split())
    return wall, cpu, kilobytes / 1024


def report(name: str, wall: float, cpu: float, megabytes: float) -> None:
    print(
        f"{name:44} {wall:7.1f} s  CPU {cpu / wall:.2f}x  largest process {megabytes:,.0f} MB",
        flush=True,
    )


@contextmanager
def project(size: tuple[int, ...]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        write_generated(Path(name, "a.csv"), *size)
        Path(name, "config.yaml").write_text("collections: [{name: a, path: a.csv}]")
        yield Path(name)


def commands(_: Inputs) -> None:
    for name, size in SIZES.items():
        with project(size) as folder:
            for rivals, arguments in (
                (["train", "a.csv", "svm"], ["train", "a.csv", "-o", "m"]),
                (["predict", "a.csv", "svm", "o"], ["predict", "m", "a.csv", "-o", "o"]),
            ):
                theirs = run(folder, *RIVALS, "svm", *rivals)[0]
                show(f"{name}, {arguments[0]}", run(folder, *CREDENCE, *arguments)[0], svm=theirs)
            show(f"{name}, suspects", run(folder, *CREDENCE, "suspects", "a.csv", "-o", "o")[0])


def workflow(_: Inputs) -> None:
    for name, size in SIZES.items():
        with project(size) as folder:
            report(f"{name}, tables", *run(folder, *STUDY, "tables"))
            report(f"{name}, the rest of the study", *run(folder, *STUDY))
            (folder / "empty.smk").touch()
            ours, empty = (
                min(run(folder, *command, "-n")[0] for _ in range(3))
                for command in (STUDY, [sys.executable, "-m", "snakemake", "-s", "empty.smk"])
            )
            show(f"{name}, nothing to do", ours, empty_snakefile=empty)


def at_sizes(*sizes: tuple[int, int, int], generations: int) -> None:
    for size in sizes:
        name = "{:,} documents, {:,} terms, {} classes".format(*size)
        with project(size) as folder:
            shorter = ["--config", f"evolution={{generations: {generations}}}"]
            report(f"tables, {name}", *run(folder, *STUDY, "tables", *shorter))
        here = Path(__file__).parents[1]
        report(
            f"CredibilityNB, {name}", *run(here, sys.executable, "-c", NAIVE_BAYES.format(*size))
        )


def scaling(_: Inputs) -> None:
    """Ten times the documents, the vocabulary and the classes in turn."""
    sizes = (
        (20_000, 20_000, 10),
        (200_000, 20_000, 10),
        (20_000, 200_000, 10),
        (20_000, 20_000, 100),
    )
    at_sizes(*sizes, generations=10)


def largest(_: Inputs) -> None:
    sizes = [(200_000, 1_500_000, 500)]
    at_sizes(*sizes, generations=2)
