"""Compiled loops, for what arrays cannot express."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic

_jit = partial(numba.njit, cache=True, nogil=True, no_cfunc_wrapper=True)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile once and for all, and release the GIL so that threads use every core.

    Sums may be reordered so that they vectorise; the order is fixed at compile time,
    so a result never depends on the batch or the thread.
    """
    return cast(F, _jit(function, fastmath={"reassoc", "contract"}))


def ordered_kernel[F: Callable[..., Any]](function: F) -> F:
    """A kernel whose sums keep their order: Leiden turns a last bit into other communities."""
    return cast(F, _jit(function, fastmath={"contract"}, error_model="numpy"))


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # read; keep in cache; data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *flags)])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *flags])

    return numba.void(array, numba.intp), generate


prefetch = cast(Callable[[Any, int], None], intrinsic(_prefetch))
"""In a kernel: start to load `array[index]`, which will be needed soon."""
