"""A context as a masked language model reads it: its substitutes, and the model's hidden states."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.contexts import Contexts
from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.models.encoders.base import DenseEncoder, Encoded, Paraphrases
from senseinduce.models.encoders.collocations import WordEncoder
from senseinduce.models.language_model.prompts import sentences
from senseinduce.models.language_model.reader import (
    CONTEXT,
    FIRST_PIECE,
    MASK,
    WORD,
    LanguageModel,
)
from senseinduce.runtime.arrays import Array, pack_json, pack_words, unpack_json, unpack_words
from senseinduce.runtime.parallel import slices
from senseinduce.runtime.schema import Schema
from senseinduce.vectors.algebra import dot, unit
from senseinduce.vectors.space import LazySpace

CANDIDATES = 100  # substitutes of a usage
_TEMPERATURE = 1.5
# Of the word's state, the mask's, the context's and the substitutes. A multilingual model has
# few words of any one language, so its substitutes only name its senses.
_WEIGHTS, _MULTILINGUAL_WEIGHTS = (1, 0, 0.5, 2), (1, 0.5, 0.6, 0)
_INFLECTION = 0.5  # how much of a form's offset goes; the rest may be meaning, as in "arms"
_FORMS = 16
_NAME_MARGIN = 0.08  # in cosine
_CLUES = 1000
_PRIOR = 5  # a context word met this often is half believed
_ROWS_AT_ONCE = 128  # of logits over the whole vocabulary
_nothing = partial(np.zeros, (0, 0))


@dataclass(frozen=True, kw_only=True)
class SubstituteEncoder(DenseEncoder):
    """A usage's substitutes and states; once projected, along the few axes that its clusters span.

    The model does not say which words swayed it. The words that explain a tag are those of its
    context that, in the sample, went with usages like it.
    """

    schema = Schema(
        "model reach is_whole pieces columns centre scales weights packed_forms offsets axes "
        "packed_clues leanings"
    )
    needs_model = True

    model: Array  # its name, precision and fingerprint
    is_whole: Array  # one flag: whether the model has the word as one piece
    pieces: Array  # the model's pieces that have been substitutes, in order
    columns: Array  # [piece] its lemma's column
    centre: Array  # [state, width] of an ordinary word
    packed_clues: Array
    scales: Array = field(default_factory=_nothing)  # [state, width] how ordinary words vary
    reach: Array = field(default_factory=_nothing)  # one number: pieces read on each side
    weights: Array = field(default_factory=_nothing)  # [block]
    packed_forms: Array = field(default_factory=_nothing)
    offsets: Array = field(default_factory=_nothing)  # [form, feature] what inflection adds
    axes: Array = field(default_factory=_nothing)  # [axis, feature]; none until it is projected
    leanings: Array = field(default_factory=_nothing)  # [clue, axis] where its usages lie

    @classmethod
    def fit(
        cls,
        contexts: Contexts,
        target: Target,
        space: LazySpace,
        model: str = "auto",
        precision: str = "auto",
        reach: int = 0,
        weights: tuple[float, ...] = (),
        **others: Any,
    ) -> Self:
        reader = LanguageModel.for_language(contexts.index.language, model, precision)
        lines, reach = sentences(contexts), reach or reader.reach
        asked = reader.prompts(lines, contexts.index.language, reach)
        readings, ordinary = reader.read(asked), reader.yardstick()["words"][:, :FIRST_PIECE]

        is_one_piece = np.mean([prompt.stop - prompt.start == 1 for prompt in asked]) > 0.5
        is_whole = bool(is_one_piece) and not reader.is_multilingual
        needs_substitutes = not weights or weights[-1]  # which are slow to find
        queries = queries_of(reader, readings if needs_substitutes else readings[:1], is_whole)
        best = [
            best_of(queries[rows] @ reader.network.embeddings.T)
            for rows in slices(len(queries), _ROWS_AT_ONCE)
        ]
        pieces = reader.network.words[np.unique(np.concatenate(best))]
        lemmas = np.array(reader.lemmas(pieces, contexts.index.text_language), object)
        forms = Counter(map(_form, lines))
        own = {target.lemma, *target.words, *forms}
        is_other = np.array([lemma not in own for lemma in lemmas])
        columns = np.full(len(pieces), -1, np.int32)
        columns[is_other] = np.unique(lemmas[is_other], return_inverse=True)[1]
        encoder = cls(
            model=pack_json([reader.name, reader.precision, reader.fingerprint]),
            reach=np.array([reach]),
            is_whole=np.array([is_whole]),
            pieces=pieces,
            columns=columns,
            centre=ordinary.mean(axis=0).astype(np.float16),
            scales=ordinary.std(axis=0).astype(np.float16),
            weights=np.array(
                weights or (_MULTILINGUAL_WEIGHTS if reader.is_multilingual else _WEIGHTS)
            ),
            packed_forms=pack_words([form for form, _ in forms.most_common(_FORMS)]),
            packed_clues=pack_words(_commonest_words(contexts, target)),
        )
        members = encoder._members(lines)
        means = _INFLECTION * members.T / (members.sum(axis=0)[:, None] + 1)  # [form, usage]
        blocks = encoder._blocks(readings).items()
        offsets = [means @ (block - block.mean(axis=0)) * (at != CONTEXT) for at, block in blocks]
        return replace(encoder, offsets=np.hstack(offsets).astype(np.float16))

    def encode(self, contexts: Contexts, space: LazySpace) -> Encoded:
        vectors = self._vectors(contexts)
        if self.axes.size:
            vectors = dot(vectors, self.axes.astype(np.float32))

        def explain(directions: Array) -> Array:
            pushes = np.pad(directions @ self.leanings.T.astype(np.float32), [(0, 0), (0, 1)])
            return np.take_along_axis(pushes, WordEncoder(self.packed_clues).indices(contexts), 1)

        return Encoded(vectors, np.any(contexts.tokens >= 0, axis=1), explain)

    def paraphrases(self, contexts: Contexts) -> Paraphrases:
        lines, readings = self._read(contexts)
        lemmas = self._reader.lemmas(self.pieces[self.columns >= 0], contexts.index.text_language)
        return Paraphrases(
            weights=self._substitutes(readings),
            lemmas=sorted(set(lemmas)),
            is_name=self._is_name(lines, readings, contexts.index.language),
            is_multilingual=self._reader.is_multilingual,
        )

    def projected(self, directions: Array, contexts: Contexts) -> tuple[Self, Array]:
        axes = np.linalg.qr(directions.T)[0].T
        points = self._vectors(contexts) @ axes.T
        holds = np.zeros((len(contexts), np.count_nonzero(self.packed_clues == 10) + 1), np.float32)
        holds[
            np.arange(len(contexts))[:, None], WordEncoder(self.packed_clues).indices(contexts)
        ] = 1
        holds = holds[:, :-1]  # [usage, clue]
        leanings = holds.T @ (points - points.mean(axis=0)) / (holds.sum(axis=0)[:, None] + _PRIOR)
        encoder = replace(self, axes=axes.astype(np.float16), leanings=leanings.astype(np.float16))
        return encoder, directions @ axes.T

    @property
    def _reader(self) -> LanguageModel:
        return LanguageModel.as_stored(*unpack_json(self.model))

    def _read(self, contexts: Contexts) -> tuple[list[Example], Array]:
        lines, reader = sentences(contexts), self._reader
        return lines, reader.read(
            reader.prompts(lines, contexts.index.language, int(self.reach[0]))
        )

    def _vectors(self, contexts: Contexts) -> Array:
        """[usage, feature] of unit length."""
        lines, readings = self._read(contexts)
        offsets, parts = self._members(lines) @ self.offsets.astype(np.float32), []
        for at, block in self._blocks(readings).items():
            own, offsets = np.hsplit(offsets, [block.shape[1]])
            parts.append(unit(block - own) * float(self.weights[at]) ** 0.5)
        return unit(np.hstack(parts))

    def _blocks(self, readings: Array) -> dict[int, Array]:
        """The features that have weight, by their place in `weights`."""
        states = self._standardised(readings)
        return {
            at: states[:, at] if at < states.shape[1] else self._substitutes(readings)
            for at in np.flatnonzero(self.weights).tolist()
        }

    def _standardised(self, readings: Array) -> Array:
        return np.asarray((readings[:, :FIRST_PIECE] - self.centre) / self.scales)

    def _members(self, lines: list[Example]) -> Array:
        """[usage, form] whether the word has that form there."""
        forms = np.array([_form(line) for line in lines])
        return np.asarray(forms[:, None] == unpack_words(self.packed_forms), np.float32)

    def _substitutes(self, readings: Array) -> Array:
        reader = self._reader
        embeddings = reader.network.embeddings[np.searchsorted(reader.network.words, self.pieces)]
        logits = dot(queries_of(reader, readings, self.is_whole[0]), embeddings)
        best = best_of(logits)
        return self._pooled(self.columns[best], np.take_along_axis(logits, best, 1) / _TEMPERATURE)

    def _pooled(self, columns: Array, logits: Array) -> Array:
        """[usage, column] the root of each lemma's probability, so that the rarer ones count.

        Given [usage, candidate] each one's column, or -1 for none.
        """
        odds = np.zeros((len(columns), self.columns.max(initial=-1) + 2), np.float32)
        cells = np.arange(len(columns))[:, None], columns
        np.add.at(odds, cells, np.exp(logits - logits.max(axis=1, keepdims=True)))
        return unit(np.sqrt(odds[:, :-1]))

    def _is_name(self, lines: list[Example], readings: Array, language: Language) -> Array:
        """Capitalised, and read more like a person than like another name or an ordinary word."""

        def points(readings: Array) -> Array:
            return unit(self._standardised(readings)[:, [WORD, MASK]].reshape(len(readings), -1))

        kinds = self._reader.yardstick()
        people, *others = (points(kinds[k]).mean(0) for k in ("people", "other_names", "words"))
        leads = points(readings) @ (people - np.array(others)).T
        is_capitalised = [line.text[line.start : line.end].istitle() for line in lines]
        margin = _NAME_MARGIN * (2 if language.capitalises_nouns else 1)  # as a capital says less
        return np.asarray((leads.min(axis=1) > margin) & is_capitalised)


def queries_of(reader: LanguageModel, readings: Array, is_whole: bool) -> Array:
    """For what could stand beside the word, and also resembles it.

    What resembles a word's first piece says nothing of the word, so a word that the model cannot
    spell in one piece has only the mask's substitutes.
    """
    places = [MASK, FIRST_PIECE] if is_whole else [MASK]
    queries = [reader.network.queries(np.ascontiguousarray(readings[:, at])) for at in places]
    return np.asarray(np.mean(queries, axis=0))


def best_of(logits: Array) -> Array:
    count = min(CANDIDATES, logits.shape[1])
    return np.argpartition(logits, -count, axis=1)[:, -count:]


def _form(line: Example) -> str:
    return " ".join(line.text[line.start : line.end].lower().split())


def _commonest_words(contexts: Contexts, target: Target) -> list[str]:
    """The words that most contexts hold, less stop words and the target."""
    holds = np.zeros((len(contexts), len(contexts.words) + 1), bool)
    holds[np.arange(len(contexts))[:, None], contexts.tokens] = True
    counts = holds[:, :-1].sum(axis=0) * ~contexts.index.vocabulary.is_stop[contexts.ids]
    counts *= np.array([word not in target.words for word in contexts.words], bool)
    commonest = np.argsort(-counts, kind="stable")[: min(_CLUES, np.count_nonzero(counts))]
    return [contexts.words[word] for word in commonest]
