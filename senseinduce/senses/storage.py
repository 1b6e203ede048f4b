"""The stored form of an inventory, format 2. Every name that reaches the disk is written out here,
or in the `schema` of a language, a space, an encoder or a scorer.

A word is two compressed arrays. Its outline is all that tagging needs. Its details, far slower to
read, are all the rest.

The manifest lists the origins, each a provenance and a word space, and the catalogue gives each
word's. Format 1 had one for all the words, with the log of edits inside its provenance.
"""

from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import batched, pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import orjson
import xxhash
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
from senseinduce.runtime.store import Draft, Store
from senseinduce.senses.contents import Contents, Entries, Origin
from senseinduce.senses.sense import Match, Sense
from senseinduce.senses.word import Usages, Word, WordGraph
lazy from senseinduce.vectors.space import Space

_HALVES = ("outline", "details")
TARGET = Schema("lemma pos words forms")
WORD = Schema("target count forms notes unseen dropped retired")
WORD_DETAILS = Schema("graph structure documents cluster_clues")
SENSE = Schema(
    "id label share clusters wordnet class_name label_shares stability edits definition note parent"
)
SENSE_DETAILS = Schema("clues clue_weights related examples chosen")
EXAMPLE = Schema("text start end document offset metadata clues cluster page")
MATCH = Schema("key gloss score")
GRAPH = Schema("words weights clusters hubs edges")
USAGES = Schema("shards firsts lasts clusters confidences documents points")
_LABEL = Schema("text start end document cluster clues")  # stored as a list, in this order
_RECORDS = {Target: TARGET, Example: EXAMPLE, Match: MATCH, WordGraph: GRAPH}
# What an earlier state leaves out where the next has the same, and what stands in for it.
_SHARED: dict[str, dict[str, Any]] = {
    "model": {"model": None},
    "usages": {"usages": None},
    "documents": {"documents": ()},
    "extras": {"labels": (), "learner": ""},
}
_SHORT = 200  # numbers; an array of no more is not worth splitting into planes
_BLOCK_WORDS = 64
_OPEN_BLOCKS = 16  # each holds a file descriptor
# Earlier states never change. Each is packed and unpacked once, so that edits do not grow slower.
_OPEN_STATES = 256
_stored_states: WeakKeyDictionary[Word, tuple[list[str], Arrays]] = WeakKeyDictionary()


class _Saved:
    """Reads a store's words and spaces when they are asked for. Another process gets its path."""

    def __init__(self, store: Store) -> None:
        self._store, self._content = store, store.content
        self._block = lru_cache(_OPEN_BLOCKS)(store.read)
        self._spaces: dict[str, Space] = {}
        self.catalogue = orjson.loads(self._block(store.content["catalogue"])["json"].data)
        self.targets = [Target(**TARGET.load_row(r)) for r in _frozen(self.catalogue["targets"])]
        self._positions = {target.name: position for position, target in enumerate(self.targets)}

    def word(self, name: str) -> Arrays:
        with self._store.reading():
            number, position = divmod(self._positions[name], self._content["block_words"])
            return from_block(self._block(self._content["blocks"][number]), position)

    def space(self, part: str) -> Space:
        if part not in self._spaces:
            with self._store.reading():
                self._spaces[part] = Space.load(self._store.read(part))
        return self._spaces[part]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Saved, (self._store,)


def read_contents(store: Store) -> Contents:
    with store.reading():
        saved, content = _Saved(store), store.content
        if "origins" not in content:  # format 1
            provenance = dict(content["provenance"])
            log = {
                k: provenance.pop(k) for k in ("edited", "edits", "kept_edits") if k in provenance
            }
            content = {"origins": [content | {"provenance": provenance}], "log": log}
        origins = [
            Origin(dict(each["provenance"]), each["space"] and partial(saved.space, each["space"]))
            for each in content["origins"]
        ]
        targets = {target.name: target for target in saved.targets}
        numbers = saved.catalogue.get("origins", [0] * len(targets))
        by_name = {name: origins[number] for name, number in zip(targets, numbers, strict=True)}
        language = Language.from_json(saved.catalogue["language"])
        return Contents(targets, saved.word, language, by_name, dict(content["log"]))


