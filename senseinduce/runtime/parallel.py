"""Parallel maps: over threads, over processes here, or on a dask.distributed cluster."""

import logging
import os
import pickle
import secrets
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sized
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

lazy from distributed import KilledWorker
lazy from distributed.client import ClosedClientError
lazy from distributed.comm.core import CommClosedError
lazy from joblib.externals.loky import ProcessPoolExecutor
lazy from threadpoolctl import ThreadpoolController

from senseinduce.runtime.errors import SenseinduceError, SettingError
from senseinduce.runtime.reporting import listener, listening, note, progress

_CONNECT_SECONDS = 10
_TASKS_A_PROCESS = 2  # fewer do not repay its start


@dataclass(frozen=True)
class Pool:
    """Other processes, here or on a cluster."""

    submit: Callable[..., Future[Any]]
    workers: Callable[[], int]  # how many tasks it runs at once
    explaining: Callable[[], AbstractContextManager[None]]  # turns its failures into messages

    def map[T, R](
        self, function: Callable[[T], R], items: Iterable[T], description: str | None
    ) -> Iterator[R]:
        task = secrets.token_hex(8), pickle.dumps(function), listener.get().flags
        submit = partial(self.submit, _run, *task)
        with self.explaining():
            for result, notes in in_order(submit, items, 2 * self.workers(), description):
                for message in notes:
                    note(message)
                yield result


class _Thread(threading.local):
    is_worker = False


current_pool: ContextVar[Pool | None] = ContextVar("pool", default=None)
_thread = _Thread()
_limits: list[Any] = []  # one for each open `serial_blas` block
_counting_limits = threading.Lock()


