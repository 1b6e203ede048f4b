"""The fastest arithmetic that leaves a model's answers as they were."""

import platform

import numpy as np
import torch
from torch import Tensor, nn

from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel

_ZERO = 128
_LEAST = 1e-8  # stands for the size of a row of zeros
_LEAST_BITS = int(np.float32(_LEAST).view(np.int32))
_LARGEST_WEIGHT = 63  # AVX2 adds pairs of products in 16 bits, which wider weights would overflow


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def fastest(device: str) -> str:
    """The precision that this device gains most by."""
    if device == "cuda" and torch.cuda.is_bf16_supported(False):
        return "bfloat16"
    return "int8" if device == "cpu" and has_int8() else "float32"


def has_int8() -> bool:
    """Found by trying, because the operator is for x86 and differs between torch's releases."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    layer, inputs = nn.Linear(64, 8), torch.linspace(-1, 1, 128).view(2, 64)
    try:
        with torch.inference_mode():
            return torch.allclose(Int8Linear(layer)(inputs), layer(inputs), atol=0.05)
    except AttributeError, RuntimeError:
        return False


def quantise(module: nn.Module) -> None:
    """Make every linear layer inside `module` multiply bytes."""
    for name, child in module.named_children():
        if type(child) is nn.Linear:
            setattr(module, name, Int8Linear(child))
        else:
            quantise(child)


class Int8Linear(nn.Module):
    """A linear layer with one scale for each output and one for each token.

    Torch's own dynamic quantisation has one scale for the whole batch. A transformer's few huge
    activations then flatten all the others, and a usage's answer depends on its batch.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weights = layer.weight.detach()
        self.scales = weights.abs().amax(dim=1).clamp(min=_LEAST) / _LARGEST_WEIGHT
        rounded = (weights / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weights), dtype=torch.long)
        self.offsets = torch.zeros(len(weights)) if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]).contiguous().numpy()
        rounded, steps = map(torch.from_numpy, _to_bytes(rows))
        weights = self.packed, self.scales, self.zeros, None
        as_floats: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""
        sums = torch.ops.onednn.qlinear_pointwise(rounded, 1.0, _ZERO, *weights, *as_floats)
        return torch.addcmul(self.offsets, sums, steps, out=sums).view(*inputs.shape[:-1], -1)


@kernel
def _to_bytes(rows: Array) -> tuple[Array, Array]:
    """Each row as bytes around `_ZERO`, and [row, 1] the size of its steps."""
    rounded, steps = np.empty(rows.shape, np.uint8), np.empty((len(rows), 1), np.float32)
    bits = rows.view(np.int32)  # magnitudes sort as their bits do, and that maximum vectorises
    for row in range(len(rows)):
        largest = np.int32(_LEAST_BITS)
        for i in range(rows.shape[1]):
            largest = max(largest, np.int32(bits[row, i] & 0x7FFFFFFF))
        steps[row] = np.int32(largest).view(np.float32) / (_ZERO - 1)
        scale = np.float32(1) / steps[row, 0]
        for i in range(rows.shape[1]):
            rounded[row, i] = np.int32(rows[row, i] * scale + np.float32(_ZERO + 0.5))
    return rounded, steps
