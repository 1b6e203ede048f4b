"""How senses change over time, between genres, or between corpora."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from senseinduce.analysis.change.groups import divide
from senseinduce.analysis.change.results import Changes, WordChange
from senseinduce.analysis.change.sampling import Comparison
from senseinduce.analysis.change.screening import screen
from senseinduce.analysis.change.statistics import significance_level
from senseinduce.analysis.change.study import Study, status_of
from senseinduce.analysis.change.texts import Text, open_texts
from senseinduce.corpus.index import Corpus, Index
from senseinduce.corpus.inputs import Inputs, Reading, check_keywords, open_corpus
from senseinduce.corpus.language import Language
from senseinduce.io.frames import library_in
from senseinduce.io.given import as_words
from senseinduce.io.outputs import CHANGES, TABLES, Output
from senseinduce.methods.base import Method
from senseinduce.methods.inducer import check_numbers, content_words
from senseinduce.runtime.errors import ModelError, SettingError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.parallel import parallel_map, serial_blas
from senseinduce.runtime.reporting import counted, listed, note, option
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.word import Word
from senseinduce.workflows.induce import forms_by_word, methods_for
lazy from senseinduce.io.writing import write_table
lazy from senseinduce.viz.change_report import write_report
lazy from senseinduce.viz.figure import write_figure, write_pages
lazy from senseinduce.viz.timeline import timeline
lazy from senseinduce.workflows.viz import draw

LIMIT, TOP = 2000, 30  # words of a corpus to screen, and to list
_CANDIDATES = 100  # of those, to read
_USAGES, _IN_A_GROUP, _FEWEST_IN_A_GROUP = 1000, 200, 20
_USAGES_IN_A_RANKING, _MOST_USAGES = 120, 5000


def change(
    source: Inputs,
    words: str | Iterable[str] | None = None,
    *,
    by: str | None = None,
    periods: str | Iterable[str | int | range] | None = None,
    against: Inputs | None = None,
    forms: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    follow: Inventory | PathLike | None = None,
    top: int | None = None,
    limit: int | None = None,
    sample: int | None = None,
    method: str | None = None,
    senses: int | None = None,
    seed: int = 0,
    background: Index | Corpus | None = None,
    lang: str | Language | None = None,
    settings: Mapping[str, Any] | None = None,
    preset: str = "default",
    **reading: Unpack[Reading],
) -> Changes:
    """Find how words' senses differ between periods, genres or corpora.

    Each word gets one set of senses over all groups. What all words share between the groups is
    taken for style, and left out. At most 5% of the words called changed should be so by chance.

    Args:
        source: An index, a corpus, or a table of usages.
        words: By default every word of a table; or the words of a corpus that changed most.
        by: The metadata field that makes the groups. Dates and numbers get round periods.
        periods: The groups, as values or ranges of that field: `"1790..1899,1945..2021"`.
        against: In place of `by`, another corpus to compare with.
        follow: An inventory whose senses, as edited, are counted in place of new ones. The words
            are then its own, by default all.
        top: How many words to return: of a corpus, 30 by default.
        limit: How many of a corpus's commonest words to screen: 2,000 by default.
        sample: The most usages of a word to read from each group: up to 200 by default.
        forms, method, senses, seed, background, lang, settings, preset, **reading: As for `induce`.

    Returns:
        The words, the most changed first. One that could not be compared has no score, and is last.

    Raises:
        UnknownWordError: None of the words is in the text.

    >>> [bass] = si.change(index, "bass", by="year", periods="2015..2019,2020..2024")
    >>> bass.changed, list(bass.senses[0].shares)
    (False, ['2015..2019', '2020..2024'])
    """
    check_keywords(reading)
    check_numbers(senses, seed)
    _check(by, periods, against, top=top, limit=limit, sample=sample)
    methods, typed = (
        methods_for(method, settings, preset),
        [] if words is None else as_words(words),
    )
    if words is not None and not typed:
        raise UnknownWordError("Name at least one word; or leave out the list, to rank them all.")
    forms = forms_by_word(typed, forms)
    followed = None if follow is None else as_inventory(follow)
    if followed and (forms or senses):
        raise SettingError(
            f"{option('follow')} gives the senses and their forms. "
            f"Leave out {option('senses')} and {option('forms')}."
        )
    sources = [source] if against is None else [against, source]
    texts = open_texts(sources, lang, reading)
    own = texts[-1]
    if by:
        field = own.index.field(by)
        comparison = Comparison.within(own, field, divide(field, _periods(periods)), seed)
    else:
        comparison = Comparison.between(dict(zip(_names(sources), texts, strict=True)), seed)
    comparison.report_thin_groups()
    lender = max((text.index for text in texts), key=lambda index: index.vocabulary.tokens)
    lender = lender if background is None else open_corpus(own.index, background)[1]

    is_ranking, groups = not (typed or own.table or followed), comparison.groups
    usages = _USAGES_IN_A_RANKING if is_ranking else _USAGES
    size = sample or min(max(usages // len(groups), _FEWEST_IN_A_GROUP), _IN_A_GROUP)
    if size * len(groups) > _MOST_USAGES:
        raise SettingError(
            f"{size:,} usages from each of {len(groups)} groups are over the limit of "
            f"{_MOST_USAGES:,} a word. Give a smaller {option('sample')}."
        )
    left_out: dict[str, list[str]] = {}
    chosen, screened = [], 0
    if followed:
        followed.language.check_matches(own.index.language, "The corpus", "the inventory")
        chosen = followed.choose(typed)
    elif typed:
        chosen = _named(texts, typed, forms)
    elif own.table:
        chosen = list(map(own.word, own.table.usages))
    with serial_blas():
        usable = _usable(methods, lender)
        study = Study(comparison, usable, lender, senses, size, not is_ranking, followed)
        if is_ranking:
            top = top or TOP
            chosen, screened, left_out = _candidates(study, limit or LIMIT, top)
        found, tested = _studied(study, chosen, screened)
    return Changes(
        words=tuple(found[:top]),
        groups=groups.names,
        is_ordered=groups.is_ordered,
        by=by,
        method=study.method.name,
        tested=tested,
        left_out=left_out,
        library=library_in(source),
    )


def write_changes(changes: Changes, path: PathLike | Output, *, replace: bool = False) -> None:
    """Write what `change` found.

    Args:
        path: .html is a report, in which a click on a period shows its lines. .png and .svg are a
            figure of the first 12 words, and .pdf has a page for each word. .csv, .tsv, .xlsx,
            .jsonl and .parquet have a row for each sense in each group.
        replace: Overwrites a file that is not an unchanged output of senseinduce.

    >>> si.write_changes(si.change(index, "bass", by="genre"), "bass.html")
    """
    output = path if isinstance(path, Output) else Output(path, CHANGES, replace=replace)
    if output.extension + output.compression in TABLES.endings:
        write_table(changes.rows(), output)
        return
    with output.draft() as draft:
        if output.extension == ".html":
            write_report(changes, draft)
        elif output.extension == ".pdf" and changes:
            write_pages((timeline(word, changes.is_ordered) for word in changes), draft)
        else:
            write_figure(draw(changes), draft, output.extension[1:], dpi=150)


def _check(by: str | None, periods: object, against: object, **numbers: int | None) -> None:
    if bool(by) == (against is not None):
        raise SettingError(
            f"Say what to compare, with one of {option('by', 'FIELD')} and "
            f"{option('against', 'OTHER')}."
        )
    if periods is not None and not by:
        raise SettingError(
            f"{option('periods')} divides the field of {option('by')}. Leave it out."
        )
    for name, number in numbers.items():
        least, most = (10, _MOST_USAGES) if name == "sample" else (1, 1_000_000)
        if number is not None and not least <= number <= most:
            raise SettingError(f"The {name} is {number}; it must be from {least} to {most:,}.")


def _periods(given: str | Iterable[str | int | range] | None) -> list[str] | None:
    if given is None:
        return None
    each = given.split(",") if isinstance(given, str) else given
    spelled = (f"{p.start}..{p.stop - 1}" if isinstance(p, range) else str(p).strip() for p in each)
    return list(filter(None, spelled))


def _names(sources: Sequence[object]) -> list[str]:
    """Those of their files, where these tell them apart."""
    names = [Path(s).absolute().name for s in sources if isinstance(s, str | os.PathLike)]
    return names if len(set(names) - {"", "-"}) == 2 else ["other", "this"]


def _named(
    texts: Sequence[Text], typed: Sequence[str], forms: Mapping[str, Sequence[str]]
) -> list[Word]:
    found: dict[str, Word] = {}
    absent = []
    for each in typed:
        meant = [text.words_for(each, forms.get(each)) for text in reversed(texts)]
        if present := next(filter(None, ([w for w in own if w.count] for own in meant)), None):
            found |= {word.name: word for word in present}
        else:
            absent.append(texts[-1].absence(each, meant[0][0].target))
    if not found:
        raise UnknownWordError("\n".join(absent))
    for message in absent:
        note(message)
    return list(found.values())


def _candidates(study: Study, limit: int, top: int) -> tuple[list[Word], int, dict[str, list[str]]]:
    """The words worth reading; how many could be compared; and the rest, by why they could not."""
    comparison = study.comparison
    targets = content_words(comparison.index, limit)
    kept, compared, others = screen(comparison, targets, study.viewpoint, max(_CANDIDATES, top))
    left_out: dict[str, list[str]] = {}
    for target, counts in others.items():
        left_out.setdefault(status_of(counts), []).append(target.name)
    reasons = {
        "absent": "in one group at most",
        "too little text": "too rare in all groups but one",
    }
    for status, names in left_out.items():
        note(
            f"Not compared, as {reasons[status]}: {counted(len(names), 'word')} ({listed(names)})."
        )
    own = comparison.texts[-1].text
    return list(map(own.word, kept)), compared, left_out


def _usable(methods: Sequence[Method], lender: Index) -> Method:
    """The first, unless its language model cannot be had."""
    try:
        methods[0].prepare(lender)
    except ModelError as error:
        if len(methods) == 1:
            raise
        note(f"{error}\nGoing on with counts ({methods[1].name}), which are less accurate.")
        return _usable(methods[1:], lender)
    return methods[0]


def _studied(study: Study, words: Sequence[Word], screened: int) -> tuple[list[WordChange], int]:
    """In order, and judged among all that were tested. One that the screen dropped counts too."""
    if not study.style.words:
        note("There is too little text to learn the groups' style from, so none is taken out.")

    def studied(word: Word) -> WordChange:
        return study.word(word, screened or len(words))

    found = list(parallel_map(studied, words, "Comparing"))
    tested = screened or sum(each.score is not None for each in found)
    level = significance_level(np.array([each.p_value for each in found]), max(tested, 1))
    found.sort(key=lambda each: (each.score is None, -(each.score or 0), each.word.name))
    return [each.judged(level) for each in found], tested
