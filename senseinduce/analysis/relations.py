"""The words that stand in a relation to a word's occurrences: by a parse, or else by position."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.corpus.occurrences import Occurrences
from senseinduce.corpus.scanner import JOINED, hash_words
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.stopwords import listed_stop_words
from senseinduce.graphs.coordination import conjunctions_of
from senseinduce.io.records import PARTS_OF_SPEECH
from senseinduce.runtime.arrays import Array, unpack_words

COORDINATION = "and/or"
# What a dependent is to the word, what the word is to its head, and the labels of such arcs in
# Universal Dependencies, ClearNLP (spaCy's English) and TIGER (its German).
_GRAMMAR = [
    ("modifiers", "modifies", "amod compound nn advmod nmod flat nk mo pnc npadvmod"),
    ("objects", "object of", "obj dobj oa oa2 og nsubj:pass nsubjpass"),
    ("subjects", "subject of", "nsubj sb"),
    ("indirect objects", "indirect object of", "iobj dative da obl:arg"),
    ("complements", "complement of", "xcomp acomp attr oprd pd"),
    ("possessors", "possessor of", "nmod:poss poss ag"),
    (COORDINATION, COORDINATION, "conj cj"),
]
_KINDS = {label: kind for kind, (*_, labels) in enumerate(_GRAMMAR) for label in labels.split()}
_OBLIQUES = ("nmod", "obl", "pobj", "nk")  # what a preposition may introduce
_LINKS = ("prep", "agent", "dative", "mnr", "mo", "op", "pg", "sbp", "cvc", "cd")
_UNTELLING = """acl advcl app appos aux auxpass case cc ccomp clf cm compound:prt cop cp csubj
    csubjpass dep det discourse dislocated ep expl fixed goeswith intj list mark meta neg ng nummod
    oc orphan par parataxis pcomp pm preconj predet prt punct quantmod rc re relcl reparandum root
    svp vocative""".split()  # noqa: SIM905
_SPAN = 4  # tokens on each side, where there is no parse
_POSITIONS = ("word before", "word after", "further before", "further after")
# The order of a sketch. Prepositions and labels of other schemes come after these.
ORDER = list(dict.fromkeys([*_POSITIONS, *(name for row in _GRAMMAR for name in row[:2])]))


class Pairs(NamedTuple):
    """Occurrences, each with a content word that it has one relation to."""

    relation: str
    rows: Array  # [pair] an index into the occurrences
    tokens: Array  # [pair] the other word's position in the shard
    words: Array  # [pair] its id in the vocabulary


def related(index: Index, found: Occurrences, lemma: str) -> Iterator[Pairs]:
    """The pairs of one shard at a time, so a relation may come more than once."""
    vocabulary, is_content = index.vocabulary, _content_entries(index)
    for number, rows in found.by_shard():
        shard, entries = index.shard(number), vocabulary.entries_of_shard(number)
        is_parsed = _are_parsed(shard, found.firsts[rows])
        for ours, search in (rows[is_parsed], _by_arcs), (rows[~is_parsed], _by_position):
            arcs = search(index, number, found[ours], lemma) if len(ours) else ()
            for relation, members, tokens in arcs:
                others = entries[shard.tokens[tokens]]
                kept = is_content[others]
                words = vocabulary.entry_words[others[kept]]
                yield Pairs(relation, ours[members[kept]], tokens[kept], words)


def _are_parsed(shard: Shard, tokens: Array) -> Array:
    """Whether each token's document has any arc: an index may hold plain text beside a treebank."""
    arcs_before = np.flatnonzero(shard.heads >= 0).searchsorted(shard.document_bounds)
    return np.asarray(np.diff(arcs_before)[shard.document_of(tokens)] > 0)


def _content_entries(index: Index) -> Array:
    """[entry] whether it is no function word, however rare. A part of speech overrules a list."""
    vocabulary, language = index.vocabulary, index.language
    listed = listed_stop_words(language.code) if language.stop_words is None else ()
    is_listed = np.isin(vocabulary.word_hashes, hash_words(["", *listed]))[vocabulary.entry_words]
    classes = vocabulary.entry_classes
    is_open = np.isin(classes, list(b"nva")) | (~is_listed & (classes != ord("x")))
    return np.asarray(vocabulary.is_content[vocabulary.entry_words] & is_open)


