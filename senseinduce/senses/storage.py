"""A word as two compressed arrays, and back.

Its outline is all that tagging needs. Its details, far slower to read, are all the rest.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
import zstandard

from senseinduce.corpus.records import Target
from senseinduce.runtime.arrays import Array, Arrays, prefixed, under
from senseinduce.runtime.errors import StoreError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.store import INVENTORY, Store
from senseinduce.senses.word import Example, Model, Part, Sense, Synset, Usages, Word, WordGraph

if TYPE_CHECKING:
    from senseinduce.graphs.space import Space

_HALVES = ("outline", "details")
_WORD_DETAILS = ("graph", "structure", "documents", "cluster_clues")
_SENSE_DETAILS = ("clues", "clue_weights", "related", "examples")
_SHORT = 200  # numbers; an array of no more is not worth splitting into planes
_OPEN_BLOCKS = 16  # each holds a file descriptor


class Saved:
    """The words and the space of a saved inventory. Another process gets only its path."""

    def __init__(self, path: PathLike, expected: dict[str, Any] | None = None) -> None:
        self.store = Store(path, INVENTORY)
        self.content = self.store.content
        if expected not in (None, self.content):
            raise StoreError(f"{path} was replaced while in use. Run this command again.")
        self._block = lru_cache(_OPEN_BLOCKS)(self.store.read)
        self._space: Space | None = None
        with self.store.reading():
            catalogue = orjson.loads(self._block(self.content["catalogue"])["json"].data)
            self.language: dict[str, Any] = catalogue["language"]
            self.targets = [
                Target(lemma, pos, tuple(words), forms and tuple(forms))
                for lemma, pos, words, forms in catalogue["targets"]
            ]
        self._places = {target.name: place for place, target in enumerate(self.targets)}

    def word(self, name: str) -> Arrays:
        with self.store.reading():
            number, place = divmod(self._places[name], self.content["block_words"])
            return from_block(self._block(self.content["blocks"][number]), place)

    def space(self) -> Space:
        from senseinduce.graphs.space import Space

        if self._space is None:
            with self.store.reading():
                self._space = Space(**self.store.read(self.content["space"]))
        return self._space

    def __reduce__(self) -> tuple[Any, ...]:
        return Saved, (self.store.path, self.content)


def as_block(words: list[Arrays]) -> Arrays:
    """Packed words, named so that they can share a file."""
    return {f"{place}/{half}": word[half] for place, word in enumerate(words) for half in _HALVES}


def from_block(block: Arrays, place: int) -> Arrays:
    return {half: block[f"{place}/{half}"] for half in _HALVES}


def pack_word(word: Word) -> Arrays:
    record = dict(vars(word))
    senses = [dict(vars(sense)) for sense in record.pop("senses")]
    model, usages = record.pop("model"), record.pop("usages")
    details = {name: record.pop(name) for name in _WORD_DETAILS}
    details["senses"] = [{name: sense.pop(name) for name in _SENSE_DETAILS} for sense in senses]
    bulk = prefixed("extras", record.pop("extras"))
    bulk |= prefixed("usages", vars(usages) if usages else {})
    arrays: Arrays = {}
    if model:
        record["kinds"] = model.encoder.kind, model.scorer.kind
        arrays = {"merges": model.merges} | prefixed("encoder", model.encoder.arrays)
        arrays |= prefixed("scorer", model.scorer.arrays)
    outline = _compress(record | {"senses": senses}, arrays)
    return {"outline": outline, "details": _compress(details, bulk)}


def unpack_word(packed: Arrays, *, with_details: bool = True) -> Word:
    """Without details it has no graphs or usages, and its senses no clues or examples."""
    record, arrays = _decompress(packed["outline"])
    if kinds := record.pop("kinds", None):
        encoder = Part(kinds[0], under("encoder", arrays))
        record["model"] = Model(encoder, Part(kinds[1], under("scorer", arrays)), arrays["merges"])
    senses = [dict.fromkeys(_SENSE_DETAILS, ()) | sense for sense in record["senses"]]
    if with_details:
        details, bulk = _decompress(packed["details"])
        senses = [own | more for own, more in zip(senses, details["senses"], strict=True)]
        record["graph"] = WordGraph(**details["graph"])
        record["structure"] = details["structure"] and WordGraph(**details["structure"])
        record["documents"] = details["documents"]
        record["cluster_clues"] = details["cluster_clues"]
        record["usages"] = Usages(**usages) if (usages := under("usages", bulk)) else None
        record["extras"] = under("extras", bulk)
    record["target"] = Target(**record["target"])
    record["senses"] = tuple(map(_unpack_sense, senses))
    record["unseen"] = record["unseen"] and tuple(Synset(**each) for each in record["unseen"])
    return Word(**record)


def _unpack_sense(saved: dict[str, Any]) -> Sense:
    saved["examples"] = tuple(Example(**example) for example in saved["examples"])
    saved["wordnet"] = saved["wordnet"] and Synset(**saved["wordnet"])
    return Sense(**saved)


def _compress(record: dict[str, Any], arrays: Arrays) -> Array:
    """A line of JSON, then each array's first bytes, its second bytes, and so on.

    Each such plane gets a block, and so a code, of its own: high bytes cost next to nothing.
    """
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    pieces = [orjson.dumps([record, layout]) + b"\n"]
    for array in arrays.values():
        planes = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        pieces += [plane.tobytes() for plane in planes.reshape(-1, _planes(array)).T]
    stream = zstandard.ZstdCompressor().compressobj(sum(map(len, pieces)))
    blocks = [stream.compress(p) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for p in pieces]
    return np.frombuffer(b"".join([*blocks, stream.flush()]), np.uint8)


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
