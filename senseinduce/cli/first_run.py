"""The very first induction: other cores compile the later kernels while this one does the first.

They meet in numba's cache on disk. A row of `KERNELS` that is out of date only wastes its time.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from importlib import import_module
from itertools import zip_longest
from threading import Thread
from typing import Any

import numba
from numba.core import event

from senseinduce.runtime.parallel import cores
from senseinduce.runtime.process import load_numba_alone
from senseinduce.runtime.reporting import progress

_MOST_HELPERS = 3

# In the order of their first calls, with the types of their arguments.
KERNELS = {
    "corpus.masking._suspects": "text",
    "corpus.occurrences._positions_of": "b1[] u4[]",
    "vectors.counting._count": "u2[] u4[] i8[] u4[] i8 i8 i8[] u4[] i4[] i4[] u4[] i4[]",
    "vectors.svd._weigh": "f4[] i4[] i4[] f4[] f4",
    "vectors.algebra._multiply": "f4[] i4[] i4[] f4[][]",
    "vectors.svd._multiply_transposed": "f4[] i4[] i4[] f4[][] i8",
    "corpus.contexts._gather": "u4[] u1[] u4[] i4[] i8[] i8[]",
    "corpus.contexts._hash_rows": "i4[][] u8[] u8",
    "corpus.contexts._renumber": "i4[][] i8",
    "models.encoders.vectors._tally": "i4[][] i8[] i8[] i8",
    "models.encoders.vectors._weights": "i4[] u4[] u1[] f4[] i4[] f4[] f4[]",
    "models.encoders.vectors._terms_of": "i4[][] i4[] f4[]",
    "models.encoders.vectors._sum_rows": "i1[][] i8[] u1[] u4[] f4[]",
    "models.encoders.vectors._role_block": "i1[][] f4[] i4[][] u1[][] i4[]",
    "models.encoders.vectors._side_by_side": "f4[][] f4[] f4[][] f4[] f4",
    "graphs.clustering._top": "f4[][] i8 i8",
    "methods.shared.merging._merged": "f8[][] f8[] f8[] i8[] b1[][] f8[]",
    "vectors.algebra.dot": "f4[][] f4[][]",
    "vectors.algebra.combine": "f4[][] f4[][]",
    "models.prediction._winners": "f4[][] f4[][] i8[] f4[][] f4[]",
    "methods.shared.describe._tally": "i4[][] i8[] i8[] i8[] i8 i8",
    "methods.shared.examples._ease": "i4[][] u1[][] f8[] f8[] b1[] b1[]",
    "methods.shared.examples._evidence": "i4[][] i8[][] i8[] f8[]",
    "methods.shared.examples._unlike": "i4[][] i8[][] f8[] b1[] b1[] i8[] i8[] i8[]",
    "corpus.shard._in_characters": "text u4[] u4[] i8",
    "methods.shared.examples._covering": "i4[][] i8[][] f8[] i8[] b1[] i8[]",
    "models.encoders.vectors._dot_rows": "i1[][] f4[][] i8[] u1[] u4[] f4[]",
    "models.prediction._hardest": "f4[][] i4[][]",
}


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Start the helpers, and show their progress, if one of `KERNELS` has to be compiled."""
    with ExitStack() as stack, event.install_listener("numba:compile", _FirstMiss(stack)):
        yield


def kernel_named(name: str) -> tuple[Any, tuple[Any, ...]]:
    """The kernel, and its arguments' types."""
    module, _, function = f"senseinduce.{name}".rpartition(".")
    return getattr(import_module(module), function), tuple(map(_type, KERNELS[name].split()))


def _type(name: str) -> Any:
    if name == "text":
        return numba.u1[::1].copy(readonly=True)
    scalar, dimensions = getattr(numba, name[:2]), name.count("[]")
    return numba.types.Array(scalar, dimensions, "C") if dimensions else scalar


class _FirstMiss(event.Listener):
    def __init__(self, stack: ExitStack) -> None:
        self._stack: ExitStack | None = stack

    def on_start(self, compiling: Any) -> None:
        function = compiling.data["dispatcher"].py_func
        name = f"{function.__module__}.{function.__name__}".removeprefix("senseinduce.")
        if self._stack and name in KERNELS:
            self._stack.enter_context(_helping())
            self._stack = None

    def on_end(self, compiling: Any) -> None:
        pass


@contextmanager
def _helping() -> Iterator[None]:
    count, names = min(max(cores() - 1, 1), _MOST_HELPERS), [*reversed(KERNELS)]
    helpers = [
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *names[number::count]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # what one fails to compile is compiled here
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        for number in range(count)
    ]

    def show() -> None:
        with progress("Compiling, for the first run only", len(names)) as advance:
            for lines in zip_longest(*(helper.stdout or () for helper in helpers)):
                advance(len(lines) - lines.count(None))

    showing = Thread(target=copy_context().run, args=[show])
    showing.start()
    try:
        yield
    finally:
        for helper in helpers:
            helper.kill()
        showing.join()
        for helper in helpers:
            helper.communicate()


if __name__ == "__main__":
    gc.disable()
    load_numba_alone()
    for kernel, types in map(kernel_named, sys.argv[1:]):
        kernel.compile(types)
        print(flush=True)
