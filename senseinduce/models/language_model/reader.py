"""From usages to a model's hidden states, asking it only what is new."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import compress
from pathlib import Path
from textwrap import shorten
from threading import Lock

import numpy as np
import orjson
import xxhash

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.index import Index
from senseinduce.corpus.language import Language
from senseinduce.models.language_model import hub, yardstick
from senseinduce.models.language_model.readings import ReadingCache
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.runtime.cache import Cache, user_cache
from senseinduce.runtime.errors import ModelError, SenseinduceError, StoreError
from senseinduce.runtime.reporting import option, progress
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
_MOST_FOREIGN = 0.3  # of a text's common words
_loading = Lock()


class LanguageModel:
    """A model with its caches."""

    def __init__(self, name: str, precision: str) -> None:
        self.name, self.precision = hub.lasting_name(name), precision
        folder = hub.model_folder(self.name)
        self.fingerprint = hub.fingerprint(folder)
        self._derived = Cache([user_cache() / "models"], f"{_VERSION} {self.fingerprint}")
        self._derived.get("checked", partial(_checked, self.name, folder), dict)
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
        return LanguageModel.of(model_for(language, name), precision)

    @staticmethod
    def as_stored(name: str, precision: str, fingerprint: str) -> LanguageModel:
        """The model that some senses were induced with."""
        try:
            model = LanguageModel.of(name, precision)
        except ModelError as error:
            raise ModelError(
                f"These senses need their language model to tag. {error} Senses induced with "
                f"{option('method', 'usage-graph')}, or distilled, tag without one."
            ) from error
        if model.fingerprint != fingerprint:
            raise StoreError(
                f"The weights of {name} have changed since these senses were induced. "
                "Restore that model, or induce again."
            )
        return model

    def check_script(self, index: Index) -> None:
        """Refuse a text whose common words the model cannot spell, or only letter by letter."""
        words = index.vocabulary.commonest(min(len(index.vocabulary.word_counts), 500))
        counts = index.vocabulary.word_counts[: len(words)] * [word.isalpha() for word in words]
        specials = self.tokenizer.get_added_tokens_decoder()  # among them, that for the unknown
        is_foreign = [
            not specials.keys().isdisjoint(pieces.ids)
            or (not self.is_multilingual and len(pieces) >= max(len(word) - 1, 4))
            for word, pieces in zip(
                words, self.tokenizer.encode_batch(words, add_special_tokens=False), strict=True
            )
        ]
        if counts @ is_foreign > _MOST_FOREIGN * counts.sum():
            examples = ", ".join(word for word in compress(words, is_foreign) if word.isalpha())
            remedy = f"Name the text's language, as in {option('lang', 'ru')}, or give"
            raise ModelError(
                f"The model {self.name} lacks the script of this text: it cannot read words such "
                f"as {shorten(examples, 40, placeholder='...')}. "
                f"{remedy if index.language.code == 'en' else 'Give'} {hub.setting_name('model')} "
                "a model that has it."
            )

    def lemmas(self, pieces: Array, language: Language) -> list[str]:
        """The lemma that each piece spells, if any."""
        spellings = spell(self.tokenizer, pieces.tolist())
        return [language.lemma_of(word if word.isalpha() else "_") for word in spellings]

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


def model_for(language: Language, name: str) -> str:
    """That name or, for `auto`, that of the language's default."""
    default = ENGLISH_MODEL if language.code == "en" else MULTILINGUAL_MODEL
    return default if name == "auto" else name


def _checked(name: str, folder: Path) -> Arrays:
    """A mark to cache, as the check takes a second."""
    hub.check_weights(name, folder)
    return {"is_sound": np.array([True])}


def _network(name: str, folder: Path, precision: str, cache: Cache) -> Network:
    try:
        if can_run(folder):
            return Bert(folder, precision, cache)
        hub.check_installed()
        return TorchNetwork(folder, precision)
    except SenseinduceError:
        raise
    except Exception as error:  # foreign files fail in as many ways as they have readers
        raise ModelError(
            f"Cannot use the model {name}: {hub.first_line(error)}. {hub.advice()}"
        ) from error


_reader = lru_cache(2)(LanguageModel)
