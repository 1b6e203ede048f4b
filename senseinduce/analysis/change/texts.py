"""Opening what is compared: indexes, corpora, or tables of usages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from senseinduce.corpus.index import Index
from senseinduce.corpus.inputs import Inputs, check_settings, is_index, open_index, open_inputs
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import absence, cautions, resolve
from senseinduce.corpus.occurrences import Occurrences, find
from senseinduce.corpus.offsets import checked
from senseinduce.corpus.target import Target
from senseinduce.corpus.usage_tables import Located, by_word, documents_of, numbered
from senseinduce.io.records import Document, Usage
from senseinduce.io.tables import as_text, roles
from senseinduce.runtime.errors import InputError, SettingError
from senseinduce.runtime.reporting import counted, listed, note, option
from senseinduce.senses.word import Word

_LONGEST_FIELD = 200  # characters; a longer cell is another copy of the text


@dataclass(frozen=True)
class Text:
    """A corpus; or a table, whose rows say which of its words are usages of what."""

    index: Index
    table: Located | None = None

    def find(self, target: Target) -> Occurrences:
        if self.table is None:
            return find(self.index, target)[0]
        return Occurrences.joined([self.table.usages[own] for own in self._like(target)])

    def word(self, target: Target) -> Word:
        """With its forms and their counts, and no senses yet."""
        if self.table is None:
            forms = find(self.index, target)[1]
        else:
            forms = {f: n for own in self._like(target) for f, n in self.table.forms[own].items()}
        return Word(target, sum(forms.values()), forms)

    def words_for(self, typed: str, forms: Sequence[str] | None) -> list[Word]:
        """What a user's word means. In a table it may be several, of different classes."""
        if forms and self.table:
            raise SettingError(f"A table's rows say what is a usage. Leave out {option('forms')}.")
        target = resolve(self.index, typed, forms)
        if self.table is None:
            if not self.index.vocabulary.entry_classes.any():
                typed, target = typed.removesuffix(f".{target.pos}"), replace(target, pos="")
            word = self.word(target)
            return [replace(word, notes=cautions(self.index, typed, target, word.forms))]
        [name] = self.index.language.normalise([typed.strip().removesuffix(f".{target.pos}")])
        targets = self._like(replace(target, lemma=name)) or self._like(target) or [target]
        return list(map(self.word, targets))

    def absence(self, typed: str, target: Target) -> str:
        if self.table is None:
            return absence(self.index, typed, target, None)
        names = listed([own.name for own in self.table.usages])
        return f"No row is a usage of {typed!r}. The table has: {names}."

    def _like(self, target: Target) -> list[Target]:
        assert self.table
        if target in self.table.usages:
            return [target]
        return [
            own
            for own in self.table.usages
            if own.lemma == target.lemma and (own.pos == target.pos or not (own.pos and target.pos))
        ]


def open_texts(
    sources: Sequence[Inputs], lang: str | Language | None, reading: Mapping[str, Any]
) -> list[Text]:
    """Whichever is not an index yet is indexed with the settings of one that is."""
    given: Sequence[Any] = sources
    indexes = [open_index(source) if is_index(source) else None for source in given]
    language = Language.of(lang or "en") if not isinstance(lang, Language) else lang
    if built := next(filter(None, indexes), None):
        check_settings(built, lang)
        language = built.text_language
    texts = [
        Text(index) if index else _indexed(source, language, dict(reading))
        for source, index in zip(sources, indexes, strict=True)
    ]
    texts[-1].index.language.check_matches(texts[0].index.language, "The other corpus", "this one")
    return texts


def _indexed(source: Inputs, language: Language, reading: dict[str, Any]) -> Text:
    building = {name: reading.pop(name) for name in ("parse", "name") if name in reading}
    items = chain.from_iterable(map(_not_indexed, open_inputs(source, language.code, **reading)))
    if not isinstance(first := next(items, None), Usage):
        documents = _all_of(Document, chain([first] if first else [], items))
        return Text(Index.build(documents, lang=language, **building))
    rows = numbered(_all_of(Usage, chain([first], items)))
    described = [
        replace(document, metadata=_fields(usage, reading.get("text_field", "text")))
        for document, usage in zip(documents_of(rows), rows, strict=True)
    ]
    index = Index.build(described, lang=language, **building)
    table = by_word(index, list(checked(rows, index.language)))
    if lost := int((table.occurrences.firsts < 0).sum()):
        note(f"Left out, as their word was not found in their text: {counted(lost, 'usage')}.")
    return Text(index, table)


def _not_indexed[T](texts: Index | Iterator[T]) -> Iterator[T]:
    if isinstance(texts, Index):
        raise InputError("An index cannot be read among other inputs. Give it alone.")
    return texts


def _all_of[T](kind: type[T], items: Iterable[object]) -> Iterator[T]:
    for item in items:
        if not isinstance(item, kind):
            raise InputError("This has both running text and tables of usages. Give one kind.")
        yield item


def _fields(usage: Usage, text_field: str) -> dict[str, str]:
    own = roles(tuple(usage.row), text_field).values()
    cells = {name: as_text(cell).strip() for name, cell in usage.row.items() if name not in own}
    return {name: cell for name, cell in cells.items() if 0 < len(cell) <= _LONGEST_FIELD}
