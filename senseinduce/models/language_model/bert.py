"""BERT and its kin on CTranslate2, which needs no torch. Weights are converted once and cached."""

import io
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import ctranslate2
import numpy as np
import orjson
from scipy.special import erf
from tokenizers import Tokenizer
lazy from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
lazy from safetensors.numpy import load_file

from senseinduce.models.language_model.network import is_multilingual, whole_words
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.cache import Cache
from senseinduce.runtime.parallel import cores
from senseinduce.runtime.reporting import note
from senseinduce.vectors.algebra import dot

_KINDS = {"bert": 0, "distilbert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}  # position 0
_RENAMED = {  # to BERT's names
    "distilbert.": "",
    "roberta.": "",
    "bert.": "",
    ".gamma": ".weight",
    ".beta": ".bias",
    "transformer.": "encoder.",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
    "vocab_transform": "head.dense",
    "vocab_layer_norm": "head.LayerNorm",
    "cls.predictions.transform": "head",
    "lm_head.layer_norm": "head.LayerNorm",
    "lm_head.dense": "head.dense",
}
_HEAD = [f"head.{part}.{name}" for part in ("dense", "LayerNorm") for name in ("weight", "bias")]
_EMBEDDINGS = "embeddings.word_embeddings.weight"
_BATCH_PIECES = {"cpu": 200, "cuda": 16_384}  # a processor works best in its cache


def can_run(folder: Path) -> bool:
    config = _config(folder)
    return (
        config.get("model_type") in _KINDS
        and config.get("hidden_act", config.get("activation")) == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("tie_word_embeddings", True)
        and config.get("dtype", config.get("torch_dtype")) != "bfloat16"  # which NumPy lacks
        and "quantization_config" not in config
        and (folder / "tokenizer.json").is_file()
    )


class Bert:
    """A `Network`. Each core runs its own batches, which is faster than sharing one."""

    def __init__(self, folder: Path, precision: str, cache: Cache) -> None:
        self._folder, self._cache, self._config = folder, cache, _config(folder)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.precision = "int8" if precision == "auto" else precision
        self.depth: int = self._config.get("num_hidden_layers") or self._config["n_layers"]
        # BERT's last layer adds nothing to its senses or its substitutes. XLM-R's is its best.
        is_deep_bert = self._config["model_type"] == "bert" and self.depth >= 12
        self.layer = self.depth - (is_deep_bert and not is_multilingual(self.tokenizer))
        self._head = cache.get("head", self._convert_head, dict)
        self.words, self.embeddings = self._head["words"], self._head["embeddings"]
        self.width: int = self.embeddings.shape[1]
        self._encoders: dict[int, Any] = {}
        self._loading = Lock()
        self.device = self._find_device()
        self.workers = cores() if self.device == "cpu" else 1
        self.batch_pieces = _BATCH_PIECES[self.device]

    def states(self, prompts: Sequence[list[int]], layer: int) -> Array:
        states = self._encoder(layer).forward_batch(prompts).last_hidden_state
        if self.device != "cpu":
            states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        return np.array(states)

    def queries(self, states: Array) -> Array:
        weights, biases, scales, shifts = (self._head[name] for name in _HEAD)
        values = dot(states, weights) + biases
        values *= 0.5 * (1 + erf(values * 0.5**0.5))
        values -= values.mean(axis=1, keepdims=True)
        return np.asarray(values / values.std(axis=1, keepdims=True) * scales + shifts)

    def _find_device(self) -> str:
        """A GPU is tried, because the libraries that drive it are only looked for on first use."""
        try:
            if ctranslate2.get_cuda_device_count():
                self.device = "cuda"
                self.states([[0, 0]], self.layer)
                return "cuda"
        except (RuntimeError, ValueError) as error:
            note(f"The model runs on the processor, as the GPU cannot be used: {error}")
        self._encoders.clear()
        self.device = "cpu"
        self._encoder(self.layer)
        return "cpu"

    def _encoder(self, layers: int) -> Any:
        """CTranslate2 gives only the last layer's states, so each depth is a model of its own."""

        def load(files: Arrays) -> Any:
            is_supported = self.precision in ctranslate2.get_supported_compute_types(self.device)
            return ctranslate2.Encoder(
                self._folder.name,
                self.device,
                compute_type=self.precision if is_supported else "float32",
                inter_threads=cores() if self.device == "cpu" else 1,
                intra_threads=1,
                files={name: io.BytesIO(data) for name, data in files.items()},
            )

        with self._loading:
            if layers not in self._encoders:
                key = f"{layers} layers, {self.precision}, CTranslate2 {ctranslate2.__version__}"
                files = self._cache.get(key, partial(self._convert_encoder, layers), dict)
                self._encoders[layers] = load(files)
            return self._encoders[layers]

    def _convert_head(self) -> Arrays:
        """Without its last bias, which favours common words whatever the context."""
        weights = _weights(self._folder)
        if not weights.keys() >= set(_HEAD):
            raise ValueError("it lacks the layers that predict words")
        words = np.array(whole_words(self.tokenizer), np.int32)
        head = {name: weights[name] for name in _HEAD}
        return head | {"words": words, "embeddings": weights[_EMBEDDINGS][words]}

    def _convert_encoder(self, layers: int) -> Arrays:
        spec = _spec(_weights(self._folder), self._config, layers)
        spec.validate()
        spec.optimize("int8" if self.precision == "int8" else None)
        with tempfile.TemporaryDirectory() as folder:
            spec.save(folder)
            return {path.name: np.fromfile(path, np.uint8) for path in Path(folder).iterdir()}


def _config(folder: Path) -> dict[str, Any]:
    return dict(orjson.loads((folder / "config.json").read_bytes()))


def _weights(folder: Path) -> Arrays:
    weights = {}
    for path in folder.glob("model*.safetensors"):
        for name, values in load_file(path).items():
            for old, new in _RENAMED.items():
                name = name.replace(old, new)
            weights[name] = values.astype(np.float32, copy=False)
    return weights


def _spec(weights: Arrays, config: dict[str, Any], layers: int) -> Any:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = (weights[f"{name}.LayerNorm.{x}"] for x in ("weight", "bias"))

    heads = config.get("num_attention_heads") or config["n_heads"]
    encoder = TransformerEncoderSpec(
        layers, heads, pre_norm=False, activation=Activation.GELU, layernorm_embedding=True
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights[_EMBEDDINGS]
    positions = weights["embeddings.position_embeddings.weight"][_KINDS[config["model_type"]] :]
    segments = weights.get("embeddings.token_type_embeddings.weight", np.zeros(1, np.float32))
    encoder.position_encodings.encodings = positions + segments[0]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        inputs = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        linear(attention.linear[0], *inputs)
        linear(attention.linear[1], f"{name}.attention.output.dense")
        norm(attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(list(map(str, range(len(weights[_EMBEDDINGS])))))  # we pass numbers
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    return spec
