"""The stored form of an inventory, format 1. Every name that reaches the disk is written out here,
or in the `schema` of a language, a space, an encoder or a scorer.

A word is two compressed arrays. Its outline is all that tagging needs. Its details, far slower to
read, are all the rest.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import orjson
import zstandard

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.models.model import Model, Part
from senseinduce.runtime.arrays import (
    Array,
    Arrays,
    pack_json,
    pack_words,
    prefixed,
    under,
    unpack_words,
)
from senseinduce.runtime.schema import Schema
from senseinduce.runtime.store import Store
from senseinduce.senses.sense import Match, Sense
from senseinduce.senses.word import Usages, Word, WordGraph
lazy from senseinduce.vectors.space import Space

_HALVES = ("outline", "details")
TARGET = Schema("lemma pos words forms")
WORD = Schema("target count forms notes unseen dropped retired")
WORD_DETAILS = Schema("graph structure documents cluster_clues")
SENSE = Schema("id label share clusters wordnet class_name label_shares stability edits")
SENSE_DETAILS = Schema("clues clue_weights related examples")
EXAMPLE = Schema("text start end document offset metadata clues cluster")
MATCH = Schema("key gloss score")
GRAPH = Schema("words weights clusters hubs edges")
USAGES = Schema("shards firsts lasts clusters confidences documents points")
_LABEL = Schema("text start end document cluster")  # stored as a list, in this order
_RECORDS = {Target: TARGET, Example: EXAMPLE, Match: MATCH, WordGraph: GRAPH}
# What an earlier state leaves out where the next has the same, and what stands in for it.
_SHARED: dict[str, dict[str, Any]] = {
    "model": {"model": None},
    "usages": {"usages": None},
    "documents": {"documents": ()},
    "extras": {"labels": (), "learner": ""},
}
_SHORT = 200  # numbers; an array of no more is not worth splitting into planes
_OPEN_BLOCKS = 16  # each holds a file descriptor


class Saved:
    """The words and the space of a saved inventory. Another process gets only its path."""

    def __init__(self, store: Store) -> None:
        self.store, self.content = store, store.content
        self._block = lru_cache(_OPEN_BLOCKS)(self.store.read)
        self._space: Space | None = None
        with self.store.reading():
            catalogue = orjson.loads(self._block(self.content["catalogue"])["json"].data)
            self.language = Language.from_json(catalogue["language"])
            self.targets = [Target(**TARGET.load_row(row)) for row in _frozen(catalogue["targets"])]
        self._positions = {target.name: position for position, target in enumerate(self.targets)}

    def word(self, name: str) -> Arrays:
        with self.store.reading():
            number, position = divmod(self._positions[name], self.content["block_words"])
            return from_block(self._block(self.content["blocks"][number]), position)

    def space(self) -> Space:
        if self._space is None:
            with self.store.reading():
                self._space = Space.load(self.store.read(self.content["space"]))
        return self._space

    def __reduce__(self) -> tuple[Any, ...]:
        return Saved, (self.store,)


def as_block(words: list[Arrays]) -> Arrays:
    """Packed words, named so that they can share a file."""
    return {
        f"{position}/{half}": word[half] for position, word in enumerate(words) for half in _HALVES
    }


def from_block(block: Arrays, position: int) -> Arrays:
    return {half: block[f"{position}/{half}"] for half in _HALVES}


def pack_catalogue(targets: Iterable[Target], language: Language) -> Arrays:
    rows = [list(TARGET.dump(target).values()) for target in targets]
    return {"json": pack_json({"targets": rows, "language": Language.schema.dump(language)})}


def pack_word(word: Word) -> Arrays:
    outline = WORD.dump(word) | {"senses": list(map(SENSE.dump, word.senses))}
    details = WORD_DETAILS.dump(word) | {"senses": list(map(SENSE_DETAILS.dump, word.senses))}
    arrays: Arrays = {}
    if model := word.model:
        outline["kinds"] = model.stored_encoder.kind, model.stored_scorer.kind
        arrays = {"merges": model.merges} | prefixed("encoder", model.stored_encoder.arrays)
        arrays |= prefixed("scorer", model.stored_scorer.arrays)
        arrays |= prefixed("student", model.stored_student)
    bulk = prefixed("extras", _pack_teaching(word) | _pack_history(word))
    bulk |= prefixed("usages", USAGES.dump(word.usages) if word.usages else {})
    return {"outline": _compress(outline, arrays), "details": _compress(details, bulk)}


def unpack_word(packed: Arrays, *, with_details: bool = True) -> Word:
    """Without details it has no graphs, usages or history, and its senses no clues or examples."""
    outline, arrays = _decompress(packed["outline"])
    fields, senses = WORD.load(outline), list(map(SENSE.load, outline["senses"]))
    fields["target"] = Target(**TARGET.load(fields["target"]))
    fields["unseen"] = fields["unseen"] and tuple(map(_unpack_match, fields["unseen"]))
    if kinds := outline.get("kinds"):
        encoder, scorer = under("encoder", arrays), under("scorer", arrays)
        parts = Part(kinds[0], encoder), Part(kinds[1], scorer)
        fields["model"] = Model(*parts, arrays["merges"], under("student", arrays))
    if not with_details:
        bare = dict.fromkeys(SENSE_DETAILS.attributes.values(), ())
        return Word(**fields, senses=tuple(_unpack_sense(sense | bare) for sense in senses))

    details, bulk = _decompress(packed["details"])
    extras, usages = under("extras", bulk), USAGES.load(under("usages", bulk))
    fields |= WORD_DETAILS.load(details) | _unpack_teaching(extras)
    for name in "graph", "structure":
        fields[name] = fields[name] and WordGraph(**GRAPH.load(fields[name]))
    pairs = zip(senses, map(SENSE_DETAILS.load, details["senses"]), strict=True)
    fields["senses"] = tuple(_unpack_sense(sense | more) for sense, more in pairs)
    word = Word(**fields, usages=Usages(**usages) if usages else None)
    return replace(word, history=_unpack_history(word, under("past", extras)))


def _unpack_sense(fields: dict[str, Any]) -> Sense:
    fields["examples"] = tuple(Example(**EXAMPLE.load(line)) for line in fields["examples"])
    fields["wordnet"] = fields["wordnet"] and _unpack_match(fields["wordnet"])
    return Sense(**fields)


def _unpack_match(stored: dict[str, Any]) -> Match:
    return Match(**MATCH.load(stored))


def _pack_teaching(word: Word) -> Arrays:
    arrays = {"learner": pack_words([word.learner])} if word.learner else {}
    if rows := [list(_LABEL.dump(line).values()) for line in word.labels]:
        arrays["labels"] = np.frombuffer(zstandard.compress(orjson.dumps(rows)), np.uint8)
    return arrays


def _unpack_teaching(extras: Arrays) -> dict[str, Any]:
    rows = orjson.loads(zstandard.decompress(extras["labels"].data)) if "labels" in extras else ()
    return {
        "labels": tuple(Example(**_LABEL.load_row(row)) for row in rows),
        "learner": unpack_words(extras["learner"])[0] if "learner" in extras else "",
    }


def _pack_history(word: Word) -> Arrays:
    arrays: Arrays = {}
    for number, (state, later) in enumerate(pairwise([*word.history, word])):
        shared = [
            name
            for name, blanks in _SHARED.items()
            if all(getattr(state, field) is getattr(later, field) for field in blanks)
        ]
        for name in shared:
            state = replace(state, **_SHARED[name])
        arrays |= prefixed(f"past/{number}", pack_word(state) | {"shared": pack_words(shared)})
    return arrays


def _unpack_history(word: Word, past: Arrays) -> tuple[Word, ...]:
    states = [word]
    for number in reversed(range(sum(name.endswith("/shared") for name in past))):
        shared = (f for name in unpack_words(past[f"{number}/shared"]) for f in _SHARED[name])
        later = {field: getattr(states[-1], field) for field in shared}
        states.append(replace(unpack_word(from_block(past, number)), **later))
    return tuple(states[:0:-1])


def _compress(record: dict[str, Any], arrays: Arrays) -> Array:
    """A line of JSON, then each array's first bytes, its second bytes, and so on.

    Each such plane gets a block, and so a code, of its own: high bytes cost next to nothing.
    """
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    pieces = [orjson.dumps([record, layout], _by_schema, orjson.OPT_PASSTHROUGH_DATACLASS) + b"\n"]
    for array in arrays.values():
        planes = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        pieces += [plane.tobytes() for plane in planes.reshape(-1, _planes(array)).T]
    stream = zstandard.ZstdCompressor().compressobj(sum(map(len, pieces)))
    blocks = [stream.compress(p) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for p in pieces]
    return np.frombuffer(b"".join([*blocks, stream.flush()]), np.uint8)


def _by_schema(record: Any) -> dict[str, Any]:
    return _RECORDS[type(record)].dump(record)


def _decompress(packed: Array) -> tuple[dict[str, Any], Arrays]:
    data = zstandard.decompress(packed.data)
    at = data.index(b"\n") + 1
    record, layout = orjson.loads(data[:at])
    arrays, planes = {}, np.frombuffer(data, np.uint8)
    for name, (dtype, shape) in layout.items():
        array = arrays[name] = np.empty(shape, dtype)
        for plane in array.reshape(-1).view(np.uint8).reshape(-1, _planes(array)).T:
            plane[:] = planes[at : at + len(plane)]
            at += len(plane)
    return _frozen(record), arrays


def _planes(array: Array) -> int:
    return array.itemsize if array.size > _SHORT else 1


def _frozen(value: Any) -> Any:
    """JSON with tuples for its lists."""
    if type(value) is list:
        return tuple([_frozen(item) if type(item) in (list, dict) else item for item in value])
    for name, item in value.items():
        if type(item) in (list, dict):
            value[name] = _frozen(item)
    return value
