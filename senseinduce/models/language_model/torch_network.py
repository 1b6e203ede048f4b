"""Any other masked language model, on torch and transformers: the extra `neural`."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from senseinduce.models.language_model.network import whole_words
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import cores

_BATCH_PIECES = {"cpu": 512, "mps": 4096, "cuda": 16_384}  # a processor works best in its cache
_ZERO = 128
_LEAST = 1e-8  # stands for the size of a row of zeros
_LEAST_BITS = int(np.float32(_LEAST).view(np.int32))
_LARGEST_WEIGHT = 63  # AVX2 adds pairs of products in 16 bits, which wider weights would overflow


class TorchNetwork:
    """A `Network`. Threads take turns: torch uses every core itself."""

    workers = 1

    def __init__(self, folder: Path, precision: str) -> None:
        self.device = best_device()
        self.precision = fastest(self.device) if precision == "auto" else precision
        self.batch_pieces = _BATCH_PIECES[self.device]
        self._threads, self._turn = min(cores(), torch.get_num_threads()), Lock()
        tokenizer, self._network = _load(folder)
        self.tokenizer = tokenizer.backend_tokenizer
        self.layer = self.depth = self._network.config.num_hidden_layers
        self.width = self._network.config.hidden_size
        self.words = np.array(whole_words(self.tokenizer), np.int32)
        self.embeddings = self._network.get_output_embeddings().weight.detach().numpy()[self.words]
        if self.precision == "int8":
            quantise(self._network)
        else:
            self._network.to(self.device, getattr(torch, self.precision))

    @torch.inference_mode()
    def states(self, prompts: Sequence[list[int]], layer: int) -> Array:
        rows = [torch.tensor(prompt, device=self.device) for prompt in prompts]
        pieces = pad_sequence(rows, True, self._network.config.pad_token_id or 0)
        is_real = pad_sequence([torch.ones_like(row) for row in rows], True)
        with self._turn:
            torch.set_num_threads(self._threads)  # a workflow may have limited every library to one
            output = self._network.base_model(pieces, is_real, output_hidden_states=True)
        return np.asarray(output.hidden_states[layer].float().cpu())

    @torch.inference_mode()
    def queries(self, states: Array) -> Array:
        """Heads differ, so the model runs on one piece, with these states put in place of its."""
        seen: list[Tensor] = []

        def put_states(module: Any, inputs: Any, output: Any) -> None:
            output.last_hidden_state = torch.tensor(states[None]).to(output.last_hidden_state)

        def take_queries(module: Any, inputs: tuple[Tensor]) -> Tensor:
            seen.append(inputs[0][0])
            return inputs[0][:, :1]

        with (
            self._turn,
            self._network.base_model.register_forward_hook(put_states),
            self._network.get_output_embeddings().register_forward_pre_hook(take_queries),
        ):
            self._network(torch.ones((1, 1), dtype=torch.long, device=self.device))
        return np.asarray(seen[0].float().cpu())


def _load(folder: Path) -> tuple[Any, Any]:
    safely = {"trust_remote_code": False, "local_files_only": True}
    with _quiet():
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        config = transformers.AutoConfig.from_pretrained(folder, **safely)
        kind: Any = transformers.MODEL_FOR_MASKED_LM_MAPPING.get(type(config), None)
        if kind is None or config.is_encoder_decoder or not tokenizer.mask_token:
            raise ValueError("it is not a masked language model")
        if hasattr(config, "quantization_config"):
            raise ValueError("its weights are quantised")
        network, report = kind.from_pretrained(
            folder,
            config=config,
            use_safetensors=True,
            # Named, because a configuration may ask for a kernel from the hub, which is code.
            attn_implementation="sdpa" if kind._supports_sdpa else "eager",
            output_loading_info=True,
            **safely,
        )
        if report["missing_keys"]:
            raise ValueError("it lacks the layers that predict words")
        if not tokenizer.is_fast or len(tokenizer) < 200:
            raise ValueError("it lacks a tokenizer.json")
    return tokenizer, network.float().eval()


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading reports unused layers at length, and draws a bar across ours."""
    logging: Any = transformers.utils.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()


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
