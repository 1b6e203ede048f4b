"""Settings for a process that is all ours. A library must leave them to its host."""

import atexit
import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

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
def without_matplotlib() -> Iterator[None]:
    """For work that draws nothing: igraph imports pyplot if it can, in most of a second."""
    modules: dict[str, object] = sys.modules  # type: ignore[assignment]
    modules.setdefault("matplotlib", None)
    try:
        yield
    finally:
        if modules["matplotlib"] is None:
            del modules["matplotlib"]


def keep_freed_memory() -> None:
    """For work that needs the same large arrays again and again: fresh pages are slow to get.

    Work whose arrays keep changing in size would hoard memory instead.
    """
    if platform.libc_ver()[0] == "glibc":
        for parameter, size in _GLIBC.values():
            ctypes.CDLL(None).mallopt(parameter, size)
