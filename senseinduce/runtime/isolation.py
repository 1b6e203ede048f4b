"""A map over processes that outlives their deaths, for libraries that read strangers' files."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from itertools import chain
from queue import LifoQueue
lazy import resource

lazy from joblib.externals.loky import ProcessPoolExecutor

from senseinduce.runtime.parallel import cores, in_order, serve
from senseinduce.runtime.process import keep_freed_memory

MEMORY_LIMIT = 2 * 10**9  # bytes a process
_BATCH = 1 << 20  # bytes; smaller items travel together
_AHEAD = 8  # batches a core, so that the others go on during a long one
_HAS_LIMITS = sys.platform == "linux"


def isolated_map[T, R](
    function: Callable[[T], R],
    items: Sequence[T],
    size: Callable[[T], int],
    seconds: Callable[[T], float],
) -> Generator[R | None]:
    """Yield `function(item)` in order, or None where that killed its process.

    Each item gets so many `seconds` of processor time. Its `size` is in bytes.
    """
    workers = [_Worker() for _ in range(cores())]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def run(batch: list[T]) -> list[R | None]:
        worker = idle.get()
        try:
            return worker.run(function, [(item, seconds(item)) for item in batch])
        finally:
            idle.put(worker)

    def submit(batch: list[T]) -> Future[list[R | None]]:
        return threads.submit(run, batch)

    ahead = _AHEAD * len(workers)
    threads = ThreadPoolExecutor(len(workers))
    try:
        batches = _batches(items, size, min(_BATCH, sum(map(size, items)) // ahead))
        yield from chain.from_iterable(in_order(submit, batches, ahead, None))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
        threads.shutdown()


class _Worker:
    """One process, so that a death has one cause. It starts when it is needed."""

    def __init__(self) -> None:
        self._process = self._new()
        self._is_closed = False

    def run[T, R](self, function: Callable[[T], R], batch: list[tuple[T, float]]) -> list[R | None]:
        try:
            return list(self._process.submit(_each, function, batch).result())
        except BrokenExecutor:
            if self._is_closed:
                raise
            self._process.shutdown()
            self._process = self._new()
        if len(batch) > 1:
            return [result for task in batch for result in self.run(function, [task])]
        self._process.submit(int).result()  # if no process can start, the item is not to blame
        return [None]

    def close(self) -> None:
        self._is_closed = True
        self._process.shutdown(kill_workers=True)

    @staticmethod
    def _new() -> ProcessPoolExecutor:
        quiet = {"OPENBLAS_NUM_THREADS": "1", "PYTHONFAULTHANDLER": ""}
        return ProcessPoolExecutor(1, initializer=_confine, initargs=(os.getpid(),), env=quiet)


def _batches[T](items: Iterable[T], size: Callable[[T], int], most: int) -> Iterator[list[T]]:
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        if (filled := filled + size(item) + 1000) >= most:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def _confine(parent: int) -> None:
    serve(parent)
    keep_freed_memory()
    if _HAS_LIMITS:
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft < MEMORY_LIMIT:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


def _each[T, R](function: Callable[[T], R], batch: list[tuple[T, float]]) -> list[R]:
    results = []
    for item, seconds in batch:
        if _HAS_LIMITS:
            signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal kills, even inside C
        results.append(function(item))
    return results
