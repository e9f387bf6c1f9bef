"""Work shared among threads. Results keep their order, so they do not depend on how many."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from numbers import Integral
from typing import TypeVar

from pipelinelib.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


def thread_count(wanted: int | None = None) -> int:
    """As scikit-learn's `n_jobs`, but None is all the cores, or OMP_NUM_THREADS if that is set.

    Snakemake and joblib set it to a job's share of the machine.
    """
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    if wanted is None:
        share = os.environ.get("OMP_NUM_THREADS", "")
        return min(int(share) or cores, cores) if share.isdecimal() else cores
    if not isinstance(wanted, Integral) or wanted == 0:
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {wanted!r}.")
    return int(wanted if wanted > 0 else max(cores + 1 + wanted, 1))


def one_blas_thread() -> AbstractContextManager[object]:
    """More would change the order of its sums. Our own threads use the cores instead."""
    from threadpoolctl import threadpool_limits  # noqa: PLC0415  (only vectors need it)

    return threadpool_limits(1, "blas")


def in_threads(work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    return list(streamed(work, items, min(threads, len(items)), ahead=len(items)))


def streamed(work: Callable[[T], R], items: Iterable[T], threads: int, ahead: int) -> Iterator[R]:
    """Like `map`. At most `ahead` items are taken before the one whose result is due."""
    if threads <= 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
