"""What a user's word means in a corpus, and what to tell them where that is not plain."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from senseinduce.corpus import scanner
from senseinduce.corpus.index import Index
from senseinduce.corpus.language import Language
from senseinduce.corpus.metadata import described
from senseinduce.corpus.occurrences import Where, find, has_punctuation
from senseinduce.corpus.target import Target
from senseinduce.io.records import PARTS_OF_SPEECH
from senseinduce.runtime.reporting import option

_SPELLING_CANDIDATES = 200_000


def split(text: str, language: Language) -> list[str]:
    """The forms in a short text."""
    data = text.encode(errors="replace")
    spans = scanner.scan(
        np.frombuffer(data, np.uint8), scanner.character_classes(), language.elides
    )
    return language.normalise(data[start:end].decode() for start, end in zip(*spans, strict=True))


def resolve(index: Index, word: str, forms: Iterable[str] | None = None) -> Target:
    """Read a user's word as a lemma if it is one, and otherwise as a form of one."""
    language = index.language
    stem, _, pos = word.strip().rpartition(".")
    if not (stem and pos in PARTS_OF_SPEECH and len(stem.rpartition(".")[2]) > 1):
        stem, pos = word.strip(), ""
    typed = split(stem, language)
    [name] = language.normalise([" ".join(stem.split())])
    if forms is not None:
        exact = tuple(dict.fromkeys(" ".join(split(form, language)) for form in forms))
        return Target(name, pos, tuple(typed), forms=exact)
    lemmas = tuple(_lemma(index, form) for form in typed)
    return Target(lemmas[0] if len(lemmas) == 1 else name, pos, lemmas)


def _lemma(index: Index, form: str) -> str:
    vocabulary = index.vocabulary
    if vocabulary.word_id(form) is not None:
        return form
    if len(entries := vocabulary.entries_of_form(form)):
        lemma = vocabulary.words[
            vocabulary.entry_words[entries[vocabulary.entry_counts[entries].argmax()]]
        ]
    else:
        [lemma] = index.language.lemmatise([form])
    return form if lemma == form or index.language.is_headword(form) else lemma


def lemmas_of(index: Index, form: str) -> set[str]:
    """The lemmas that a form may have, where the source did not say: *leaves* has two."""
    vocabulary = index.vocabulary
    entries = vocabulary.entries_of_form(form)
    words = vocabulary.entry_words[entries[vocabulary.entry_classes[entries] == 0]]
    lemmas = {vocabulary.words[word] for word in words}
    second = index.language.second_lemmas.get(form)
    return lemmas | {second} if lemmas and second else lemmas


def other_lemmas(index: Index, target: Target) -> list[str]:
    """Lemmas to which the target's own spelling belongs too, as *saw* belongs to *see*."""
    return sorted(lemmas_of(index, target.lemma) - {target.lemma})


def near_spellings(index: Index, word: str, most: int = 5) -> list[str]:
    """The corpus's words that are within two edits, the nearest and commonest first."""
    candidates = index.vocabulary.words[:_SPELLING_CANDIDATES]
    edits = 1 if len(word) < 5 else 2
    found = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=edits, limit=most)
    return [spelling for spelling, _, _ in found if spelling != word]


def cautions(
    index: Index, typed: str, target: Target, counts: Mapping[str, int]
) -> tuple[str, ...]:
    """Where the result may cover more, less or other than the user meant."""
    if target.forms is not None:
        return ()
    [form] = index.language.normalise([typed.strip().removesuffix(f".{target.pos}")])
    if has_punctuation(form) and form not in counts:
        return (f"Punctuation is not indexed, so {form!r} is read as {' '.join(target.words)!r}.",)
    notes = []
    if len(target.words) == 1 and form != target.lemma and form in counts:
        notes.append(
            f"{form!r} is read as a form of {target.lemma!r}. "
            f"For it alone, add {option('forms', [form])}."
        )
    notes += [
        f"{shared!r} is also a form of {other!r}, and those uses are counted here. "
        f"Choose other forms with {option('forms')}."
        for shared in counts
        if shared == target.lemma or shared in index.language.second_lemmas
        for other in sorted(lemmas_of(index, shared) - {target.lemma})
    ]
    notes += [
        f"{shared!r} is also another word, and is not counted here. "
        f"To cover it, add {option('forms', [*counts, shared])}."
        for shared in index.language.second_forms(target.lemma)
        if shared not in counts and lemmas_of(index, shared)
    ]
    return tuple(notes)


def absence(index: Index, typed: str, target: Target, where: Where | None) -> str:
    if where and (everywhere := len(find(index, target)[0])):
        part = described(where)
        return f"{typed!r} occurs {everywhere:,} times in the corpus, but never where {part}."
    if target.pos and (any_class := len(find(index, replace(target, pos=""))[0])):
        return f"{target.lemma!r} occurs {any_class:,} times in the corpus, but never as {typed!r}."
    if target.forms is not None:
        return f"No form given for {typed!r} is in the corpus: {', '.join(target.forms)}."
    near = near_spellings(index, target.lemma)
    return f"{typed!r} is not in the corpus." + f" Near spellings: {', '.join(near)}." * bool(near)
