"""Work over folds, with a progress bar when it takes long."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], total: int | None, title: str, unit: str = "fold") -> Iterator[T]:
    # A job's errors go to its log, while its output may still reach the terminal.
    file = sys.stdout if sys.stdout.isatty() and not sys.stderr.isatty() else sys.stderr
    pause = 1 if file.isatty() else 10  # a file keeps every update
    return iter(
        tqdm(steps, title, total, file=file, leave=False, unit=unit, delay=pause, mininterval=pause)
    )


def fold_processes(processes: int) -> int | Executor:
    """Workers for liblinear, which keeps one random generator for all its threads."""
    from concurrent.futures import ProcessPoolExecutor  # noqa: PLC0415  (few jobs need it)

    return ProcessPoolExecutor(processes, initializer=exit_with_parent) if processes > 1 else 1


def exit_with_parent() -> None:
    from multiprocessing import parent_process  # noqa: PLC0415

    def watch(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[parent_process()], daemon=True).start()


def over_folds(
    work: Callable[[int], T], folds: int, workers: int | Executor, title: str
) -> Iterator[T]:
    """Results in fold order, from a number of threads or from a pool, which is then shut down."""
    pool = ThreadPoolExecutor(workers) if isinstance(workers, int) else workers
    try:
        yield from progress(pool.map(work, range(folds)), folds, title)
    finally:
        pool.shutdown(cancel_futures=True)
