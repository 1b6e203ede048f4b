"""An inventory: the senses of some words, with all that it takes to show and to tag them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from senseinduce.corpus.language import Language
from senseinduce.corpus.target import Target
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.arrays import Arrays
from senseinduce.runtime.errors import StoreError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import listener, option
from senseinduce.runtime.store import INVENTORY, Store, check_store_output, drafting
from senseinduce.senses.sense import Tag
from senseinduce.senses.storage import Saved, as_block, pack_catalogue, pack_word, unpack_word
from senseinduce.senses.word import Word
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.senses.tagger import Tagger
lazy from senseinduce.vectors.space import LazySpace, Space
lazy from senseinduce.viz.notebook import inventory_html

_BLOCK_WORDS = 64
_OPEN_WORDS = 256

Text = str | Document | Usage
Entries = Callable[[str], Word | Arrays]  # a name to its word, which may still be packed


class Inventory(Mapping[str, Word]):
    """Words by name, with all that it takes to show and to tag them. A form finds its word too.

    Attributes:
        targets: By name, what each word covers: its lemma, part of speech and forms.
        language: How text is read for it.
        provenance: The method, its settings and model, the seed, the corpus and the log of edits.

    >>> list(senses), senses["cranes"].name
    (['bass', 'crane', 'mole'], 'crane')
    """

    def __init__(
        self,
        targets: Iterable[Target],
        entry: Entries,
        language: Language,
        provenance: dict[str, Any],
        space: LazySpace | None = None,
    ) -> None:
        self.targets = {target.name: target for target in targets}
        self.language = language
        self.provenance = provenance
        self._entry = entry
        self._load = lru_cache(_OPEN_WORDS)(partial(_unpacked, entry))
        self._outline = lru_cache(_OPEN_WORDS)(partial(_unpacked, entry, with_details=False))
        self._space = space
        self._versions: dict[Path, dict[str, Any]] = {}  # what it was opened from, or saved as
        self._sources: set[Path] = set()  # those of them that its words may be read from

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
        return cls(targets, by_name.__getitem__, language, provenance, space)

    @classmethod
    def open(cls, path: PathLike) -> Inventory:
        """Open the inventory that `save` put at `path`. Words are read when they are asked for."""
        saved = Saved(Store(path, INVENTORY))
        with saved.store.reading():
            provenance, has_space = dict(saved.content["provenance"]), saved.content["space"]
        space = saved.space if has_space else None
        opened = cls(saved.targets, saved.word, saved.language, provenance, space)
        opened._versions[saved.store.path.resolve()] = saved.content
        opened._sources = set(opened._versions)
        return opened

    def save(self, path: PathLike, *, over_edits: bool = False) -> None:
        """Write a folder that stands alone. An earlier inventory there is replaced atomically.

        Args:
            path: The folder.
            over_edits: Whether to replace an edited one that is not the one that was opened.

        Raises:
            StoreError: Work would be lost: such edits, or a change made since this was opened.

        >>> senses.only(["bass"]).save("senses")
        >>> list(si.Inventory.open("senses"))
        ['bass']
        """
        names = list(self.targets)
        with drafting(path, INVENTORY) as draft:
            check_inventory_output(path, self, over_edits=over_edits)
            blocks = []
            for start in range(0, len(names), _BLOCK_WORDS):
                entries = map(self._entry, names[start : start + _BLOCK_WORDS])
                packed = [pack_word(e) if isinstance(e, Word) else e for e in entries]
                blocks.append(draft.add("words", as_block(packed)))
            catalogue = pack_catalogue(self.targets.values(), self.language)
            content = {
                "provenance": self.provenance,
                "catalogue": draft.add("catalogue", catalogue),
                "space": self._space and draft.add("space", self._space().arrays),
                "block_words": _BLOCK_WORDS,
                "blocks": blocks,
            }
            draft.commit(content)
            versions, folder = self._versions, Path(path).resolve()
            if folder in self._sources:  # the blocks that we read from are about to go
                vars(self).update(vars(Inventory.open(path)))
            self._versions = versions | {folder: _saved(path)}

    def tag(self, text: Text | Index | Iterable[Text], *, threshold: float = 0.0) -> list[Tag]:
        """Tag this inventory's words.

        Args:
            text: A string, a `Document` or a `Usage`; several of those; or an index.
            threshold: Below this confidence, a tag has no sense.

        Returns:
            A tag for each usage, and for each occurrence in running text, in order.

        >>> [(tag.lemma, tag.start, tag.end) for tag in senses.tag("We caught a bass.")]
        [('bass', 12, 16)]
        """
        tagger = Tagger(self, threshold)
        if isinstance(text, Index):
            return list(tagger.tag_index(text))
        texts = enumerate([text] if isinstance(text, Text) else text, 1)
        return list(tagger.tag(Document(t, str(n)) if isinstance(t, str) else t for n, t in texts))

    def with_words(
        self, words: Iterable[Word], provenance: Mapping[str, Any] | None = None
    ) -> Inventory:
        """A copy in which these words replace those of the same names, with more provenance."""
        entry = partial(_changed_or_else, {word.name: word for word in words}, self._entry)
        merged = {**self.provenance, **(provenance or {})}
        copy = Inventory(self.targets.values(), entry, self.language, merged, self._space)
        return copy.inheriting(self)

    def choose(self, words: str | Iterable[str] | None) -> list[Word]:
        """The words that these name, each once; or, where none is named, all."""
        names = [words] if isinstance(words, str) else words or self
        return list({word.name: word for word in map(self.__getitem__, names)}.values())

    def only(self, words: Iterable[str]) -> Inventory:
        """A copy with these words and no others."""
        targets = [self[word].target for word in words]
        return Inventory(targets, self._entry, self.language, self.provenance, self._space)

    def outline(self, name: str) -> Word:
        """Enough of a word to tag it, and quick to read: it may lack clues, examples and usages."""
        return self._outline(name)

    def inheriting(self, earlier: Inventory) -> Inventory:
        """Let this one be saved over the version that `earlier` was opened from."""
        self._versions |= earlier._versions
        self._sources |= earlier._sources
        return self

    @property
    def origin(self) -> str:
        """The method that found these senses, and any language model that it used."""
        method, model = self.provenance.get("method"), self.provenance.get("model")
        return f"{method} with the language model {model}" if model else str(method)

    @property
    def has_space(self) -> bool:
        return self._space is not None

    def space(self) -> Space:
        """The word space that its taggers share."""
        if self._space is None:
            raise StoreError("This inventory has no word space: its method needs none.")
        return self._space()

    def look_up(self, word: str, pos: str = "") -> Word | None:
        """The entry for a lemma or a form, in the part of speech `pos` or in none; else None."""
        name = self.name_of(word, pos)
        return None if name is None else self._load(name)

    def name_of(self, word: str, pos: str = "") -> str | None:
        """The name of the word that `look_up` would give."""
        [form] = self.language.normalise([" ".join(word.split())])
        names = self._names.get(form) or self._names.get(self.language.lemmatise([form])[0], [])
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
        """The provenance, and `words` or all, as plain data: what `show --json` prints."""
        return {"words": [self[name].as_dict() for name in words or self], **self.provenance}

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
        targets = list(self.targets.values())
        return Inventory, (targets, self._entry, self.language, self.provenance, self._space)

    def __iter__(self) -> Iterator[str]:
        return iter(self.targets)

    def __len__(self) -> int:
        return len(self.targets)

    def __repr__(self) -> str:
        if len(self) > 10:
            return f"<Inventory of {len(self):,} words>"
        return "\n".join([*map(repr, self.values()), f"Found by {self.origin}."])

    def _repr_html_(self) -> str:
        return inventory_html(self)


def check_inventory_output(
    path: PathLike, heir: Inventory | None = None, *, over_edits: bool = False
) -> None:
    """Refuse a path that holds anything but an inventory, or work that `heir` does not carry on."""
    check_store_output(path, INVENTORY)
    saved = _saved(path)
    opened = None if heir is None else heir._versions.get(Path(path).resolve())
    if opened is not None and saved not in ({}, opened):
        raise StoreError(
            f"Another command has changed {path} since it was opened here, and saving would "
            "lose that change. Run this again, or save elsewhere."
        )
    if opened is None and not over_edits and saved.get("provenance", {}).get("edited"):
        keeping = "senseinduce induce " * listener.get().flags + option("keep", str(path))
        raise StoreError(
            f"{path} carries your edits, which would be lost. Choose another output path, "
            f"or carry them over with `{keeping}`."
        )


def as_inventory(senses: Inventory | PathLike) -> Inventory:
    return senses if isinstance(senses, Inventory) else Inventory.open(senses)


def _unpacked(entry: Entries, name: str, with_details: bool = True) -> Word:
    word = entry(name)
    return word if isinstance(word, Word) else unpack_word(word, with_details=with_details)


def _changed_or_else(changed: dict[str, Word], entry: Entries, name: str) -> Word | Arrays:
    return changed.get(name) or entry(name)


def _saved(path: PathLike) -> dict[str, Any]:
    """The content of the inventory there; nothing if none opens."""
    with suppress(StoreError):
        return Store(path, INVENTORY).content
    return {}