def cores() -> int:
    """How many cores to use: all that this process may, or `SENSEINDUCE_CORES`."""
    if chosen := os.environ.get("SENSEINDUCE_CORES"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise SettingError(f"SENSEINDUCE_CORES is {chosen!r}; set it to 1 or more.")
        return int(chosen)
    return os.process_cpu_count() or 1


def parallel_map[T, R](
    function: Callable[[T], R], items: Iterable[T], description: str | None = None
) -> Iterator[R]:
    """Yield `function(item)` in order, from threads, reading only a few items ahead.

    Threads suffice where the heavy work is in kernels and libraries that release the GIL.
    A map inside another runs in place.
    """
    if _thread.is_worker or (isinstance(items, Sized) and len(items) == 1):
        yield from map(function, items)
        return
    workers = cores()
    pool = ThreadPoolExecutor(workers, initializer=_become_worker)

    def submit(item: T) -> Future[R]:
        return pool.submit(copy_context().run, function, item)  # with the caller's listener

    try:
        yield from in_order(submit, items, workers + 1, description)
    finally:
        pool.shutdown(cancel_futures=True)


def task_map[T, R](
    function: Callable[[T], R], items: Iterable[T], description: str | None = None
) -> Iterator[R]:
    """Like `parallel_map`, but on the cluster inside `scheduler`.

    So the function, the items and the results must pickle, and a task must be safe to run twice.
    Each process unpickles the function once, and it may keep what it opens between tasks.
    """
    pool = None if _thread.is_worker else current_pool.get()
    yield from (pool.map if pool else parallel_map)(function, items, description)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep NumPy's BLAS on one thread: we use the cores ourselves, and its rounding stays put.

    The limit belongs to the whole process, so it is lifted when the last block ends.
    """
    with _counting_limits:
        _limits.append(_thread_pools().limit(limits=1))
    try:
        yield
    finally:
        with _counting_limits:
            last = _limits.pop()
            if not _limits:  # the first knows what there was before
                last.restore_original_limits()


def slices(size: int, width: int) -> list[slice]:
    """Cut `range(size)` into slices of at most `width`."""
    return [slice(start, min(start + width, size)) for start in range(0, size, width)]


@contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Index, count, induce and tag on a dask.distributed cluster, inside the block.

    Its workers must see indexes and inventories under the same paths as we do. The scheduler
    gives the tasks of a worker that dies to the others.

    Args:
        address: The scheduler's, such as `tcp://127.0.0.1:8786`. With None, nothing changes.

    >>> with si.scheduler(None):
    ...     index = si.Index.build(sample)
    """
    if address is None:
        yield
        return
    with _without_dask_logs(), _connect(address) as client:
        pool = Pool(
            submit=partial(client.submit, pure=False),
            workers=partial(_threads, client),
            explaining=partial(_explaining_cluster, address),
        )
        with current_pool.set(pool):
            yield


def process_map[T, R](
    function: Callable[[T], R], items: Collection[T], description: str | None = None
) -> Iterator[R]:
    """`task_map` for work that holds the GIL: with no cluster, it starts a process a core."""
    workers = min(cores(), len(items) // _TASKS_A_PROCESS)
    if current_pool.get() or workers < 2:
        yield from task_map(function, items, description)
        return
    # Unlike multiprocessing's, these workers never import the user's script, and are not forked.
    executor = ProcessPoolExecutor(workers, initializer=_serve, initargs=(os.getpid(),))
    try:
        pool = Pool(executor.submit, lambda: workers, _explaining_processes)
        yield from pool.map(function, items, description)
    finally:
        executor.shutdown(kill_workers=True)


def in_order[T, R](
    submit: Callable[[T], Future[R]], items: Iterable[T], ahead: int, description: str | None
) -> Iterator[R]:
    total = len(items) if isinstance(items, Sized) else None
    bar = progress(description, total) if description else nullcontext(lambda amount: None)
    running: deque[Future[R]] = deque()
    with bar as advance:
        for item in items:
            running.append(submit(item))
            if len(running) > ahead:
                yield running.popleft().result()
                advance(1)
        while running:
            yield running.popleft().result()
            advance(1)


def _become_worker() -> None:
    _thread.is_worker = True


def _run(map_id: str, function: bytes, flags: bool, item: Any) -> tuple[Any, list[str]]:
    """One task in another process, and its notes."""
    _become_worker()
    notes: list[str] = []
    with listening(notes.append, flags=flags):
        return _unpickled(map_id, function)(item), notes


@lru_cache(1)
def _unpickled(map_id: str, function: bytes) -> Any:
    loaded = pickle.loads(function)
    _thread_pools().limit(limits=1)  # for good: see `serial_blas`
    return loaded


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401  (loads the library that is to be limited)

    return ThreadpoolController()


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Its client logs a traceback for a lost scheduler, which we explain in one line."""
    logger, mute = logging.getLogger("distributed.client"), logging.Filter("nothing")
    logger.addFilter(mute)
    try:
        yield
    finally:
        logger.removeFilter(mute)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise SettingError(
            "A scheduler needs dask.distributed. Install it: pip install 'senseinduce[cluster]'."
        ) from None
    try:
        connect: Any = Client
        return connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError(
            f"No scheduler answers at {address!r}. Start one with `dask scheduler`, "
            "and give the address that it prints, such as tcp://127.0.0.1:8786."
        ) from error


def _threads(client: Any) -> int:
    if not client.nthreads():
        note("The scheduler has no workers. Waiting for one: start it with `dask worker ADDRESS`.")
        client.wait_for_workers(1)
    return int(sum(client.nthreads().values()))


@contextmanager
def _explaining_cluster(address: str) -> Iterator[None]:
    try:
        yield
    except KilledWorker as error:
        raise SenseinduceError(
            f"Each worker of {address} that tried one task died. Give the workers more memory."
        ) from error
    except (CancelledError, ClosedClientError, CommClosedError) as error:
        raise SenseinduceError(
            f"The scheduler at {address} has gone. Start it, and run this command again."
        ) from error


@contextmanager
def _explaining_processes() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise SenseinduceError(
            "A worker process died, perhaps for want of memory. "
            "Run this command again, with fewer cores: SENSEINDUCE_CORES=1."
        ) from error


def _serve(parent: int) -> None:
    """Make a local worker leave Ctrl-C to its command, and end if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    sys.modules.setdefault("matplotlib", None)  # type: ignore[arg-type]  # or igraph imports it
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
