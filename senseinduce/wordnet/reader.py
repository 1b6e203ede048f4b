"""From tokens to content words: compounds, then stop words, then lemmas."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from senseinduce.corpus.language import Language
from senseinduce.corpus.scanner import JOINED, PUNCTUATION, SPACE
from senseinduce.io.records import Document, Usage, word_class
from senseinduce.runtime.arrays import Array, offsets
from senseinduce.wordnet.lexicon import Lexicon, names_of
from senseinduce.wordnet.network import ADJECTIVE, ADVERB, NOUN, PARTS
from senseinduce.wordnet.text import LexicalText
from senseinduce.wordnet.tokens import LIGHT_VERBS, Tokens, without_auxiliaries

_PARTICLES = {"up", "down", "out", "off", "away", "over", "through", "around", "along"}

UNLISTED, ABSENT = -1, -2  # a usage's word is not in WordNet, or not in its text

Senses = tuple[int, ...]
Span = tuple[int, int, Senses]  # its first and last token


class Mark(NamedTuple):
    """A usage, in a document that holds its text from character `origin`."""

    usage: Usage
    document: int
    origin: int = 0


class Reader:
    """Finds the words of documents that WordNet has. `stop_words` replaces the built-in list."""

    def __init__(self, lexicon: Lexicon, stop_words: Iterable[str] | None = None) -> None:
        self.lexicon = lexicon
        self._language = Language.of(stop_words=stop_words)
        self._entry = cache(self._find_entry)

    def read(self, documents: Sequence[Document]) -> LexicalText:
        """Every word is a target, apart from auxiliaries."""
        tokens = Tokens(documents, self._language, self.lexicon)
        return without_auxiliaries(self._text(tokens, None)[0], tokens)

    def read_marked(
        self, documents: Sequence[Document], marks: Sequence[Mark]
    ) -> tuple[LexicalText, Array]:
        """Only the usages are targets. Also gives each one's word, or why it has none."""
        tokens = Tokens(documents, self._language, self.lexicon)
        words = np.full(len(marks), UNLISTED)
        targets = []
        for i, senses in enumerate(self._senses_of([mark.usage for mark in marks])):
            if senses and (span := self._locate(marks[i], senses, tokens)):
                targets.append((*span, senses))
                words[i] = 0
            elif senses:
                words[i] = ABSENT
        text, words[words == 0] = self._text(tokens, targets)
        return text, words

    def _text(self, tokens: Tokens, targets: list[Span] | None) -> tuple[LexicalText, Array]:
        """The text, and the index of each target into its words."""
        table: dict[Senses, int] = {(): 0}  # senses -> entry

        def number(senses: Senses) -> int:
            return table.setdefault(senses, len(table))

        fields = zip(tokens.forms, tokens.lemmas, tokens.parts, tokens.is_stop, strict=True)
        entries = np.array([number(self._entry(*each)) for each in fields], np.int64)[tokens.ids]
        is_free = np.ones(len(entries), bool)
        spans = list(targets or ())
        for first, last, _ in spans:
            is_free[first : last + 1] = False
        spans += self._compounds(tokens, is_free)
        for first, last, _ in spans:
            entries[first : last + 1] = 0

        singles = np.flatnonzero(entries)
        rows = np.array([(first, last, number(senses)) for first, last, senses in spans], np.int64)
        rows = np.vstack(
            [rows.reshape(-1, 3), np.column_stack([singles, singles, entries[singles]])]
        )
        order = np.argsort(rows[:, 0], kind="stable")
        marked = len(rows if targets is None else targets)
        firsts, lasts, entries = rows[order].T.copy()
        words = tokens.words(firsts, lasts, entries, is_target=order < marked)
        listed = np.array([sense for senses in table for sense in senses], np.int64)
        bounds = offsets([len(senses) for senses in table])
        text = LexicalText(self.lexicon, words, bounds, listed, tokens.relations)
        return text, np.argsort(order)[:marked]

    def _senses_of(self, usages: Sequence[Usage]) -> list[Senses]:
        """WordNet has both `make-up` and `make up`, so a usage's spelling counts."""
        words = list({(usage.lemma, usage.pos) for usage in usages})
        spaced = (" ".join(lemma.replace("_", " ").split()) for lemma, _ in words)
        lemmas = self._language.normalise(spaced)
        found = {}
        for word, lemma, name in zip(words, lemmas, names_of(lemmas), strict=True):
            senses = self._entry(name, name, word_class(word[1]), False)
            found[word] = tuple(s for s in senses if self.lexicon.lemma(s) == lemma) or senses
        return [found[usage.lemma, usage.pos] for usage in usages]

    def _locate(self, mark: Mark, senses: Senses, tokens: Tokens) -> tuple[int, int] | None:
        """A usage's first and last token: at its offsets, or else where its lemma first occurs."""
        usage, lexicon = mark.usage, self.lexicon

        def between(start: int, end: int) -> range:
            return tokens.between(mark.document, mark.origin + start, mark.origin + end)

        if usage.misplaced:
            return None
        if usage.start is not None and usage.end is not None:
            # A sign such as % is no token, and stands in the place of the one beside it.
            found = (
                between(usage.start, usage.end)
                or between(0, usage.end)[-1:]
                or between(usage.end, len(usage.text))[:1]
            )
            return (found[0], found[-1]) if found else None
        length = len(lexicon.names[lexicon.name_of[senses[0]]].split())
        for stretch in (between(*usage.within or (0, 0)), between(0, len(usage.text))):
            for first in range(stretch.start, stretch.stop - length + 1):
                form = " ".join(tokens.forms[id] for id in tokens.ids[first : first + length])
                if senses[0] in lexicon.readings(form):
                    return first, first + length - 1
        return None

    def _find_entry(self, form: str, lemma: str, pos: str, is_stop: bool) -> Senses:
        """A word's senses, commonest first. A part of speech overrules the built-in stop list."""
        if pos == "x" or (is_stop and self._language.stop_words is not None):
            return ()
        if is_stop and not pos:  # `was` and `does` are verbs, and never `WA` or `doe`
            verbs = {form, *(base for _, base in self.lexicon.bases(form))} & LIGHT_VERBS
            return tuple(sense for verb in verbs for sense in self.lexicon.senses(verb, "v"))
        parts = pos or PARTS
        return self._ordered(
            self.lexicon.senses(lemma, parts) or self.lexicon.readings(form, parts)
        )

    def _ordered(self, senses: list[int]) -> Senses:
        """WordNet's order within a lemma, and among lemmas the more tagged first."""
        if len(senses) < 2:
            return tuple(senses)
        names, parts, counts = self.lexicon.name_of.data, self.lexicon.pos.data, self.lexicon.counts
        totals: dict[tuple[int, int], int] = {}
        for sense, count in zip(senses, counts[senses].tolist(), strict=True):
            lemma = names[sense], parts[sense]
            totals[lemma] = totals.get(lemma, 0) + count
        return tuple(sorted(senses, key=lambda sense: -totals[names[sense], parts[sense]]))

    def _compounds(self, tokens: Tokens, is_free: Array) -> list[Span]:
        """From left to right, the longest run of tokens that is a phrase in the dictionary."""
        lexicon, forms = self.lexicon, tokens.forms
        variants = [{form, *(base for _, base in lexicon.bases(form))} for form in forms]
        seconds = [frozenset().union(*map(lexicon.followers, each)) for each in variants]
        joins = np.append(is_free & (tokens.gaps <= PUNCTUATION), False)
        ids, follows = tokens.ids.tolist(), joins.tolist()

        @cache
        def look_up(run: tuple[int, ...]) -> tuple[list[int], bool]:
            """The senses of some tokens together, and whether a longer phrase starts so."""
            rest = "".join(f" {forms[token]}" for token in run[1:])
            goes_on = any(lexicon.followers(first + rest) for first in variants[run[0]])
            return lexicon.readings(forms[run[0]] + rest), goes_on

        found: list[Span] = []
        taken = -1
        for first in np.flatnonzero(is_free & joins[1:]).tolist():
            if first <= taken or seconds[ids[first]].isdisjoint(variants[ids[first + 1]]):
                continue
            last, goes_on, longest = first, True, None
            while goes_on and follows[last + 1]:
                last += 1
                senses, goes_on = look_up(tuple(ids[first : last + 1]))
                if senses and (senses := self._plausible(senses, tokens, first, last)):
                    longest, taken = senses, last
            if longest:
                found.append((first, taken, self._ordered(longest)))
        return found

    def _plausible(self, senses: list[int], tokens: Tokens, first: int, last: int) -> list[int]:
        """Those of a phrase's senses that its punctuation, tags and stop words allow.

        WordNet lists `the hill` and `in this`, which are seldom meant. Unless it is written as
        one word, a phrase with a stop word at an end must have a content word too, and either be
        attested in SemCor or be a verb with a particle.
        """
        lexicon = self.lexicon
        gap = tokens.gaps[first + 1 : last + 1].max()
        ends = tokens.ids[first], tokens.ids[last]
        if gap > JOINED:  # U.S., St. Louis
            return [s for s in senses if gap == PUNCTUATION and "." in lexicon.lemma(s)]
        if gap == SPACE:  # `hot dogs` is not the verb `hot-dog`
            senses = [s for s in senses if "-" not in lexicon.lemma(s)] or senses
        senses = [s for s in senses if self._inflects_its_head(s, tokens, first)]
        tags = [tokens.parts[end] for end in ends]
        if any(tags):
            fits = {"v": tags[0] == "v", "n": "n" in tags and tags[1] != "v"}
            senses = [s for s in senses if fits.get(PARTS[lexicon.pos[s]], True)]
        if gap == JOINED or not any(tokens.is_stop[end] for end in ends):
            return senses
        if all(tokens.is_stop[id] for id in tokens.ids[first : last + 1]):
            return []
        if tokens.forms[ends[1]] in _PARTICLES and not tokens.is_stop[ends[0]]:
            return senses
        return senses if lexicon.counts[senses].any() else []

    def _inflects_its_head(self, sense: int, tokens: Tokens, first: int) -> bool:
        """`points of view` and `attorneys general` are plurals, and `cranes fly` is none."""
        lexicon, ids = self.lexicon, tokens.ids
        name = lexicon.names[lexicon.name_of[sense]]
        if lexicon.pos[sense] != NOUN or name.startswith(f"{tokens.forms[ids[first]]} "):
            return True
        second = tokens.forms[ids[first + 1]]
        senses = self._entry(second, "", "", tokens.is_stop[ids[first + 1]])
        return not senses or lexicon.pos[senses[0]] in (ADJECTIVE, ADVERB)
