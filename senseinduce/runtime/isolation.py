"""A map over processes that outlives their deaths, for libraries that read strangers' files.

In a pool, one death breaks every task. Here each process answers item by item down its own pipe,
so the first item that it leaves unanswered is the one that killed it.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any
lazy import resource
lazy from subprocess import PIPE, Popen

from senseinduce.runtime.errors import SenseinduceError
from senseinduce.runtime.parallel import cores, in_order
from senseinduce.runtime.process import collect_rarely, keep_freed_memory

MEMORY_LIMIT = 2 * 10**9  # bytes a process
_BATCH = 1 << 20  # bytes; smaller items travel together
_AHEAD = 8  # batches a core, so that the others go on during a long one
_HAS_LIMITS = sys.platform == "linux"
_PROGRAM = f"import sys; sys.path = sys.argv[1:]; from {__name__} import _serve; _serve()"
_RAISED = 1  # Python's exit status after an exception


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
            results: list[R | None] = []
            while rest := batch[len(results) :]:
                results += worker.run(function, [(item, seconds(item)) for item in rest])
            return results
        finally:
            idle.put(worker)

    ahead = _AHEAD * len(workers)
    threads = ThreadPoolExecutor(len(workers))
    try:
        batches = _batches(items, size, min(_BATCH, sum(map(size, items)) // ahead))
        for results in in_order(lambda batch: threads.submit(run, batch), batches, ahead, None):
            yield from results
    finally:
        for worker in workers:
            worker.cancel()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.reap()


class _Worker:
    """One process, which starts when it is needed."""

    def __init__(self) -> None:
        self._process: Any = None
        self._is_cancelled = False
        self._starting = threading.Lock()

    def run[T, R](self, function: Callable[[T], R], batch: list[tuple[T, float]]) -> list[R | None]:
        """The results, which end with None at an item that killed the process."""
        with self._starting:
            if self._is_cancelled:
                raise CancelledError
            command = [sys.executable, "-c", _PROGRAM, *map(str, sys.path)]
            # In a group of its own, it leaves Ctrl-C to us.
            process: Any = self._process or Popen(command, stdin=PIPE, stdout=PIPE, process_group=0)
            self._process = process
        results: list[R | None] = []
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump((function, batch), process.stdin)
            process.stdin.flush()
            for _ in batch:
                results.append(pickle.load(process.stdout))
            return results
        self.reap()
        if process.returncode == _RAISED:
            raise SenseinduceError("A worker process failed, as it says above. Check the install.")
        return [*results, None]

    def cancel(self) -> None:
        with self._starting:
            self._is_cancelled = True
            if process := self._process:
                process.kill()

    def reap(self) -> None:
        if process := self._process:
            process.communicate()
        self._process = None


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


def _serve() -> None:
    """A worker's life, which ends with its parent's."""
    answers = os.dup(1)
    os.dup2(2, 1)  # whatever a library prints
    collect_rarely()
    keep_freed_memory()
    if _HAS_LIMITS:
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft < MEMORY_LIMIT:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))
    with suppress(EOFError, BrokenPipeError, MemoryError), os.fdopen(answers, "wb") as pipe:
        while True:
            function, batch = pickle.load(sys.stdin.buffer)
            for item, seconds in batch:
                if _HAS_LIMITS:
                    signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal kills, even inside C
                pickle.dump(function(item), pipe)
                pipe.flush()
