"""What a user's word means in a corpus, and what to tell them where that is not plain."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA

from senseinduce.corpus.index import Index
from senseinduce.corpus.language import Language
from senseinduce.corpus.metadata import described
from senseinduce.corpus.occurrences import Where, find, has_punctuation
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.target import Target
from senseinduce.io.records import PARTS_OF_SPEECH, Document
from senseinduce.runtime.arrays import unpack_words
from senseinduce.runtime.reporting import option

_SPELLING_CANDIDATES = 200_000


def split(text: str, language: Language) -> list[str]:
    """The forms in a short text."""
    return language.normalise(_spellings(text, language))


def _spellings(text: str, language: Language) -> list[str]:
    if text.isalpha() and text.isascii():
        return [text]
    shard = Shard.of([Document(text, "")], replace(language, keep_case=True))
    entries = unpack_words(shard.entries)
    return [entries[token].partition("\t")[0] for token in shard.tokens.tolist()]


def resolve(index: Index, word: str, forms: Iterable[str] | None = None) -> Target:
    """Read a user's word as a lemma if it is one, and otherwise as a form of one."""
    language, vocabulary = index.language, index.vocabulary
    stem, _, pos = word.strip().rpartition(".")
    if not (stem and pos in PARTS_OF_SPEECH and len(stem.rpartition(".")[2]) > 1):
        stem, pos = word.strip(), ""
    stem = " ".join(stem.split())
    typed = split(stem, language)
    [name] = language.normalise([stem])
    if forms is not None:
        given = [" ".join(form.split()) for form in forms]
        wholes = [
            form for form in language.normalise(given) if len(vocabulary.entries_of_form(form))
        ]
        exact = dict.fromkeys([*(" ".join(split(form, language)) for form in given), *wholes])
        return Target(name, pos, tuple(typed), forms=tuple(exact))
    is_whole = typed != [name] and (
        vocabulary.word_id(name) is not None or len(vocabulary.entries_of_form(name)) > 0
    )
    if is_whole:  # the source has it as one word
        stem = name = _lemma(index, stem)
    lemmas = tuple(_lemma(index, spelling) for spelling in _spellings(stem, language))
    return Target(lemmas[0] if len(lemmas) == 1 and not is_whole else name, pos, lemmas)


def _lemma(index: Index, spelling: str) -> str:
    language, vocabulary = index.language, index.vocabulary
    [form] = language.normalise([spelling])
    entries = vocabulary.entries_of_form(form)
    is_annotated = vocabulary.entry_classes[entries].any()
    if language.capitalises_nouns and spelling.istitle():
        noun = language.lemma_of(spelling)
        tagged = entries[vocabulary.entry_classes[entries] == ord("n")]
        is_a_lemma = (vocabulary.entry_words[tagged] == vocabulary.word_id(form)).any()
        if not is_a_lemma and (noun == form or vocabulary.word_id(noun) is not None):
            return noun
    if vocabulary.word_id(form) is not None:
        return form
    if not len(entries):
        lemma = language.lemma_of(spelling)
    else:
        commonest = entries[vocabulary.entry_counts[entries].argmax()]
        lemma = vocabulary.words[int(vocabulary.entry_words[commonest])]
        if language.reads_case and not is_annotated and vocabulary.is_sure[entries].all():
            return lemma
    return form if lemma == form or language.is_headword(form) else lemma


def lemmas_of(index: Index, form: str) -> set[str]:
    """The lemmas that a form may have, where the source did not say: *leaves* has two."""
    vocabulary = index.vocabulary
    entries = vocabulary.entries_of_form(form)
    words = vocabulary.entry_words[entries[~vocabulary.is_sure[entries]]]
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