def _by_position(
    index: Index, number: int, found: Occurrences, lemma: str
) -> Iterator[tuple[str, Array, Array]]:
    """Outwards from the word, up to any punctuation. A conjunction ends the walk."""
    shard, words = index.shard(number), index.words_of_shard(number)
    conjunctions = conjunctions_of(index)
    for side, step, edges in (("before", -1, found.firsts), ("after", 1, found.lasts)):
        rows, is_conjoined = np.arange(len(found)), np.zeros(len(found), bool)
        for distance in range(1, _SPAN + 1):
            rows = rows[np.isin(edges[rows] + step * distance, (-1, len(shard.gaps)), invert=True)]
            rows = rows[shard.gaps[edges[rows] + step * distance + (step < 0)] <= JOINED]
            tokens = edges[rows] + step * distance
            joined = is_conjoined[rows]
            yield COORDINATION, rows[joined], tokens[joined]
            yield f"{'word' if distance == 1 else 'further'} {side}", rows[~joined], tokens[~joined]
            is_conjoined[rows] = np.isin(words[shard.tokens[tokens]], conjunctions)
            rows = rows[~joined & (~is_conjoined[rows] | (distance == 1))]


def _by_arcs(
    index: Index, number: int, found: Occurrences, lemma: str
) -> Iterator[tuple[str, Array, Array]]:
    shard, vocabulary = index.shard(number), index.vocabulary
    labels = [label.lower() for label in unpack_words(shard.relation_names)]
    entries = vocabulary.entries_of_shard(number)
    is_open = np.isin(vocabulary.entry_classes[entries], list(map(ord, PARTS_OF_SPEECH)))
    heads, prepositions = _between_content_words(shard, labels, is_open)
    owners = np.full(len(heads) + 1, -1)  # [token] its occurrence; the last is for no head
    for step in range(int((found.lasts - found.firsts).max()) + 1):
        owners[np.minimum(found.firsts + step, found.lasts)] = np.arange(len(found))
    dependents = np.flatnonzero((heads >= 0) & (owners[:-1] != owners[heads]))
    for is_head in (True, False):
        arcs = dependents[owners[heads[dependents] if is_head else dependents] >= 0]
        ours, others = (heads[arcs], arcs) if is_head else (arcs, heads[arcs])
        markers = prepositions[arcs]
        markers = np.where(markers < 0, -1, index.words_of_shard(number)[shard.tokens[markers]])
        keys = np.column_stack([shard.relations[arcs], markers])
        kinds, kind_of = np.unique(keys, axis=0, return_inverse=True)
        for kind, (label, marker) in enumerate(kinds.tolist()):
            preposition = vocabulary.words[marker] if marker >= 0 else ""
            if name := _name(labels[label], preposition, lemma, is_head):
                yield name, owners[ours[kind_of == kind]], others[kind_of == kind]


def _between_content_words(shard: Shard, labels: list[str], is_open: Array) -> tuple[Array, Array]:
    """[token] its head, past any preposition or conjunction; and its preposition, or -1.

    Universal Dependencies hangs a preposition from its noun. Other schemes do the opposite.
    """

    def labelled(*wanted: str) -> Array:
        return np.isin([label.partition(":")[0] for label in labels], wanted)[shard.relations]

    heads, prepositions = shard.heads.copy(), np.full(len(shard.heads), -1, np.int32)
    has_head = heads >= 0
    cases = np.flatnonzero(labelled("case") & has_head)
    prepositions[heads[cases]] = cases
    is_link = labelled(*_LINKS) & ~is_open[shard.tokens]
    linked = np.flatnonzero(labelled("pobj", "nk", "cj") & has_head & is_link[heads])
    prepositions[linked], heads[linked] = shard.heads[linked], shard.heads[shard.heads[linked]]
    return heads, prepositions


def _name(label: str, preposition: str, lemma: str, is_head: bool) -> str:
    """What to call the word's dependent, or its head; nothing where the arc says little."""
    general = label.partition(":")[0]
    if preposition and general in _OBLIQUES and label != "nmod:poss":
        return f"{lemma} {preposition} …" if is_head else f"… {preposition} {lemma}"
    if label in _UNTELLING or general in (*_UNTELLING, ""):
        return ""
    if (kind := _KINDS.get(label, _KINDS.get(general))) is not None:
        return _GRAMMAR[kind][not is_head]
    if general in (*_OBLIQUES, *_LINKS):
        return ""
    return general if is_head else f"{general} of"
