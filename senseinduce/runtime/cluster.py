"""Where `task_map` runs: on a dask.distributed cluster, or in processes on this machine."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

lazy from distributed import KilledWorker
lazy from distributed.client import ClosedClientError
lazy from distributed.comm.core import CommClosedError
lazy from joblib.externals.loky import ProcessPoolExecutor

from senseinduce.runtime.errors import SenseinduceError, SettingError
from senseinduce.runtime.parallel import Pool, cores, current_pool, task_map
from senseinduce.runtime.reporting import note

_CONNECT_SECONDS = 10
_TASKS_A_PROCESS = 2  # fewer do not repay its start


@contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Index, count, induce and tag on the cluster at `address`. With None, nothing changes.

    Its workers must see indexes and inventories under the same paths as we do. The scheduler
    gives the tasks of a worker that dies to the others.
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
            "--scheduler needs dask.distributed. Install it: pip install 'senseinduce[cluster]'."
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

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
