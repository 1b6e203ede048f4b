"""The WordNet database: its lemmas, synsets, sense keys and relations."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from senseinduce.io.labelling import parse_key
from senseinduce.runtime.errors import InputError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.wordnet.files import Lines, how_to_install, locate
lazy from senseinduce.corpus.language import Language

FILE_OF_POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
DIGIT_OF_TYPE = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}

# Pointer symbols, as the files write them.
HYPERNYMS = ("@", "@i")
HYPONYMS = ("~", "~i")

# Regular inflections: an ending, and what replaces it in the lemma.
ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh oes:o men:man ies:y",
    "v": "s: ies:y es:e es: ied:y ed:e ed: cked:c ing:e ing: cking:c",
    "a": "er: est: er:e est:e ier:y iest:y",
    "r": "",
}
_RULES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in ENDINGS.items()}
_DOUBLED = {  # the consonant before an ending: gutted, gladder
    pos: re.compile(rf"(.*[aeiou]([bdgklmnprtvsz]))\2(?:{endings})")
    for pos, endings in {"v": "ed|ing", "a": "er|est"}.items()
}
# `resold` inflects as `sold` does.
_PREFIX = re.compile("(re|un(?:der)?|mis|dis|over|out|pre|fore)(.+)")
# What an irregular form looks like in each part of speech, for a database that lists none.
_PLURAL, _COMPARED = "[aixs]|men|dren|xen|ice|feet|teeth|geese|people|ae|him", "er|est|worse|worst"
_IRREGULAR = {
    "n": f".*({_PLURAL})",
    "v": f".*s|(?!.*({_PLURAL}|{_COMPARED})$).*",
    "a": f".*({_COMPARED})",
    "r": f".*({_COMPARED})",
}
_PASTS = {  # those that the lemmatiser takes for words in their own right
    "awoken": "awake", "bade": "bid", "bent": "bend", "broke": "break", "dove": "dive",
    "rung": "ring", "shook": "shake", "slew": "slay", "spelt": "spell", "trod": "tread",
}  # fmt: skip
_MARKER = re.compile(r"\((a|p|ip)\)")  # where an adjective can stand
_FIRST_EXAMPLE = re.compile(r'[;:] *"')
_QUOTED = re.compile(r'"([^"]+)"')


@dataclass(frozen=True, eq=False, slots=True)
class Synset:
    """A concept and the words for it. One database gives one object for each, so `is` compares.

    Attributes:
        pos: n, v, a or r.
        words: In WordNet's case, with spaces in phrases.
        gloss: The definition alone.
        examples: The sentences that follow it.

    >>> wordnet.synset("crane%1:05:00::").gloss[:29]
    'large long-necked wading bird'
    """

    pos: str
    words: tuple[str, ...]
    gloss: str
    examples: tuple[str, ...] = field(repr=False)
    # What follows is private to one copy of the database: never store it.
    offset: int = field(repr=False)
    key_parts: tuple[int, int, tuple[int, ...]] = field(repr=False)  # type, file, each word's id
    pointers: tuple[tuple[str, str, int], ...] = field(repr=False)  # symbol, pos, offset


class WordNet:
    """Princeton's WordNet, Debian's or NLTK's copy of it, or Open English WordNet in WNDB form.

    Wherever a method takes `pos`, it is n, v, a or r; anything else stands for all four.

    Args:
        path: A folder or a zip. Without it, WNSEARCHDIR and then the usual places are tried.

    >>> bird = wordnet.synset("crane%1:05:00::")
    >>> bird in wordnet.synsets("cranes", "n"), list(wordnet.ancestors(bird))[1].words[0]
    (True, 'wading bird')
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.folder = locate(path)
        # Cached for each instance, so that the caches go when it does.
        self.file = cache(self._file)
        self.synset_at = cache(self._synset_at)
        self._offsets = cache(self._read_offsets)
        self._lemmas = cache(self._find_lemmas)
        self._exceptions = cache(self._read_exceptions)

    def __repr__(self) -> str:
        return f"WordNet({str(self.folder)!r})"

    def lemmas(self, word: str, pos: str = "") -> list[str]:
        """Find the entries that a word could be a form of.

        Args:
            word: Any form, in any case.
            pos: Keeps to this part of speech.

        Returns:
            The lemmas. The word itself is first, if it has an entry.

        >>> wordnet.lemmas("axes", "n")
        ['ax', 'axis']
        """
        found = (lemma for p in _parts(pos) for lemma in self._lemmas(_entry(word), p))
        return [lemma.replace("_", " ") for lemma in dict.fromkeys(found)]

    def uninflected(self, form: str, pos: str) -> list[str]:
        """Undo an inflection. The results need not have an entry.

        Args:
            form: In lower case.
            pos: n, v, a or r.

        Returns:
            What the form would be an inflection of.

        >>> wordnet.uninflected("geese", "n")
        ['goose']
        """
        exceptions = self._exceptions(pos)
        if irregular := exceptions.get(form):
            return irregular
        if form.endswith("ss"):  # `boss` is not the plural of the genus Bos
            return []
        bases = [form.removesuffix(old) + new for old, new in _RULES[pos] if form.endswith(old)]
        # The lists of exceptions have gaps, and some databases come without them.
        if pos in _DOUBLED and (doubled := _DOUBLED[pos].fullmatch(form)):
            if not any(self._offsets(base, pos) for base in bases):  # `butted` is from `butt`
                bases.append(doubled[1])
        elif pos == "v" and (prefixed := _PREFIX.fullmatch(form)):
            bases += [prefixed[1] + base for base in exceptions.get(prefixed[2], ())]
        if not exceptions and re.fullmatch(_IRREGULAR[pos], form):
            bases = [lemma for lemma in _lemmatised(form) if lemma not in (form, *bases)] + bases
        return bases

    def synsets(self, word: str, pos: str = "") -> list[Synset]:
        """Look up a word's synsets.

        Args:
            word, pos: As for `senses`.

        Returns:
            The synsets, the commonest first.

        >>> wordnet.synsets("dogs", "n")[0].words[1]
        'domestic dog'
        """
        return list(dict.fromkeys(synset for _, synset in self._look_up(word, pos)))

    def senses(self, word: str, pos: str = "") -> dict[str, Synset]:
        """Look up a word's senses.

        Args:
            word: A lemma or, if it has no entry, an inflected form.
            pos: Keeps to this part of speech.

        Returns:
            Each synset under its sense key, the commonest first.

        >>> list(wordnet.senses("canoes", "n"))
        ['canoe%1:06:00::']
        """
        return {self.key(synset, lemma): synset for lemma, synset in self._look_up(word, pos)}

    def synset(self, key: str) -> Synset:
        """Look up a sense key.

        Args:
            key: One that this database lacks raises `UnknownWordError`.

        Returns:
            The synset that it names.

        >>> wordnet.synset("canoe%1:06:00::").words
        ('canoe',)
        """
        word = parse_key(key)
        if word and (found := self.senses(*word).get(key.lower())):
            return found
        raise UnknownWordError(
            f"The WordNet in {self.folder} has no sense {key!r}. Is the key from another version?"
        )

    def key(self, synset: Synset, lemma: str) -> str:
        """Name one sense of a word.

        Args:
            synset: The concept.
            lemma: One of its words.

        Returns:
            The sense key.

        >>> wordnet.key(wordnet.synsets("canoe")[0], "canoe")
        'canoe%1:06:00::'
        """
        entry = _entry(lemma)
        kind, lexicographer_file, ids = synset.key_parts
        # Open English WordNet has keys that its data files cannot spell, so the list comes first.
        for line in self.file("index.sense").starting(f"{entry}%{kind}:"):
            if f" {synset.offset:08} " in line:
                return line.split()[0]
        number = ids[[_entry(word) for word in synset.words].index(entry)]
        head = ":"
        if kind == DIGIT_OF_TYPE["s"]:
            centre = self.related(synset, "&")[0]
            head = f"{_entry(centre.words[0])}:{centre.key_parts[2][0]:02}"
        return f"{entry}%{kind}:{lexicographer_file:02}:{number:02}:{head}"

    def all_synsets(self) -> Iterator[Synset]:
        """Read every synset, which takes seconds.

        Returns:
            Nouns, verbs, adjectives and adverbs, in the files' order.

        >>> next(wordnet.all_synsets()).words
        ('entity',)
        """
        for pos, name in FILE_OF_POS.items():
            for offset in re.findall(rb"(?m)^\d{8}", self.file(f"data.{name}").text):
                yield self.synset_at(pos, int(offset))

    def all_senses(self) -> Iterator[tuple[str, int, int]]:
        """List every sense.

        Returns:
            Its key, its synset's offset, and its rank among its word's senses, from 0.

        >>> next(rank for key, _, rank in wordnet.all_senses() if key.startswith("abacus%"))
        1
        """
        if listed := self.file("index.sense").text:
            for key, offset, number in re.findall(r"(?m)^(\S+) (\d+) (\d+)", str(listed, "utf-8")):
                yield key, int(offset), int(number) - 1
            return
        for pos, name in FILE_OF_POS.items():
            for entry in re.findall(r"(?m)^\S+", str(self.file(f"index.{name}").text, "utf-8")):
                for rank, (key, synset) in enumerate(self.senses(entry, pos).items()):
                    yield key, synset.offset, rank

    def related(self, synset: Synset, *symbols: str) -> list[Synset]:
        """Follow a synset's pointers.

        Args:
            synset: Where to start.
            *symbols: The kinds of pointer, such as `*HYPERNYMS`; by default, all.

        Returns:
            The synsets that they lead to, each once.

        >>> wordnet.related(wordnet.synsets("canoe")[0], "@")[0].words
        ('small boat',)
        """
        targets = (
            self.synset_at(pos, offset)
            for symbol, pos, offset in synset.pointers
            if not symbols or symbol in symbols
        )
        return list(dict.fromkeys(targets))

    def ancestors(self, synset: Synset) -> dict[Synset, int]:
        """Climb the is-a links.

        Args:
            synset: Where to start.

        Returns:
            The synset and all above it, nearest first, each with the fewest steps that reach it.

        >>> list(wordnet.ancestors(wordnet.synsets("canoe")[0]))[-1].words
        ('entity',)
        """
        return steps_from(synset, lambda below: self.related(below, *HYPERNYMS))

    def tag_counts(self, pos: str = "") -> Iterator[tuple[str, int]]:
        """Read how often each sense is tagged in SemCor.

        Args:
            pos: Keeps to this part of speech.

        Returns:
            The key and the count of each sense that is tagged at all.

        >>> dict(wordnet.tag_counts("n"))["dog%1:05:00::"]
        42
        """
        listed = self.file("index.sense").text
        pattern = rb"(?m)^(\S+) \d+ \d+ ([1-9]\d*)" if listed else rb"(?m)^(\S+) \d+ (\d+)"
        for key, count in re.findall(pattern, listed or self.file("cntlist.rev").text):
            word = parse_key(key.decode())
            if word and word[1] in _parts(pos):
                yield key.decode(), int(count)

    def _look_up(self, word: str, pos: str) -> list[tuple[str, Synset]]:
        entry = _entry(word)
        entries = [(entry, p) for p in _parts(pos) if self._offsets(entry, p)] or [
            (lemma, p) for p in _parts(pos) for lemma in self._lemmas(entry, p)
        ]
        return [
            (e, self.synset_at(p, offset)) for e, p in entries for offset in self._offsets(e, p)
        ]

    def _file(self, name: str) -> Lines:
        optional = name in ("index.sense", "cntlist.rev") or name.endswith(".exc")
        return Lines(self.folder / name, optional=optional)

    def _read_offsets(self, entry: str, pos: str) -> tuple[int, ...]:
        for line in self.file(f"index.{FILE_OF_POS[pos]}").starting(f"{entry} {pos} "):
            return tuple(map(int, re.findall(r" (\d{8})\b", line)))
        return ()

    def _find_lemmas(self, entry: str, pos: str) -> tuple[str, ...]:
        candidates = dict.fromkeys([entry, *self.uninflected(entry, pos)])
        return tuple(lemma for lemma in candidates if self._offsets(lemma, pos))

    def _read_exceptions(self, pos: str) -> dict[str, list[str]]:
        lemmas: dict[str, list[str]] = {}
        for line in self.file(f"{FILE_OF_POS[pos]}.exc").starting(""):
            form, _, rest = line.partition(" ")
            lemmas.setdefault(form, []).extend(rest.split())
        return lemmas

    def _synset_at(self, pos: str, offset: int) -> Synset:
        name = f"data.{FILE_OF_POS[pos]}"
        try:
            return _parse(self.file(name).at(offset), pos, offset)
        except (ValueError, IndexError, KeyError) as error:
            raise InputError(
                f"{self.folder / name} has no synset at byte {offset}: the file is cut short, "
                f"from another release than its index, or has new line endings. {how_to_install()}"
            ) from error


