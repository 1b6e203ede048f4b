"""The encoder that release 0.1.0 stored for `substitutes`, kept so that its senses still tag."""

from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.contexts import Contexts
from senseinduce.models.encoders.substitutes import SubstituteEncoder, best_of, queries_of
from senseinduce.models.language_model.prompts import OR, Prompt, prompts, respelled
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import dot, unit

_REACH = 20
_TEMPERATURE = 1.3
_SUBSTITUTE_WEIGHT = 0.58
_STATE_WEIGHTS = np.array([0.1, 0.32], np.float32)  # the word's, and the whole line's


@dataclass(frozen=True, kw_only=True)
class FirstSubstituteEncoder(SubstituteEncoder):
    """It read "bass or [MASK]" in a longer line, and took the mean of several layers."""

    schema = Schema("model is_whole pieces columns centre axes packed_clues leanings")

    def _vectors(self, contexts: Contexts) -> Array:
        reader, index = self._reader, contexts.index
        lines = [respelled(x, index.text_language) for x in lines_of(index, contexts.occurrences)]
        aside = f" {OR.get(index.language.code, '/')} {{}}"
        asked = prompts(reader.tokenizer, lines, aside, _REACH, lends=False)
        depth = reader.network.depth
        layers = range(max(round(0.8 * depth) - 1, 1), depth)
        states = unit(np.sum([reader.states(asked, at, _word_and_line) for at in layers], axis=0))
        states = unit(states - self.centre) * np.sqrt(_STATE_WEIGHTS)[:, None]

        readings = reader.read(asked, depth)
        logits = dot(queries_of(reader, readings, self.is_whole[0]), reader.network.embeddings)
        best = best_of(logits)
        columns = np.full(reader.tokenizer.get_vocab_size(), -1)
        columns[self.pieces] = self.columns
        logits = np.take_along_axis(logits, best, 1) / _TEMPERATURE
        substitutes = self._pooled(columns[reader.network.words[best]], logits)
        return unit(np.hstack([substitutes * _SUBSTITUTE_WEIGHT**0.5, *states.swapaxes(0, 1)]))


def _word_and_line(prompt: Prompt, states: Array) -> Array:
    spans = slice(prompt.start, prompt.stop), slice(1, len(prompt.pieces) - 1)
    return np.array([unit(states[span]).mean(axis=0) for span in spans])
