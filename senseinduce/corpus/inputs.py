"""Opening what a user points us at: an index, files, or text in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from typing import Any, TypedDict, Unpack

from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.language import Language
from senseinduce.io.records import Document, Usage
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import option
from senseinduce.runtime.store import is_store
lazy from senseinduce.io.frames import Tabular
lazy from senseinduce.io.given import each_given
lazy from senseinduce.io.memory import Table, wrong_type
lazy from senseinduce.io.reading import read_inputs

type Input = Index | PathLike | Document | Usage | Table
type Inputs = Input | Tabular | Iterable[Input | Mapping[str, Any] | None]


class Reading(TypedDict, total=False):
    """The keywords for raw text, as `Index.build` takes them."""

    text_field: str
    encoding: str | None
    format: str | None
    parse: str | None
    name: str | None


def open_index(source: Index | PathLike) -> Index:
    if not isinstance(source, Index | str | os.PathLike):
        raise wrong_type("The index", source, "an `Index`, as `Index.build` makes, or its folder")
    return source if isinstance(source, Index) else Index.open(source)


def is_index(source: object) -> bool:
    """Whether it is an index, or a folder of ours, which is not to be read as text."""
    return isinstance(source, Index) or (isinstance(source, str | os.PathLike) and is_store(source))


def each_input(inputs: Inputs, text_field: str = "text", **reading: Any) -> Iterable[Input]:
    return each_given(inputs, text_field, also=(Index,))


def open_inputs(
    inputs: Inputs, lang: str = "", **reading: Any
) -> Iterator[Index | Iterator[Document | Usage]]:
    """Each index, and the texts of each run of other inputs. Read each before taking the next."""

    def kind(source: Input) -> str:
        return "text" if isinstance(source, Document | Usage) else "index" * is_index(source)

    given = each_input(inputs, **reading)
    items = chain.from_iterable(one.texts() if isinstance(one, Table) else [one] for one in given)
    runs: Iterator[tuple[str, Iterator[Any]]] = groupby(items, kind)
    for name, run in runs:
        if name == "index":
            yield from map(open_index, run)
        else:
            yield run if name == "text" else read_inputs(list(run), lang=lang, **reading)


def open_corpus(
    source: Index | Corpus,
    background: Index | Corpus | None = None,
    lang: str | Language | None = None,
    **reading: Unpack[Reading],
) -> tuple[Index, Index]:
    """The source and its background as indexes that see words alike.

    Whichever is raw text is indexed in a temporary folder, with the settings of the other.
    """
    check_keywords(reading)
    given: list[Any] = [source, background]
    index, lender = (open_index(each) if is_index(each) else None for each in given)
    language = Language.of(lang) if isinstance(lang, str) else lang
    if built := index or lender:
        check_settings(built, language)
        language = built.text_language
    index = index or Index.build(given[0], lang=language or "en", **reading)
    if background is None:
        return index, index
    lender = lender or Index.build(given[1], lang=index.text_language)
    index.language.check_matches(lender.language, "The background", "the corpus")
    return index, lender


def check_keywords(reading: Iterable[str]) -> None:
    """Refuse a misspelled keyword, which an index would otherwise pass over in silence."""
    if unknown := set(reading) - Reading.__optional_keys__:
        raise SettingError(
            f"There is no keyword {min(unknown)!r}. A method's settings go in `settings={{...}}`, "
            "and case, lemmas and stop words in `lang=si.Language.of(...)`."
        )


def check_settings(index: Index, lang: str | Language | None) -> None:
    """Refuse language settings other than those that the index was built with."""
    language = Language.of(lang) if isinstance(lang, str) else lang
    if language not in (None, index.language, Language(code=index.language.code)):
        raise SettingError(
            f"The index was built with {option('lang', index.language.code)} and its own settings "
            "for case, lemmas and stop words. Leave those options out, or index again with them."
        )
