"""Writing an index: new shards, after any that it has, and the vocabulary of them all."""

from collections import Counter, defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, count
from operator import attrgetter, countOf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from senseinduce.corpus.language import Language
from senseinduce.corpus.losses import Guard
from senseinduce.corpus.repeats import Repeat, Repeats
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.stopwords import check_language
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, pack_json, unpack_json
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.parallel import task_map
from senseinduce.runtime.reporting import note, option
from senseinduce.runtime.store import Draft, Store
lazy from senseinduce.corpus.added.additions import Additions
lazy from senseinduce.io.files import File, accessing

_BLOCK = 1 << 18  # bytes


class Builder:
    """Fills a draft. The `earlier` state's shards are kept as they are, their text unread."""

    def __init__(
        self,
        draft: Draft,
        language: Language,
        earlier: Store | None = None,
        guard: Guard | None = None,
        additions: Additions | None = None,
    ) -> None:
        self._additions = additions
        self._draft = draft
        self.guard = guard  # of the index that this one replaces
        self.language = language
        self._earlier = earlier
        content = earlier.content if earlier else {}
        self._old: list[str] = content.get("shards", [])
        self._new: list[str] = []
        self._documents: int = content.get("documents", 0)
        self._fields: Counter[str] = Counter(content.get("fields"))
        self._was_annotated: bool = content.get("annotated", False)
        self._is_annotated = False
        self._has_repeats: bool = content.get("repeats", False)
        self._has_new_rows = False
        ledger = earlier.read(content["ledger"]) if earlier else {}
        self.sources = Sources(unpack_json(ledger["json"]) if ledger else None)
        self.repeats = Repeats(bytes(ledger.get("texts", b"")))
        if "texts" not in ledger:  # format 1 did not list them
            deque(self.repeats.sift(text for old in self._old_shards() for text in old.texts()), 0)
            self.repeats.tally.clear()

    def admit(self, files: Sequence[File]) -> list[File]:
        """The files whose text is to be added."""
        if not self._additions:
            return self.sources.admit(files)
        new = self.sources.admit([file for file in files if not self._additions.is_table(file)])
        self._additions.locate(new)
        return new

    def write(self, batches: Iterable[list[Document]], name: str) -> None:
        """Make a shard of each batch, and commit. `name` is what messages call them."""
        # Closing ends the tasks, which must not be writing when a failed draft is swept.
        with closing(self._tallies(batches)) as tallies:
            vocabulary = Vocabulary.of(tallies, self.language)
        self._check(vocabulary, name)
        self.repeats.report()
        add = self._draft.add
        language = pack_json(Language.schema.dump(self.language))
        texts = np.frombuffer(self.repeats.to_bytes(), np.uint8)
        content = {
            "documents": self._documents,
            "annotated": self._was_annotated or self._is_annotated,
            "repeats": self._has_repeats,
            "fields": dict(sorted(self._fields.items())),
            "language": add("language", {"json": language}),
            "ledger": add("ledger", {"json": pack_json(self.sources.to_json()), "texts": texts}),
            "vocabulary": add("vocabulary", Vocabulary.schema.dump(vocabulary)),
            "shards": self._old + self._new,
        }
        if self._additions:
            content |= self._additions.write(self._draft, self._old + self._new)
        if self.guard:
            self.guard.check(content)
        self._draft.commit(content)

    def _old_shards(self) -> Iterator[Shard]:
        if earlier := self._earlier:
            for part in self._old:
                yield Shard(**Shard.schema.load(earlier.read(self._draft.keep(part, earlier))))

    def _tallies(self, batches: Iterable[list[Document]]) -> Generator[tuple[Array, Array]]:
        yield from (shard.tally() for shard in self._old_shards())
        write = partial(_write_shard, self._draft, self.language)
        for part, tally in task_map(write, self._counted(batches)):
            self._new.append(self._draft.keep(part))
            yield tally

    def _counted(self, batches: Iterable[list[Document]]) -> Iterator[list[Document]]:
        for batch in batches:
            firsts = [document for document in batch if not document.offset]
            repeats = countOf(map(type, firsts), Repeat)
            self._is_annotated |= any(map(attrgetter("tokens"), batch))
            self._has_new_rows |= bool(repeats)
            self._has_repeats |= bool(repeats)
            self._documents += len(firsts) - repeats
            self._fields.update(chain.from_iterable(map(attrgetter("metadata"), firsts)))
            yield batch

    def _check(self, vocabulary: Vocabulary, name: str) -> None:
        """Judge the new text by itself, however much there was before."""
        language, counts = self.language, vocabulary.entry_counts.copy()
        if earlier := self._earlier:
            before = earlier.read(earlier.content["vocabulary"])["entry_counts"]
            counts[: len(before)] -= before  # entries are numbered as they first appear
        if earlier and self.repeats.tally and not counts.any():
            if self._has_new_rows:
                return
            raise InputError(f"{name} is in the index already. Nothing was added.")
        if not counts.any():
            raise InputError(f"{name} holds no words. Give a file or folder with text in it.")
        check_language(vocabulary.form, counts, language, name, self._is_annotated)
        if self._was_annotated and not self._is_annotated:
            note(
                "The index has parts of speech, but the new text has none. "
                f"{option('parse')} adds them."
            )
        has_lemmas = language.has_lemmatiser or language.is_segmented or self._is_annotated
        if not has_lemmas and language.code != "und":
            note(f"There is no lemmatiser for {language.code!r}: each form counts as a word.")