def write_contents(draft: Draft, contents: Contents) -> None:
    names = list(contents.targets)
    blocks = [
        draft.add("words", as_block([packed_entry(contents.entry(name)) for name in batch]))
        for batch in batched(names, _BLOCK_WORDS, strict=False)
    ]
    origins: list[dict[str, Any]] = []
    spaces: dict[int, tuple[Space, str]] = {}  # by identity, so that none is written twice

    @cache
    def number(origin: Origin) -> int:
        part = None
        if origin.has_space:
            if id(space := origin.space()) not in spaces:
                spaces[id(space)] = space, draft.add("space", space.arrays)
            part = spaces[id(space)][1]
        stored = orjson.loads(orjson.dumps({"provenance": origin.provenance, "space": part}))
        if stored not in origins:
            origins.append(stored)
        return origins.index(stored)

    catalogue = {
        "targets": [list(TARGET.dump(target).values()) for target in contents.targets.values()],
        "language": Language.schema.dump(contents.language),
        "origins": [number(contents.origins[name]) for name in names],
    }
    content = {
        "origins": origins,
        "log": contents.log,
        "catalogue": draft.add("catalogue", {"json": pack_json(catalogue)}),
        "block_words": _BLOCK_WORDS,
        "blocks": blocks,
    }
    draft.commit(content)


def read_word(entry: Entries, name: str, *, with_details: bool = True) -> Word:
    word = entry(name)
    return word if isinstance(word, Word) else unpack_word(word, with_details=with_details)


def packed(contents: Contents) -> Contents:
    """With no word left to pack, so that each is packed once."""
    entries = ((name, contents.entry(name)) for name in contents.targets)
    return contents.with_entries({n: pack_word(e) for n, e in entries if isinstance(e, Word)})


def digest(contents: Contents, name: str) -> str | None:
    """Of all that a word holds; None if it is not there."""
    if name not in contents.targets:
        return None
    word = packed_entry(contents.entry(name))
    return "".join(xxhash.xxh3_64_hexdigest(word[half].data) for half in _HALVES)


def packed_entry(entry: Word | Arrays) -> Arrays:
    return pack_word(entry) if isinstance(entry, Word) else entry


def as_block(words: list[Arrays]) -> Arrays:
    """Packed words, named so that they can share a file."""
    return {
        f"{position}/{half}": word[half] for position, word in enumerate(words) for half in _HALVES
    }


def from_block(block: Arrays, position: int) -> Arrays:
    return {half: block[f"{position}/{half}"] for half in _HALVES}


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
    for name in "examples", "chosen":
        fields[name] = tuple(Example(**EXAMPLE.load(line)) for line in fields.get(name, ()))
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
        "labels": tuple(Example(**_LABEL.load_row(_frozen(row))) for row in rows),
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
        was_shared, stored = _stored_states.get(state, (None, {}))
        if was_shared != shared:
            blanks = {field: blank for name in shared for field, blank in _SHARED[name].items()}
            stored = pack_word(replace(state, **blanks))
        arrays |= prefixed(f"past/{number}", stored | {"shared": pack_words(shared)})
    return arrays


def _unpack_history(word: Word, past: Arrays) -> tuple[Word, ...]:
    states = [word]
    for number in reversed(range(sum(name.endswith("/shared") for name in past))):
        shared, stored = unpack_words(past[f"{number}/shared"]), from_block(past, number)
        later = {field: getattr(states[-1], field) for name in shared for field in _SHARED[name]}
        states.append(replace(_past_state(*(half.tobytes() for half in stored.values())), **later))
        _stored_states[states[-1]] = shared, stored
    return tuple(states[:0:-1])


@lru_cache(_OPEN_STATES)
def _past_state(*halves: bytes) -> Word:
    arrays = (np.frombuffer(half, np.uint8) for half in halves)
    return unpack_word(dict(zip(_HALVES, arrays, strict=True)))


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
            is_flat = name == "documents"  # thousands of pairs, with no list inside
            value[name] = tuple(map(tuple, item)) if is_flat else _frozen(item)
    return value
