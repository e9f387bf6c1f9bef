"""Work over folds, with a progress bar when it takes long."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], total: int | None, title: str, unit: str = "fold") -> Iterator[T]:
    return iter(tqdm(steps, title, total, leave=False, unit=unit, delay=2, mininterval=1))


def over_folds(work: Callable[[int], T], folds: int, threads: int, title: str) -> Iterator[T]:
    """Results in fold order, whatever the number of threads."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from progress(pool.map(work, range(folds)), folds, title)
    finally:
        pool.shutdown(cancel_futures=True)
