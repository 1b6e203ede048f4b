"""Writing an index: new shards, after any that it has, and the vocabulary of them all."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial

import xxhash

from senseinduce.corpus.language import Language
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.sources import Sources
from senseinduce.corpus.stopwords import check_language
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, pack_json, unpack_json
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.parallel import task_map
from senseinduce.runtime.reporting import note
from senseinduce.runtime.store import Draft, Store


class Builder:
    """Fills a draft. The `earlier` state's shards are kept as they are, their text unread."""

    def __init__(self, draft: Draft, language: Language, earlier: Store | None = None) -> None:
        self._draft = draft
        self.language = language
        self._earlier = earlier
        content = earlier.content if earlier else {}
        self._old: list[str] = content.get("shards", [])
        self._new: list[str] = []
        self._new_texts: list[str] = []
        self._documents: int = content.get("documents", 0)
        self._fields: Counter[str] = Counter(content.get("fields"))
        self._was_annotated: bool = content.get("annotated", False)
        self._is_annotated = False
        self.sources = Sources()
        if earlier:
            self.sources = Sources(unpack_json(earlier.read(content["ledger"])["json"]))

    def write(self, batches: Iterable[list[Document]], name: str) -> None:
        """Make a shard of each batch, and commit. `name` is what messages call them."""
        # Closing ends the tasks, which must not be writing when a failed draft is swept.
        with closing(self._tallies(batches)) as tallies:
            vocabulary = Vocabulary.of(tallies, self.language)
        self._check(vocabulary, name)
        self.sources.texts += self._new_texts
        add = self._draft.add
        self._draft.commit(
            {
                "documents": self._documents,
                "annotated": self._was_annotated or self._is_annotated,
                "fields": dict(sorted(self._fields.items())),
                "language": add(
                    "language", {"json": pack_json(Language.schema.dump(self.language))}
                ),
                "ledger": add("ledger", {"json": pack_json(self.sources.to_json())}),
                "vocabulary": add("vocabulary", Vocabulary.schema.dump(vocabulary)),
                "shards": self._old + self._new,
            }
        )

    def _tallies(self, batches: Iterable[list[Document]]) -> Generator[tuple[Array, Array]]:
        if earlier := self._earlier:
            for part in self._old:
                arrays = earlier.read(self._draft.keep(part, earlier))
                yield Shard(**Shard.schema.load(arrays)).tally()
        write = partial(_write_shard, self._draft, self.language.elides)
        for part, text, tally in task_map(write, self._counted(batches)):
            self._new.append(self._draft.keep(part))
            self._new_texts.append(text)
            yield tally

    def _counted(self, batches: Iterable[list[Document]]) -> Iterator[list[Document]]:
        for batch in batches:
            for document in batch:
                self._is_annotated |= bool(document.tokens)
                if not document.offset:
                    self._documents += 1
                    self._fields.update(iter(document.metadata))
            yield batch

    def _check(self, vocabulary: Vocabulary, name: str) -> None:
        """Judge the new text by itself, however much there was before."""
        language, counts = self.language, vocabulary.entry_counts.copy()
        if earlier := self._earlier:
            before = earlier.read(earlier.content["vocabulary"])["entry_counts"]
            counts[: len(before)] -= before  # entries are numbered as they first appear
        if not counts.any():
            raise InputError(f"{name} holds no words. Give a file or folder with text in it.")
        if set(self._new_texts) <= set(self.sources.texts):  # piped again, or compressed anew
            raise InputError(f"{name} is in the index already. Nothing was added.")
        check_language(vocabulary.form, counts, language, name)
        if self._was_annotated and not self._is_annotated:
            note("The index has parts of speech, but the new text has none. --parse adds them.")
        if not language.has_lemmatiser and language.code != "und" and not self._is_annotated:
            note(f"There is no lemmatiser for {language.code!r}: each form counts as a word.")


def _write_shard(
    draft: Draft, elides: bool, batch: list[Document]
) -> tuple[str, str, tuple[Array, Array]]:
    shard = Shard.of(batch, elides)
    return (
        draft.add("shard", Shard.schema.dump(shard)),
        xxhash.xxh3_64_hexdigest(shard.text.data),
        shard.tally(),
    )
