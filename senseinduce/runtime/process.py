"""Settings for a process that is all ours. A library must leave them to its host."""

import atexit
import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

_GLIBC = {
    "trim threshold": (-1, 1 << 28),
    "top pad": (-2, 1 << 26),
    "mmap threshold": (-3, 1 << 25),
}


@cache
def collect_rarely() -> None:
    """Imports and a shard's short documents are objects by the hundred thousand, and no garbage."""
    gc.set_threshold(500_000)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    # torch loads Triton, whose bindings report as a leak whatever is not collected.
    if "triton" not in sys.modules:
        gc.freeze()


@contextmanager
def without(module: str) -> Iterator[None]:
    """Hide a slow module from libraries that import it only to see if they can."""
    modules: dict[str, object] = sys.modules  # type: ignore[assignment]
    modules.setdefault(module, None)
    try:
        yield
    finally:
        if modules[module] is None:
            del modules[module]


def load_numba_alone() -> None:
    """For work that needs no SciPy: numba would import it for a BLAS, which no kernel uses."""
    with without("scipy.linalg.cython_blas"):
        import_module("numba.np.arraymath")


def keep_freed_memory() -> None:
    """For work that needs the same large arrays again and again: fresh pages are slow to get.

    Work whose arrays keep changing in size would hoard memory instead.
    """
    if platform.libc_ver()[0] == "glibc":
        for parameter, size in _GLIBC.values():
            ctypes.CDLL(None).mallopt(parameter, size)
