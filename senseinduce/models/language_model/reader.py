"""From usages to a model's hidden states, asking it only what is new."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from threading import Lock

import numpy as np
import orjson
import xxhash

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.language import Language
from senseinduce.models.language_model import hub, yardstick
from senseinduce.models.language_model.readings import ReadingCache
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.cache import Cache, user_cache
from senseinduce.runtime.errors import SenseinduceError, SettingError, StoreError
from senseinduce.runtime.reporting import progress
lazy from senseinduce.models.language_model.bert import Bert, can_run
lazy from senseinduce.models.language_model.network import Network, is_multilingual, spell
lazy from senseinduce.models.language_model.prompts import Prompt, aside_in, prompts
lazy from senseinduce.models.language_model.torch_network import TorchNetwork

ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"
WORD, MASK, CONTEXT, FIRST_PIECE = range(4)  # the states of a reading
_VERSION = 2  # of what a reading holds
_REACH, _MULTILINGUAL_REACH = 9, 16  # pieces on each side; the second model cuts words smaller
_SAVED_TOGETHER = 200  # readings
_loading = Lock()


class LanguageModel:
    """A model with its caches."""

    def __init__(self, name: str, precision: str) -> None:
        self.name, self.precision = hub.lasting_name(name), precision
        folder = hub.model_folder(self.name)
        self.fingerprint = hub.fingerprint(folder)
        self._derived = Cache([user_cache() / "models"], f"{_VERSION} {self.fingerprint}")
        self.network = _network(name, folder, precision, self._derived)
        self.tokenizer = self.network.tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a "[MASK]" in the user's text is text
        self.is_multilingual = is_multilingual(self.tokenizer)
        self.reach = _MULTILINGUAL_REACH if self.is_multilingual else _REACH
        self.cache = ReadingCache()
        self._workers = ThreadPoolExecutor(self.network.workers)

    @staticmethod
    def of(name: str, precision: str) -> LanguageModel:
        """The model, loaded once."""
        with _loading:
            return _reader(hub.lasting_name(name), precision)

    @staticmethod
    def for_language(language: Language, name: str, precision: str) -> LanguageModel:
        """The model of that name or, for `auto`, the language's default."""
        default = ENGLISH_MODEL if language.code == "en" else MULTILINGUAL_MODEL
        return LanguageModel.of(default if name == "auto" else name, precision)

    @staticmethod
    def as_stored(name: str, precision: str, fingerprint: str) -> LanguageModel:
        """The model that some senses were induced with."""
        model = LanguageModel.of(name, precision)
        if model.fingerprint != fingerprint:
            raise StoreError(
                f"The weights of {name} have changed since these senses were induced. "
                "Restore that model, or induce again."
            )
        return model

    def lemmas(self, pieces: Array, language: Language) -> list[str]:
        """The lemma that each piece spells, if any."""
        spellings = spell(self.tokenizer, pieces.tolist())
        forms = language.normalise(word if word.isalpha() else "_" for word in spellings)
        return language.lemmatise(forms)

    def prompts(self, usages: Sequence[Example], language: Language, reach: int) -> list[Prompt]:
        return prompts(self.tokenizer, usages, aside_in(language), reach)

    def read(self, asked: Sequence[Prompt], layer: int | None = None) -> Array:
        """[usage, state, width] the states of `WORD`, `MASK`, `CONTEXT` and `FIRST_PIECE`."""
        return self.states(asked, layer or self.network.layer, _reading)

    def yardstick(self) -> Arrays:
        """Readings of ordinary `words`, of the names of `people`, and of `other_names`."""
        usages = yardstick.WORDS, yardstick.PEOPLE, yardstick.OTHER_NAMES
        asked = [self.prompts(some, Language(), self.reach) for some in usages]
        return self._derived.get(
            f"yardstick {self.network.precision} {asked}",
            lambda: dict(
                zip(["words", "people", "other_names"], map(self.read, asked), strict=True)
            ),
            dict,
        )

    def states(
        self, asked: Sequence[Prompt], layer: int, pool: Callable[[Prompt, Array], Array]
    ) -> Array:
        """[usage, state, width] what `pool` keeps of each prompt's states after a layer."""
        how = _VERSION, self.fingerprint, self.network.precision, layer, pool.__name__
        keys = [xxhash.xxh3_128_digest(orjson.dumps([how, *prompt])) for prompt in asked]
        known = self.cache.get(keys)
        new = {key: prompt for key, prompt in zip(keys, asked, strict=True) if key not in known}

        def run(batch: list[bytes]) -> dict[bytes, bytes]:
            states = self.network.states([new[key].pieces for key in batch], layer)
            pairs = zip(batch, states, strict=True)
            return {key: pool(new[key], own).astype("<f2").tobytes() for key, own in pairs}

        if new:
            unsaved: dict[bytes, bytes] = {}
            with progress("Reading", len(new)) as advance:
                for readings in self._workers.map(run, self._batches(new), buffersize=64):
                    known |= readings
                    unsaved |= readings
                    advance(len(readings))
                    if len(unsaved) >= _SAVED_TOGETHER:
                        self.cache.put(unsaved)
                        unsaved = {}
            self.cache.put(unsaved)
        flat = np.frombuffer(b"".join(known[key] for key in keys), "<f2").astype(np.float32)
        return flat.reshape(len(asked), -1, self.network.width)

    def _batches(self, asked: dict[bytes, Prompt]) -> Iterator[list[bytes]]:
        """Prompts of like length, so that little is padding."""
        batch: list[bytes] = []
        for key in sorted(asked, key=lambda key: len(asked[key].pieces)):
            if batch and (len(batch) + 1) * len(asked[key].pieces) > self.network.batch_pieces:
                yield batch
                batch = []
            batch.append(key)
        yield batch


def _reading(prompt: Prompt, states: Array) -> Array:
    """The context is the mean of the other pieces, the nearer the heavier."""
    pieces, start, stop, mask, resume = prompt
    word = states[start:stop].mean(axis=0)
    around = np.r_[1:start, resume : len(pieces) - 1]
    weights = 1 / (1 + np.where(around < start, start - around, around - resume + 1))
    context = np.average(states[around], axis=0, weights=weights) if len(around) else word
    return np.array([word, states[mask], context, states[start]])


def _network(name: str, folder: Path, precision: str, cache: Cache) -> Network:
    try:
        if can_run(folder):
            return Bert(folder, precision, cache)
        hub.check_installed()
        return TorchNetwork(folder, precision)
    except SenseinduceError:
        raise
    except Exception as error:  # foreign files fail in as many ways as they have readers
        raise SettingError(
            f"Cannot use the model {name}: {hub.first_line(error)}. {hub.advice()}"
        ) from error


_reader = lru_cache(2)(LanguageModel)