def open_wordnet(wordnet: WordNet | PathLike | None) -> WordNet:
    return wordnet if isinstance(wordnet, WordNet) else WordNet(wordnet)


def steps_from[T](start: T, links: Callable[[T], list[T]], most: float = math.inf) -> dict[T, int]:
    """All that is within `most` links of the start, nearest first, with its distance."""
    steps = {start: 0}
    queue = [start]
    for here in queue:
        for there in links(here) if steps[here] < most else ():
            if there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def _parse(line: str, pos: str, offset: int) -> Synset:
    """`offset file type n (word id)... n (symbol offset pos words)... | gloss; "example"...`"""
    head, _, text = line.partition("|")
    start, lexicographer_file, kind, n_words, *fields = head.split()
    if int(start) != offset:
        raise ValueError(start)
    end = 2 * int(n_words, 16)
    words = [_MARKER.sub("", word).replace("_", " ") for word in fields[:end:2]]
    ids = tuple([int(number, 16) for number in fields[1:end:2]])
    links = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    parts = "".join(links[2::4]).replace("s", "a")
    gloss = _FIRST_EXAMPLE.split(text, 1)[0]
    return Synset(
        pos=pos,
        words=tuple(words),
        gloss=gloss.strip("; \r"),
        examples=tuple(_QUOTED.findall(text, len(gloss))),
        offset=offset,
        key_parts=(DIGIT_OF_TYPE[kind], int(lexicographer_file), ids),
        pointers=tuple(zip(links[::4], parts, map(int, links[1::4]), strict=True)),
    )


def _lemmatised(form: str) -> list[str]:
    english = Language()
    return [*english.lemmatise([form]), (_PASTS.get(form) or english.second_lemmas.get(form, form))]


def _parts(pos: str) -> tuple[str, ...]:
    return (pos,) if pos in FILE_OF_POS else tuple(FILE_OF_POS)


def _entry(word: str) -> str:
    return "_".join(word.lower().split())