class Entry(NamedTuple):
    name: str  # what its documents are called
    size: int
    digest: str


class Sources:
    """A file is known by its bytes, so also after it is renamed or copied."""

    def __init__(self, saved: Mapping[str, Any] | None = None) -> None:
        self.entries = [Entry(*entry) for entry in saved["files"]] if saved else []
        self._unread: set[str] = set()

    def to_json(self) -> dict[str, Any]:
        return {"files": [tuple(each) for each in self.entries if each.name not in self._unread]}

    def forget(self, file: File) -> None:
        """A file that could not be read is not held, and may be given again."""
        self._unread.add(file.name)

    def admit(self, files: Sequence[File]) -> list[File]:
        """Record the new files and return them, named apart from the old ones.

        An old file is passed over if it was found in a folder, and refused if it was asked for.
        """
        by_content = {(entry.size, entry.digest): entry.name for entry in reversed(self.entries)}
        by_filename: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            by_filename[_filename(entry.name)].append(entry)
        taken = {entry.name for entry in self.entries}
        new, old = [], []
        for file in files:
            if not (file.path and file.size):
                new.append(file._replace(name=_free_name(file, taken)))
                if file.size is None:
                    self.entries.append(Entry(new[-1].name, 0, ""))
                continue
            digest = _digest(file.path, file.size)
            if name := by_content.get((file.size, digest)):
                old.append(f"{file}" if name == file.name else f"{file} (as {name})")
                if not file.in_folder:
                    raise InputError(f"The index already holds {old[-1]}. Nothing was added.")
                continue
            # A PDF grows when it is annotated, and is then known by its text.
            for entry in by_filename.get(_filename(file.name), ()) if file.format != "pdf" else ():
                if 0 < entry.size < file.size and _starts_with(file.path, entry):
                    raise InputError(
                        f"The index already holds the first {entry.size:,} bytes of {file}. Put "
                        "the rest in a file of its own, or index it all again without appending."
                    )
            new.append(file._replace(name=_free_name(file, taken)))
            self.entries.append(Entry(new[-1].name, file.size, digest))
        if old and not any(file.size != 0 for file in new):
            raise InputError(f"The index already holds every file there, such as {old[0]}.")
        if old:
            note(f"Files passed over for being in the index already: {len(old):,} ({old[0]}, ...).")
        return new


def _write_shard(
    draft: Draft, language: Language, batch: list[Document]
) -> tuple[str, tuple[Array, Array]]:
    shard = Shard.of(batch, language)
    part = draft.add("shard", Shard.schema.dump(shard))
    return part, shard.tally()


def _digest(path: Path, size: int, is_sampled: bool = False) -> str:
    """Of the file's first `size` bytes; or of their two ends, as format 1 recorded a file."""
    digest = xxhash.xxh3_128()
    starts = range(0, size, _BLOCK)
    with accessing(path), path.open("rb") as file:
        for start in (0, size - _BLOCK) if is_sampled and len(starts) > 2 else starts:
            file.seek(start)
            digest.update(file.read(min(_BLOCK, size - start)))
    return digest.hexdigest()


def _starts_with(path: Path, entry: Entry) -> bool:
    return any(_digest(path, entry.size, sampled) == entry.digest for sampled in (True, False))


def _free_name(file: File, taken: set[str]) -> str:
    """Today's notes.txt must not share its documents' ids with yesterday's."""
    names = chain([file.name], (f"{file.name}~{number}" for number in count(2)))
    return next(name for name in names if name not in taken)


def _filename(name: str) -> str:
    return name.rpartition("/")[2].partition("~")[0]
