"""The documents that an index would lose, were it replaced by the one that is being built.

A document is known by its words. So it is not lost by being renamed, converted, corrected or
joined to others, and it is lost when other text takes its name.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from senseinduce.corpus.scanner import hash_tokens, hash_words, lines
from senseinduce.corpus.shard import Shard
from senseinduce.runtime.arrays import Array, offsets, read_arrays, unpack_json, unpack_words
from senseinduce.runtime.errors import LossError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.kernel import kernel
from senseinduce.runtime.parallel import parallel_map
from senseinduce.runtime.reporting import counted, listed, listener, note, option
from senseinduce.runtime.store import INDEX, Store, was_finished
lazy from senseinduce.io.files import File

_LONG_WORK = 20_000_000  # bytes of files
_PHRASE = 5  # words; unrelated texts share few runs of so many
_PHRASES = 16  # looked for, of each document
_SHORT = 40  # words; a few corrections may spoil most phrases of a document that has no more
_MOST_SHORT = 20_000  # to compare letter by letter; more are no corrections
_ALIKE = 0.8


class _Documents(NamedTuple):
    """Some documents of a shard."""

    file: Path
    numbers: Array

    def shard(self) -> Shard:
        return _shard(self.file)

    def bounds(self) -> tuple[Array, Array]:
        bounds = self.shard().document_bounds.astype(np.int64)
        return bounds[self.numbers], bounds[self.numbers + 1]

    def hashes(self, starts: Array, ends: Array) -> Array:
        """Of runs of tokens, by their spellings."""
        shard = self.shard()
        if (shard.entries == ord("\t")).any():
            entries = hash_words(_spellings(shard))
        else:
            entries = hash_tokens(*lines(shard.entries))
        return _hash_runs(shard.tokens, entries, starts, ends)

    def where(self, is_wanted: Array) -> _Documents:
        return self._replace(numbers=self.numbers[is_wanted])


class Guard:
    """Refuses to let a new index take the place of one that holds other documents."""

    def __init__(self, earlier: Store, path: Path) -> None:
        self._earlier, self._path = earlier, path
        self._files = _files_in(earlier.read(earlier.content["ledger"]))

    @classmethod
    def of(cls, path: PathLike) -> Guard | None:
        """None where no index was ever finished."""
        return cls(Store(path, INDEX), Path(path)) if was_finished(path) else None

    def check_files(self, files: Sequence[File], is_slow: bool) -> None:
        """Before long work: each earlier file must have its like, by name or by size."""
        sizes = [file.size for file in files]
        if None in sizes or not (is_slow or sum(filter(None, sizes)) > _LONG_WORK):
            return
        known = {*sizes, *(_stem(file.name) for file in files)}
        gone = [name for name, size, _ in self._files if size and not {size, _stem(name)} & known]
        if gone:
            share = counted(self._earlier.content["documents"], "document")
            if len(gone) < len(self._files):
                share = "documents"
            self._refuse(f"{share} from {counted(len(gone), 'file')} not given here", gone)

    def check(self, content: Mapping[str, Any]) -> None:
        """Before `content` is committed, with its parts in the folder."""
        self._check_documents(content)
        if gone := sorted(self._earlier.content["fields"].keys() - content["fields"].keys()):
            note(
                f"The new index lacks fields that the old one had: {listed(gone)}. If they were "
                f"added, give {option('metadata')} or {option('path_fields')} again."
            )

    def _check_documents(self, content: Mapping[str, Any]) -> None:
        before, folder = self._earlier.content, self._earlier.path
        files = _files_in(read_arrays(folder / content["ledger"], verify=False))
        is_reread = files and files == self._files and all(size for _, size, _ in files)
        if is_reread and content["documents"] >= before["documents"]:
            return  # the same files, though perhaps in another encoding or from another column
        shared = set(before["shards"]) & set(content["shards"])
        for part in set(before["shards"]) - shared:
            self._earlier.read(part)  # which verifies it
        old, new = ([folder / part for part in c["shards"]] for c in (before, content))
        if changed := [file for file in old if file.name not in shared]:
            fresh = [file for file in new if file.name not in shared]
            if ids := _ids(_lost(changed, fresh, [folder / part for part in shared])):
                self._refuse(f"{counted(len(ids), 'document')} that the new text lacks", ids)

    def _refuse(self, what: str, names: Sequence[str]) -> None:
        appending = option("append", True) if listener.get().flags else "`Index.append`"
        loss = f"{self._path} holds {what}, which would be lost: {listed(names, 5)}."
        raise LossError(loss, f"Add to it with {appending}")


def _lost(old: list[Path], new: list[Path], shared: list[Path]) -> list[_Documents]:
    before, after = (list(parallel_map(_whole, files)) for files in (old, new))
    old_keys, new_keys = (_sorted(keys for _, keys in side) for side in (before, after))
    gone = [each.where(_find(new_keys, keys) < 0) for each, keys in before]
    if any(len(each.numbers) for each in gone):  # the index may have held a text twice
        others = _sorted(keys for _, keys in parallel_map(_whole, shared))
        is_gone = [(_find(new_keys, k) < 0) & (_find(others, k) < 0) for _, k in before]
        gone = [each.where(mask) for (each, _), mask in zip(before, is_gone, strict=True)]
    fresh = [each.where(_find(old_keys, keys) < 0) for each, keys in after]
    for remaining in _without_phrases, _without_corrected:
        gone, fresh = ([each for each in side if len(each.numbers)] for side in (gone, fresh))
        if gone and fresh:
            gone = remaining(gone, fresh)
    return gone


def _whole(file: Path) -> tuple[_Documents, Array]:
    """The documents that have words, and a hash of each."""
    documents = _Documents(file, np.flatnonzero(np.diff(_shard(file).document_bounds)))
    return documents, documents.hashes(*documents.bounds())


def _without_phrases(gone: list[_Documents], fresh: list[_Documents]) -> list[_Documents]:
    """Those of which the fresh documents hold half the phrases or less."""
    samples = list(parallel_map(_sample, gone))
    wanted = np.concatenate([phrases for _, phrases in samples])
    keys, numbers, demand = np.unique(wanted, return_inverse=True, return_counts=True)
    supply = np.zeros(len(keys))
    for found in parallel_map(partial(_occurring, keys), fresh):
        np.add.at(supply, found, 1)
    # One new document cannot stand for many old ones that were cast in the same mould.
    held = np.minimum(supply / demand, 1)[numbers]
    shares = np.split(held, offsets([len(phrases) for _, phrases in samples])[1:-1])
    return [
        each.where(2 * np.bincount(_owners(counts), share, len(counts)) <= counts)
        for each, (counts, _), share in zip(gone, samples, shares, strict=True)
    ]


def _sample(documents: _Documents) -> tuple[Array, Array]:
    """How many phrases are taken from each document, and their hashes."""
    starts, ends = documents.bounds()
    counts = np.minimum((ends - starts) // _PHRASE, _PHRASES)
    steps = (ends - starts) // np.maximum(counts, 1)
    firsts = _spaced(starts, counts, steps)
    return counts, documents.hashes(firsts, firsts + _PHRASE)


def _occurring(keys: Array, documents: _Documents) -> Array:
    """The position in `keys` of each phrase of the documents that is there."""
    starts, ends = documents.bounds()
    firsts = _spaced(starts, np.maximum(ends - starts - _PHRASE + 1, 0), np.ones_like(starts))
    found = _find(keys, np.sort(documents.hashes(firsts, firsts + _PHRASE)))
    return np.asarray(found[found >= 0])


def _without_corrected(gone: list[_Documents], fresh: list[_Documents]) -> list[_Documents]:
    """Those that are not short with a fresh namesake that is spelled almost alike."""
    texts = {id: text for _, _, id, text in islice(_short(fresh), _MOST_SHORT)}
    corrected: dict[Path, list[int]] = {each.file: [] for each in gone}
    for file, number, id, text in islice(_short(gone), _MOST_SHORT):
        if id in texts and SequenceMatcher(None, text, texts[id], False).ratio() >= _ALIKE:
            corrected[file].append(number)
            del texts[id]
    return [each.where(~np.isin(each.numbers, corrected[each.file])) for each in gone]


def _short(groups: list[_Documents]) -> Iterator[tuple[Path, int, str, str]]:
    for each in groups:
        shard, (starts, ends) = each.shard(), each.bounds()
        spellings = _spellings(shard)
        for at in np.flatnonzero(ends - starts <= _SHORT):
            text = " ".join(spellings[token] for token in shard.tokens[starts[at] : ends[at]])
            number = int(each.numbers[at])
            yield each.file, number, str(shard.record(number)[0]), text[:1000].lower()


def _ids(groups: list[_Documents]) -> list[str]:
    """One for each document, however many pieces it is in."""
    ids: list[str] = []
    for each in groups:
        shard = each.shard()
        for number in each.numbers.tolist():
            id = str(shard.record(number)[0])
            if not (shard.document_origins[number, 1] and ids[-1:] == [id]):
                ids.append(id)
    return ids


def _files_in(ledger: Mapping[str, Array]) -> list[list[Any]]:
    return sorted(unpack_json(ledger["json"])["files"])


def _stem(name: str) -> str:
    return name.rpartition("/")[2].partition("~")[0].partition(".")[0]


def _shard(file: Path) -> Shard:
    return Shard(**Shard.schema.load(read_arrays(file, verify=False)))


def _spellings(shard: Shard) -> list[str]:
    return [entry.partition("\t")[0] for entry in unpack_words(shard.entries)]


def _sorted(arrays: Iterable[Array]) -> Array:
    return np.sort(np.concatenate([np.zeros(0, np.uint64), *arrays]))


def _find(keys: Array, wanted: Array) -> Array:
    """Each one's position among sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, at, -1)


def _owners(counts: Array) -> Array:
    return np.repeat(np.arange(len(counts)), counts)


def _spaced(starts: Array, counts: Array, steps: Array) -> Array:
    """From each start, so many positions a step apart."""
    owners = _owners(counts)
    ranks = np.arange(len(owners)) - offsets(counts)[owners]
    return np.asarray(starts[owners] + ranks * steps[owners])


@kernel
def _hash_runs(tokens: Array, entries: Array, starts: Array, ends: Array) -> Array:
    hashes = np.empty(len(starts), np.uint64)
    for run in range(len(starts)):
        key = np.uint64(0)
        for token in tokens[starts[run] : ends[run]]:
            key = (key ^ (key >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + entries[token]
        hashes[run] = key
    return hashes
