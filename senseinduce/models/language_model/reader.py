"""From a word's contexts to hidden states and substitutes, asking the model only what is new."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from threading import Lock

import numpy as np
import orjson
import xxhash

from senseinduce.corpus.concordance import Example, lines_of
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.language import Language
from senseinduce.models.language_model import hub
from senseinduce.models.language_model.readings import ReadingCache
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.reporting import progress
lazy from senseinduce.models.language_model.network import MaskedModel

_VERSION = 1  # of what a reading holds
_OR = {"de": "oder", "en": "or", "es": "o", "fr": "ou", "it": "o", "nl": "of", "pl": "lub"}
_OR |= {"pt": "ou", "ru": "или", "uk": "або"}  # elsewhere a slash, which in English does as well
_WORD = re.compile(r"\w+")
_loading = Lock()
ENGLISH_MODEL = "google-bert/bert-base-uncased"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"


class LanguageModel:
    """A model with its cache. Threads take turns: the model uses every core itself."""

    def __init__(self, name: str, precision: str) -> None:
        hub.check_installed()
        self.name, self.precision = hub.lasting_name(name), precision
        folder = hub.model_folder(self.name)
        self.model = MaskedModel(name, folder, precision)
        self.fingerprint = hub.fingerprint(folder)
        self.cache = ReadingCache()
        self._turn = Lock()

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

    def lemmas(self, pieces: Array, language: Language) -> list[str]:
        """The lemma that each piece spells, if any."""
        with self._turn:
            spellings = self.model.spell(pieces.tolist())
        forms = language.normalise(word if word.isalpha() else "_" for word in spellings)
        return language.lemmatise(forms)

    def read(self, contexts: Contexts) -> Array:
        """[usage] a record of `readings.reading_type`."""
        return self.read_lines(lines(contexts), contexts.index.language)

    def read_lines(self, usages: Sequence[Example], language: Language) -> Array:
        pattern = f" {_OR.get(language.code, '/')} {{}}"
        asked = _VERSION, self.fingerprint, self.model.precision, pattern
        keys = [
            xxhash.xxh3_128_digest(orjson.dumps([asked, usage.text, usage.start, usage.end]))
            for usage in usages
        ]
        known = self.cache.get(keys)
        if new := {key: u for key, u in zip(keys, usages, strict=True) if key not in known}:
            new_keys = list(new)
            with self._turn, progress("Reading", len(new)) as advance:
                prompts = self.model.prompts(list(new.values()), pattern)
                for rows in self.model.batches(prompts):
                    readings = self.model.read([prompts[row] for row in rows])
                    batch = {new_keys[r]: x.tobytes() for r, x in zip(rows, readings, strict=True)}
                    self.cache.put(batch)
                    known |= batch
                    advance(len(rows))
        return np.frombuffer(b"".join(known[key] for key in keys), self.model.reading_type)


def lines(contexts: Contexts) -> list[Example]:
    """Each usage's original text: its sentence, or more where that is short."""
    language = contexts.index.text_language
    return [_respelled(line, language) for line in lines_of(contexts.index, contexts.occurrences)]


def _respelled(line: Example, language: Language) -> Example:
    """Where the user has given the word its lemma, the model sees that in place of its forms.

    So an old spelling is read as the modern word, and a pseudo-word keeps its secret.
    """
    [form] = language.normalise([" ".join(line.text[line.start : line.end].split())])
    if not (lemma := language.lemmas.get(form)):
        return line

    def respell(word: re.Match[str]) -> str:
        is_its_form = language.lemmas.get(language.normalise_text(word[0])) == lemma
        return lemma if is_its_form else word[0]

    left, right = (_WORD.sub(respell, x) for x in (line.text[: line.start], line.text[line.end :]))
    return replace(line, text=left + lemma + right, start=len(left), end=len(left) + len(lemma))


_reader = lru_cache(2)(LanguageModel)
