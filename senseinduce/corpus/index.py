"""The index: a corpus as shards of integers, on disk or, for a batch of new text, in memory."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

from senseinduce.corpus.building import Builder
from senseinduce.corpus.fields import Field, Record, read_field, report_ambiguous_dates
from senseinduce.corpus.language import Language
from senseinduce.corpus.losses import Guard
from senseinduce.corpus.parsing import Parser
from senseinduce.corpus.shard import Records, Shard
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.arrays import Array, unpack_json
from senseinduce.runtime.cache import Cache
from senseinduce.runtime.errors import SettingError, StoreError
from senseinduce.runtime.files import PathLike, Scratch
from senseinduce.runtime.store import INDEX, Draft, Store, drafting
lazy from senseinduce.corpus.added.additions import Additions
lazy from senseinduce.io.files import find_files
lazy from senseinduce.io.frames import Tabular
lazy from senseinduce.io.given import each_given
lazy from senseinduce.io.memory import Table, wrong_type
lazy from senseinduce.io.reading import read_documents

type Corpus = PathLike | Tabular | Iterable[PathLike | Document | Mapping[str, Any] | None]

SHARD_CHARACTERS = 16_000_000
_RECORD_OVERHEAD = 100  # what a document costs beyond its text, so that tiny ones fill a shard too
_SAMPLED_RECORDS = 200  # of a shard, to look for ambiguous dates in
_OPEN_SHARDS = 32  # each holds a file descriptor, and in memory the pages that were read
_OPEN_OF_MANY = 8  # a pass over more shards than stay open finds none open, so few are kept


class Index:
    """A tokenised corpus. Make one with `Index.build`, and open it again with `Index.open`.

    Attributes:
        language: How its spellings became lemmas.
        vocabulary: Its forms and lemmas, with their counts.
        documents: How many distinct texts it has.

    >>> index.language.code
    'en'
    """

    def __init__(
        self,
        language: Language,
        vocabulary: Vocabulary,
        shard: Callable[[int], Shard],
        store: Store | None = None,
    ) -> None:
        self.language = language
        self.vocabulary = vocabulary
        self.shard = shard
        self.shards = range(len(vocabulary.shard_bounds) - 1)
        self.store = store
        self.cache = Cache(store.cache_folders(), self.fingerprint) if store else Cache()
        self._scratch: Scratch | None = None

    @classmethod
    def build(
        cls,
        corpus: Corpus,
        path: PathLike | None = None,
        *,
        lang: str | Language = "en",
        keep_case: bool = False,
        lemmas: Mapping[str, str] | None = None,
        stop_words: Iterable[str] | None = None,
        text_field: str = "text",
        encoding: str | None = None,
        format: str | None = None,
        parse: str | None = None,
        name: str | None = None,
        replace: bool = False,
        metadata: Any = None,
        path_fields: str | None = None,
        date_format: str | Sequence[str] | None = None,
    ) -> Index:
        """Index a corpus, and return the index.

        Args:
            corpus: Files, folders or `-` (stdin); a data frame; or a Series or a list of texts or
                of `Document`s. A text given twice counts once.
            path: The folder to write. Without it the index lasts as long as the object.
            lang, keep_case, lemmas, stop_words: As in `Language.of`; or a `Language` as `lang`.
            text_field: The column of a table that holds the text.
            encoding, format: The files', where they cannot be told: `koi8-r`, `jsonl`...
            parse: A spaCy model that adds lemmas, parts of speech and dependency arcs.
            name: What messages call the corpus.
            replace: Whether to drop the documents of an index at `path` that the corpus lacks.
            metadata, path_fields, date_format: As in `add_metadata`.

        Raises:
            StoreError: Documents would be lost. `append` adds to them.

        >>> si.Index.build(sample, "sample.index").documents == index.documents
        True
        """
        if isinstance(lang, str):
            lang = Language.of(lang, keep_case, lemmas, stop_words)
        scratch = None
        if path is None:
            path = (scratch := Scratch()).path
        reading = {"text_field": text_field, "encoding": encoding, "format": format}
        additions = Additions(metadata, path_fields, date_format)
        with drafting(path, INDEX, is_temporary=bool(scratch)) as draft:
            guard = None if replace else Guard.of(path)
            _fill(Builder(draft, lang, None, guard, additions), corpus, parse, name, **reading)
            del guard  # so that the earlier parts are swept now
            index = cls.open(path)
        if scratch:
            index._scratch, index.cache = scratch, Cache()
        else:
            index._report_dates()
        return index

    def append(
        self,
        corpus: Corpus,
        *,
        text_field: str = "text",
        encoding: str | None = None,
        format: str | None = None,
        parse: str | None = None,
        metadata: Any = None,
        path_fields: str | None = None,
        date_format: str | Sequence[str] | None = None,
    ) -> Index:
        """Add documents under the same language settings.

        Args:
            corpus: A file that the index holds is refused, or passed over if it is in a folder.
            text_field, encoding, format, parse: As in `build`.
            metadata, path_fields, date_format: As in `add_metadata`, for old documents and new.

        Returns:
            The grown index. This one stays as it was, so what was induced from it stays right.

        >>> grown = si.Index.build(sample).append([si.Document("A bass.", "new")])
        >>> grown.documents - index.documents
        1
        """
        reading = {"text_field": text_field, "encoding": encoding, "format": format}
        additions = Additions(metadata, path_fields, date_format)

        def write(draft: Draft, latest: Store) -> None:
            builder = Builder(draft, Index._stored(latest).language, latest, None, additions)
            _fill(builder, corpus, parse, None, **reading)

        return self._changed(write)

    def add_metadata(
        self,
        metadata: Any = None,
        *,
        path_fields: str | None = None,
        date_format: str | Sequence[str] | None = None,
    ) -> Index:
        """Give the documents more fields, without reading their text again.

        Args:
            metadata: A table or a data frame, whose rows name documents by `file` or by `id`.
            path_fields: A pattern of their paths or ids, such as `{genre}/{year}_*`.
            date_format: How their dates are written: `%d/%m/%Y`, or `born=%m/%d/19%y`; or several.

        Returns:
            The changed index. This one stays as it was.

        >>> notes = si.Index.build([si.Document("A bass swam by.", "1990_notes")])
        >>> notes.add_metadata(path_fields="{year}_{genre}").fields
        {'genre': 1, 'year': 1}
        """
        if not (additions := Additions(metadata, path_fields, date_format)):
            raise SettingError("There is nothing to add. Give a table, a pattern or a date format.")

        def write(draft: Draft, latest: Store) -> None:
            for part in latest.stamps:
                latest.read(part)  # which verifies it
                draft.keep(part, latest)
            draft.commit(latest.content | additions.write(draft, latest.content["shards"]))

        return self._changed(write)

    def _changed(self, write: Callable[[Draft, Store], None]) -> Index:
        if self.store is None:
            raise StoreError("This index is in memory, and cannot grow. Use `Index.build`.")
        path = self.store.path
        with drafting(path, INDEX, is_temporary=bool(self._scratch)) as draft:
            write(draft, Store(path, INDEX))  # another command may have written since we opened it
            index = Index.open(path)
        index._scratch = self._scratch
        index._report_dates()
        return index

    def _report_dates(self) -> None:
        sample = (
            shard.record(number)
            for shard in map(self.shard, self.shards)
            for number in range(0, shard.documents, shard.documents // _SAMPLED_RECORDS + 1)
        )
        report_ambiguous_dates(sample, self.records)

    @classmethod
    def open(cls, path: PathLike) -> Index:
        """Return the index that is stored in the folder `path`.

        >>> si.Index.open(index.store.path).documents == index.documents
        True
        """
        return cls._stored(Store(path, INDEX))

    @classmethod
    def _stored(cls, store: Store) -> Index:
        content = store.content

        def shard(number: int) -> Shard:
            with store.reading():
                return Shard(**Shard.schema.load(store.read(content["shards"][number])))

        with store.reading():
            language = Language.from_json(unpack_json(store.read(content["language"])["json"]))
            vocabulary = Vocabulary(**Vocabulary.schema.load(store.read(content["vocabulary"])))
            kept = _OPEN_SHARDS if len(content["shards"]) <= _OPEN_SHARDS else _OPEN_OF_MANY
        return cls(language, vocabulary, lru_cache(kept)(shard), store)

    @classmethod
    def of(cls, documents: Sequence[Document], language: Language) -> Index:
        """One shard in memory: new text is seen exactly as a corpus is."""
        shard = Shard.of(documents, language)
        return cls(language, Vocabulary.of([shard.tally()], language), lambda number: shard)

    @property
    def documents(self) -> int:
        return int(self.store.content["documents"]) if self.store else self.shard(0).documents

    @property
    def fields(self) -> dict[str, int]:
        """Each metadata field, and how many documents have it."""
        return dict(self.store.content["fields"]) if self.store else {}

    @property
    def records(self) -> Iterable[Record]:
        """Each document's id and metadata, as they are stored."""
        return Records(self.shard, self.shards)

    def field(self, name: str) -> Field:
        """Return a metadata field, with its type and each document's typed value.

        Args:
            name: In any case. `year` and `decade` may come from a date, and `folder` from `file`.

        >>> dated = si.Index.build([si.Document("A bass.", "a", {"date": "4 July 1776"})])
        >>> year = dated.field("year")
        >>> [year.of(record) for record in dated.records], year.matching("1700..1799")
        ([1776], {'1776'})
        """
        return read_field(name, self.records)

    @property
    def is_temporary(self) -> bool:
        """Whether it was built with no path, and so lasts only as long as this object."""
        return self._scratch is not None

    @property
    def has_repeats(self) -> bool:
        """Whether any row repeats a text under an id of its own."""
        return bool(self.store and self.store.content.get("repeats"))

    @property
    def has_arcs(self) -> bool:
        return any(len(self.shard(number).heads) for number in self.shards)

    @property
    def fingerprint(self) -> str:
        """Changes whenever the text or the language settings do."""
        return self.store.state if self.store else ""

    @cached_property
    def text_language(self) -> Language:
        """The settings under which plain text gets the lemmas that this corpus's source gave."""
        if not (self.store and self.store.content["annotated"]):
            return self.language
        given = self.vocabulary.commonest_lemmas()
        ours = self.language.lemmatise(list(given))
        differing = {
            form: given[form]
            for form, lemma in zip(given, ours, strict=True)
            if given[form] != lemma
        }
        return dataclasses.replace(self.language, lemmas={**self.language.lemmas, **differing})

    def words_of_shard(self, number: int) -> Array:
        """[a shard's own entry] its word."""
        return self.vocabulary.entry_words.take(self.vocabulary.entries_of_shard(number))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets only our path and fingerprint, and opens the index itself."""
        if self.store is None:
            raise TypeError("An index in memory cannot be sent to another process.")
        return _reopen, (str(self.store.path), self.fingerprint)

    def __sklearn_clone__(self) -> Index:
        return self  # which never changes, and may be what keeps a temporary folder

    def __repr__(self) -> str:
        return f"<Index of {self.vocabulary.tokens:,} words, {self.language.code}>"


@lru_cache(4)
def _reopen(path: str, fingerprint: str) -> Index:
    return Index._stored(Store(path, INDEX, fingerprint))


def batches[Text: Document | Usage](texts: Iterable[Text], characters: int) -> Iterator[list[Text]]:
    """Consecutive documents or usages, about `characters` at a time."""
    batch: list[Text] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text.text) + _RECORD_OVERHEAD
        if isinstance(text, Document):
            size += 20 * len(text.tokens) if text.tokens else 0
            for value in text.metadata.values():  # quicker than `sum`, for so few
                size += len(value)
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _in_memory(items: Iterable[object]) -> Iterator[Document]:
    for item in items:
        if isinstance(item, Document):
            yield item
        elif isinstance(item, Table):
            yield from item.documents()
        else:
            raise wrong_type("An item of the corpus", item, "a `Document`")


def _fill(
    builder: Builder, corpus: Corpus, parse: str | None, name: str | None, **reading: Any
) -> None:
    """Index those of the corpus's documents that are new."""
    items: Iterator[Any] = iter(each_given(corpus, reading["text_field"]))
    first = next(items, None)
    documents: Iterable[Document]
    if not isinstance(first, str | os.PathLike):
        called, documents = "The corpus", _in_memory(chain([first] if first else [], items))
        documents = builder.repeats.sift(documents)
    else:
        sources = [first, *items]
        if strays := [each for each in sources if not isinstance(each, str | os.PathLike)]:
            raise wrong_type("An item among the corpus's paths", strays[0], "a path too")
        called = "Standard input" if os.fspath(first) == "-" else str(first)
        called += " (and the rest)" * (len(sources) > 1)
        files = builder.admit(find_files(sources, reading["format"]))
        if builder.guard:
            builder.guard.check_files(files, is_slow=parse is not None)
        documents = read_documents(
            files, lang=builder.language.code, on_unread=builder.sources.forget, **reading
        )
        documents = builder.repeats.sift(documents, {file.name for file in files})
    if parse is not None:
        documents = Parser(parse, builder.language.code).parse(documents)
    builder.write(batches(documents, SHARD_CHARACTERS), name or called)
