"""An inventory: the senses of some words, with all that it takes to show and to tag them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace as altered
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, overload

from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.errors import UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.store import INVENTORY, Store, check_store_output, drafting, was_finished
from senseinduce.senses.adding import Seen, added, check_edits
from senseinduce.senses.contents import Contents, Origin
from senseinduce.senses.sense import Tag
from senseinduce.senses.storage import (
    digest,
    packed,
    packed_entry,
    read_contents,
    read_word,
    write_contents,
)
from senseinduce.senses.word import Word
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.io.frames import Tabular, as_frame, library_in, library_of
lazy from senseinduce.io.given import as_words, each_text
lazy from senseinduce.io.memory import wrong_type
lazy from senseinduce.senses.frames import sense_frame, tag_frame
lazy from senseinduce.senses.tagger import Tagger
lazy from senseinduce.vectors.space import LazySpace
lazy from senseinduce.viz.notebook import inventory_html

_OPEN_WORDS = 256

Text = str | Document | Usage


class Inventory(Mapping[str, Word]):
    """Words by name, with all that it takes to show and to tag them. A form finds its word too.

    Attributes:
        targets: By name, what each word covers: its lemma, part of speech and forms.
        language: How text is read for it.

    >>> list(senses), senses["cranes"].name
    (['bass', 'crane', 'mole'], 'crane')
    """

    def __init__(self, contents: Contents, seen: Mapping[Path, Seen] = {}) -> None:
        self.contents = contents
        self.targets: dict[str, Target] = contents.targets
        self.language = contents.language
        self._load = lru_cache(_OPEN_WORDS)(partial(read_word, contents.entry))
        self._outline = lru_cache(_OPEN_WORDS)(
            partial(read_word, contents.entry, with_details=False)
        )
        self._seen = dict(seen)  # in each folder that it was opened from, or saved in

    @classmethod
    def of(
        cls,
        words: Iterable[Word],
        language: Language,
        provenance: dict[str, Any],
        space: LazySpace | None = None,
    ) -> Inventory:
        """An inventory of words that are in memory."""
        by_name = {word.name: word for word in words}
        targets = [word.target for word in by_name.values()]
        return cls(Contents.induced(targets, by_name.__getitem__, language, provenance, space))

    @classmethod
    def open(cls, path: PathLike) -> Inventory:
        """Open the inventory that `save` put at `path`. Later changes there do not reach it."""
        contents = read_contents(store := Store(path, INVENTORY))
        return cls(contents, {store.path: partial(digest, contents)})

    def save(self, path: PathLike, *, replace: bool = False) -> None:
        """Write a folder that stands alone, or add to the inventory there, in one step.

        Words of the same names are renewed. The others stay, with their edits and mappings.

        Args:
            path: The folder.
            replace: Whether to drop all that it holds.

        Raises:
            StoreError: Work would be lost: a renewed word's edits, or a change made to it since
                this was opened. Or the words there were made with other language settings.

        >>> senses.only(["bass"]).save("senses")
        >>> senses.only(["mole"]).save("senses")
        >>> list(si.Inventory.open("senses"))
        ['bass', 'mole']
        """
        ours = packed(self.contents)
        with drafting(path, INVENTORY) as draft:
            folder, stored = Path(path).resolve(), None if replace else stored_at(path)
            seen = self._seen.get(folder, lambda name: None)
            if stored:
                draft.spare_unchanged()  # the word space is most of it
            write_contents(draft, added(ours, stored, seen, Path(path)) if stored else ours)
            del stored  # so that its parts are swept now
        self._seen[folder] = {name: digest(ours, name) for name in self}.get

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """The log of edits, and what all its words share of method, settings, seed and corpus."""
        return self._shared(self) | self.contents.log

    def origin(self, word: Word) -> Origin:
        """How a word was induced: its own `provenance`, and the word `space` of its tagger."""
        return self.contents.origins[word.name]

    def found_by(self, names: Iterable[str] | None = None) -> str:
        """In words, the method and any language model that induced these words, or all."""
        names = (name if name in self.targets else self[name].name for name in names or self)
        origins = dict.fromkeys(map(self.contents.origins.__getitem__, names))
        told = (origin for origin in origins if "model" in origin.provenance)  # not by 0.1.0
        return "; ".join(dict.fromkeys(map(str, told)))

    def methods(self, names: Iterable[str]) -> list[str]:
        """The methods that induced these words, each once."""
        found = (self.contents.origins[name].provenance.get("method") for name in names)
        return [str(method) for method in dict.fromkeys(found) if method]

    @overload
    def tag(self, text: Tabular, *, threshold: float = 0.0, text_field: str = "text") -> Any: ...
    @overload
    def tag(
        self, text: Text | Index | Iterable[Text | None], *, threshold: float = 0.0
    ) -> list[Tag]: ...
    def tag(self, text: Any, *, threshold: float = 0.0, text_field: str = "text") -> Any:
        """Tag this inventory's words.

        Args:
            text: A string, a `Document` or a `Usage`; several of those; a data frame or a Series;
                or an index.
            threshold: Below this confidence, a tag has no sense.
            text_field: The column of a frame that holds the text.

        Returns:
            A tag for each usage, and for each occurrence in running text, in order: a list, or
            the kind of frame that was given, under its index.

        >>> [(tag.lemma, tag.start, tag.end) for tag in senses.tag("We caught a bass.")]
        [('bass', 12, 16)]
        """
        tagger = Tagger(self, threshold)
        if isinstance(text, Index):
            return list(tagger.tag_index(text))
        if frame := as_frame(text, text_field):
            return tag_frame(frame, tagger.tag)
        return list(tagger.tag(each_text(text, text_field)))

    def to_frame(self, like: Tabular | str | None = None) -> Any:
        """Return a data frame with a row for each sense.

        Args:
            like: A frame of the kind that is wanted; or `pandas`, `polars` or `arrow`. By default,
                the kind that these senses were just induced from, or else Polars.

        >>> senses.to_frame().select("lemma", "sense").row(0)
        ('bass', 'bass#1')
        """
        return sense_frame(
            self.values(), library_of(self.contents.library if like is None else like)
        )

    def framed_like(self, source: object) -> Inventory:
        """These senses, for `to_frame` to give as the kind of frame that `source` is, if any."""
        library = library_in(source)
        return Inventory(altered(self.contents, library=library), self._seen) if library else self

    def detached(self) -> Inventory:
        """A copy that is wholly in memory, so that it outlasts the folders it came from."""
        contents = self.contents
        held = {
            origin: Origin(origin.provenance, partial(_itself, origin.space()))
            for origin in set(contents.origins.values())
            if origin.has_space
        }
        origins = {name: held.get(origin, origin) for name, origin in contents.origins.items()}
        entries = {name: packed_entry(contents.entry(name)) for name in self}
        return Inventory(altered(contents, entry=entries.__getitem__, origins=origins))

    def with_words(self, words: Iterable[Word], log: Mapping[str, Any] = {}) -> Inventory:
        """A copy in which these words replace those of the same names, with changes to its log."""
        contents = self.contents.with_entries({word.name: word for word in words})
        return Inventory(altered(contents, log={**contents.log, **log}), self._seen)

    def with_space(self, space: LazySpace) -> Inventory:
        """A copy in which the words that have no word space have this one."""
        origins = self.contents.origins
        lent = {o: Origin(o.provenance, space) for o in origins.values() if not o.has_space}
        origins = {name: lent.get(origin, origin) for name, origin in origins.items()}
        return Inventory(altered(self.contents, origins=origins), self._seen)

    def choose(self, words: str | Iterable[str] | None) -> list[Word]:
        """The words that these name, each once; or, where none is named, all."""
        names = (None if words is None else as_words(words)) or self
        return list({word.name: word for word in map(self.__getitem__, names)}.values())

    def only(self, words: Iterable[str]) -> Inventory:
        """A copy with these words and no others."""
        contents = self.contents.only(self._named(words))
        seen = {path: partial(_among, contents.targets, s) for path, s in self._seen.items()}
        return Inventory(contents, seen)

    def outline(self, name: str) -> Word:
        """Enough of a word to tag it, and quick to read: it may lack clues, examples and usages."""
        return self._outline(name)

    def inheriting(self, earlier: Inventory) -> Inventory:
        """Let this one be saved over the version that `earlier` was opened from."""
        self._seen |= earlier._seen
        return self

    def look_up(self, word: str, pos: str = "") -> Word | None:
        """The entry for a lemma or a form, in the part of speech `pos` or in none; else None."""
        name = self.name_of(word, pos)
        return None if name is None else self._load(name)

    def name_of(self, word: str, pos: str = "") -> str | None:
        """The name of the word that `look_up` would give."""
        [form] = self.language.normalise([word := " ".join(word.split())])
        is_noun = self.language.capitalises_nouns and word.istitle()  # Fragen, and not fragen
        names = None if is_noun else self._names.get(form)
        names = names or self._names.get(self.language.lemma_of(word)) or self._names.get(form, [])
        for wanted in (pos, ""):
            for name in names:
                if self.targets[name].pos == wanted:
                    return name
        return None if pos else max(names, key=lambda n: self.outline(n).count, default=None)

    def forms_of(self, usage: Usage) -> tuple[str, ...]:
        """The forms that were asked for, if any were, when the usage's word was induced."""
        names = self._names.get(usage.lemma) or self._names.get(usage.lemma.lower(), [])
        return tuple(form for name in names for form in self.targets[name].forms or ())

    def as_dict(self, words: Iterable[str] | None = None) -> dict[str, Any]:
        """The provenance, and `words` or all, as plain data: what `show --json` prints.

        Where the words were induced in different ways, each has a `provenance` of its own.
        """
        names = self._named(() if words is None else words) or list(self)
        shared, origins = self._shared(names), self.contents.origins
        shown = [self[name].as_dict() for name in names]
        if any(origins[name].provenance != shared for name in names):
            for name, word in zip(names, shown, strict=True):
                word["provenance"] = origins[name].provenance
        return {"words": shown, **shared, **self.contents.log}

    def _named(self, words: Iterable[str]) -> list[str]:
        return [word if word in self.targets else self[word].name for word in as_words(words)]

    def _shared(self, names: Iterable[str]) -> dict[str, Any]:
        origins = dict.fromkeys(map(self.contents.origins.__getitem__, names))
        first, *others = [origin.provenance for origin in origins] or [{}]
        return {k: v for k, v in first.items() if all((k, v) in o.items() for o in others)}

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, target in self.targets.items():
            for spelling in {name, target.lemma, *(target.forms or ())}:
                names.setdefault(spelling, []).append(name)
        return names

    def __getitem__(self, name: str) -> Word:
        if name in self.targets:
            return self._load(name)
        if word := self.look_up(name):
            return word
        shown = ", ".join(list(self)[:20]) + ", ..." * (len(self) > 20)
        raise UnknownWordError(f"{name!r} is not in this inventory, which has: {shown}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Inventory, (self.contents,)

    def __sklearn_clone__(self) -> Inventory:
        return self  # which never changes

    def __iter__(self) -> Iterator[str]:
        return iter(self.targets)

    def __len__(self) -> int:
        return len(self.targets)

    def __repr__(self) -> str:
        if len(self) > 10:
            return f"<Inventory of {len(self):,} words>"
        found_by = self.found_by()
        return "\n".join([*map(repr, self.values()), *[f"Found by {found_by}."] * bool(found_by)])

    def _repr_html_(self) -> str:
        return inventory_html(self)


def stored_at(path: PathLike) -> Contents | None:
    """What a writer would add to. It is refused if that is anything but an inventory."""
    check_store_output(path, INVENTORY)
    return read_contents(Store(path, INVENTORY)) if was_finished(path) else None


def check_inventory_output(
    path: PathLike, renewed: Iterable[str] = (), *, replace: bool = False
) -> None:
    """Refuse before the work what `save` would refuse after inducing the words `renewed` afresh."""
    if replace:
        check_store_output(path, INVENTORY)
    elif stored := stored_at(path):
        check_edits(stored.edited.intersection(renewed), Path(path))


def as_inventory(senses: Inventory | PathLike) -> Inventory:
    if not isinstance(senses, Inventory | str | os.PathLike):
        raise wrong_type("`senses`", senses, "an `Inventory`, as `induce` makes, or its folder")
    return senses if isinstance(senses, Inventory) else Inventory.open(senses)


def _itself[Value](value: Value) -> Value:
    return value


def _among(names: Mapping[str, Target], seen: Seen, name: str) -> str | None:
    return seen(name) if name in names else None
