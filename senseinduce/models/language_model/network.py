"""A masked language model that reads a word in its context, in one pass."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from senseinduce.corpus.concordance import Example
from senseinduce.models.language_model.hub import advice, first_line
from senseinduce.models.language_model.readings import CANDIDATES, reading_type
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import cores

_REACH = 20  # word pieces on each side, and at most in the word itself
_BATCH_PIECES = {"cpu": 512, "mps": 4096, "cuda": 16_384}  # a processor works best in its cache
_ZERO = 128
_LEAST = 1e-8  # stands for the size of a row of zeros
_LEAST_BITS = int(np.float32(_LEAST).view(np.int32))
_LARGEST_WEIGHT = 63  # AVX2 adds pairs of products in 16 bits, which wider weights would overflow


@dataclass(frozen=True)
class Prompt:
    """A usage as word pieces, with the pattern after the word."""

    pieces: list[int]
    word: slice
    mask: int


class MaskedModel:
    """Not for two threads at once."""

    def __init__(self, name: str, folder: Path, precision: str) -> None:
        self.device = best_device()
        self.precision = fastest(self.device) if precision == "auto" else precision
        self._threads = min(cores(), torch.get_num_threads())
        self.tokenizer, self._network = _load(name, folder)
        self.reading_type = reading_type(self._network.config.hidden_size)
        # The bias favours common words whatever the context.
        self._network.get_output_embeddings().bias = None
        if self.precision == "int8":
            quantise(self._network)
        else:
            self._network.to(self.device, getattr(torch, self.precision))

    def spell(self, pieces: Sequence[int]) -> list[str]:
        """Each piece's spelling where it can begin a word, and otherwise nothing."""
        decode = self.tokenizer.backend_tokenizer.decode_batch
        lead = self.tokenizer("a", add_special_tokens=False).input_ids
        skip = len(decode([lead])[0])
        spelled = [text[skip:] for text in decode([[*lead, piece] for piece in pieces])]
        return [text.strip() if text.startswith(" ") else "" for text in spelled]

    def prompts(self, usages: Sequence[Example], pattern: str) -> list[Prompt]:
        tokenizer, mask = self.tokenizer, self.tokenizer.mask_token_id
        frame = tokenizer(tokenizer.mask_token).input_ids
        opening, closing = frame[: frame.index(mask)], frame[frame.index(mask) + 1 :]
        aside = tokenizer(pattern.format(tokenizer.mask_token), add_special_tokens=False).input_ids
        encoded = tokenizer(
            [usage.text for usage in usages],
            add_special_tokens=False,
            split_special_tokens=True,  # a "[MASK]" in the user's text is text
            return_offsets_mapping=True,
            verbose=False,
        )
        prompts = []
        for usage, pieces, spans in zip(
            usages, encoded.input_ids, encoded.offset_mapping, strict=True
        ):
            first = sum(end <= usage.start for _, end in spans)
            stop = sum(start < usage.end for start, _ in spans)
            left = opening + pieces[:first][-_REACH:]
            word = pieces[first:stop][:_REACH] or [mask]
            right = pieces[stop:][:_REACH] + closing
            place = slice(len(left), len(left) + len(word))
            prompts.append(
                Prompt(left + word + aside + right, place, place.stop + aside.index(mask))
            )
        return prompts

    def batches(self, prompts: Sequence[Prompt]) -> Iterator[list[int]]:
        """Rows of like length, so that little is padding."""
        batch: list[int] = []
        for row in sorted(range(len(prompts)), key=lambda row: len(prompts[row].pieces)):
            if batch and (len(batch) + 1) * len(prompts[row].pieces) > _BATCH_PIECES[self.device]:
                yield batch
                batch = []
            batch.append(row)
        if batch:
            yield batch

    @torch.inference_mode()
    def read(self, prompts: Sequence[Prompt]) -> Array:
        """A reading of each prompt in one batch."""
        torch.set_num_threads(self._threads)  # a workflow may have limited every library to one
        rows = [torch.tensor(prompt.pieces) for prompt in prompts]
        pieces = pad_sequence(rows, True, self.tokenizer.pad_token_id or 0)
        is_real = pad_sequence([torch.ones_like(row) for row in rows], True)
        places = torch.tensor([[prompt.word.start, prompt.mask] for prompt in prompts])

        def keep_places(module: Any, inputs: Any, output: Any) -> None:
            """The vocabulary head is dear, and needs to see only two places."""
            each = torch.arange(len(places))[:, None]
            output.last_hidden_state = output.last_hidden_state[each, places]

        with self._network.base_model.register_forward_hook(keep_places):
            output = self._network(
                input_ids=pieces.to(self.device),
                attention_mask=is_real.to(self.device),
                output_hidden_states=True,
            )
        # Senses lie furthest apart just below the top, which has turned to predicting pieces.
        depth = len(output.hidden_states) - 1
        layers = torch.stack(output.hidden_states[max(round(0.8 * depth) - 1, 0) : depth]).float()
        states = normalize(layers, dim=-1).mean(0)
        parts = [
            torch.stack([own[p.word].mean(0), own[1 : len(p.pieces) - 1].mean(0)])
            for own, p in zip(states, prompts, strict=True)
        ]
        # What could stand beside the word; and what could do so and also resembles it.
        logits = output.logits.float()
        best = torch.stack([logits[:, 1], logits.mean(1)], 1).topk(CANDIDATES)

        readings = np.empty(len(prompts), self.reading_type)
        readings["states"] = normalize(torch.stack(parts), dim=-1).cpu().numpy()
        readings["pieces"] = best.indices.cpu().numpy()
        readings["logits"] = (best.values - best.values[..., :1]).cpu().numpy()
        return readings


def _load(name: str, folder: Path) -> tuple[Any, Any]:
    safely = {"trust_remote_code": False, "local_files_only": True}
    try:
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
            if not tokenizer.is_fast or len(tokenizer) < 2 * CANDIDATES:
                raise ValueError("it lacks a tokenizer.json")
    except Exception as error:  # foreign files fail in as many ways as they have readers
        raise SettingError(
            f"Cannot use the model {name}: {first_line(error)}. {advice()}"
        ) from error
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
