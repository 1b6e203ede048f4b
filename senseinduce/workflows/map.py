"""Mapping an inventory's senses to WordNet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from senseinduce.runtime.errors import InputError, UnknownWordError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, progress
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.sense import Match, Sense
from senseinduce.senses.word import Word
from senseinduce.wordnet import Aligner, Evidence, WordNet, class_name, sense_matrix
from senseinduce.wordnet.alignment import THRESHOLD, Vectors
from senseinduce.wordnet.supervised import SenseMatrix
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.corpus.inputs import open_index
lazy from senseinduce.io.labelling import heaviest, read_labelled
lazy from senseinduce.vectors.space import Space
lazy from senseinduce.workflows.tag import as_labelling

_NAMING_WORDS = 8  # more of the related words give a vaguer class


def map_senses(
    senses: Inventory | PathLike,
    words: str | Iterable[str] | None = None,
    *,
    wordnet: WordNet | PathLike | None = None,
    labels: PathLike | None = None,
    key: PathLike | None = None,
    index: Index | PathLike | None = None,
    threshold: float = THRESHOLD,
    measure: str | None = None,
) -> Inventory:
    """A copy of the inventory in which `words`, by default all, are mapped. Nothing is saved.

    Each sense gets `wordnet`, which is None for a candidate new sense, and `class_name`; each
    word gets `unseen`, WordNet's other senses. With `labels`, a file of labelled usages, a sense
    that some of them fall in takes their commonest label. `key` holds the labels where the usages
    do not. `index` lends its word space, for an inventory that has none. `measure` names the
    relatedness by which related words are compared with synsets.
    """
    inventory = open_english(senses)
    names = [words] if isinstance(words, str) else words or inventory
    chosen = list(dict.fromkeys(inventory[name] for name in names))
    wordnet = open_wordnet(wordnet)
    aligner = Aligner(wordnet, _vectors(inventory, index), threshold=threshold, measure=measure)
    if key and not labels:
        raise InputError(f"{key} labels usages, so give those too, with --labels.")
    matrix = _matrix(inventory, labels, key) if labels else {}

    mapped = []
    with progress("Mapping", len(chosen)) as advance:
        for word in chosen:
            mapped.append(_relabelled(_aligned(word, aligner), matrix, wordnet))
            advance(1)
    _report(mapped, has_labels=bool(labels))
    return inventory.with_words(mapped)


def open_english(senses: Inventory | PathLike) -> Inventory:
    """The inventory, unless it is in a language that WordNet does not cover."""
    inventory = as_inventory(senses)
    if (code := inventory.language.code) not in ("en", "und"):
        raise InputError(
            f"These senses were made with --lang {code}, and WordNet covers English only. "
            "`show` and `tag` work without it."
        )
    return inventory


def open_wordnet(wordnet: WordNet | PathLike | None) -> WordNet:
    return wordnet if isinstance(wordnet, WordNet) else WordNet(wordnet)


def _vectors(inventory: Inventory, index: Index | PathLike | None) -> Vectors | None:
    if index is not None:
        lender = open_index(index)
        inventory.language.check_matches(lender.language, "The index", "the inventory")
        space = Space.of(lender)
    elif inventory.has_space:
        space = inventory.space()
    else:
        note("These senses have no word space. Matches are better with one: add --index INDEX.")
        return None
    return lambda words: space.topic_vectors(space.rows(list(words)))


def _aligned(word: Word, aligner: Aligner) -> Word:
    """The word as mapped with no labels."""
    evidence = [
        Evidence(
            sense.related, dict(zip(sense.clues, sense.clue_weights, strict=True)), sense.share
        )
        for sense in word.senses
    ]
    matches, unseen = aligner.align(word.lemma, word.target.pos, evidence)
    senses = tuple(
        replace(
            sense,
            wordnet=match,
            class_name=class_name(aligner.wordnet, sense.related[:_NAMING_WORDS], word.target.pos),
            label_shares={},
        )
        for sense, match in zip(word.senses, matches, strict=True)
    )
    return replace(word, senses=senses, unseen=tuple(unseen))


def _matrix(inventory: Inventory, labels: PathLike, key: PathLike | None) -> SenseMatrix:
    """P(label | sense), from the labelled usages that the tagger puts in each sense."""
    usages, gold = read_labelled(labels, key)
    answers = as_labelling(inventory.tag(usages), gold)
    matrix = sense_matrix(
        ({sense: 1.0}, gold[item][instance])
        for item in gold
        for instance in gold[item]
        if (sense := heaviest(answers.get(item, {}).get(instance, {})))
    )
    if not matrix:
        raise InputError(f"No labelled usage in {labels} is of a word that has senses here.")
    return matrix


def _relabelled(word: Word, matrix: SenseMatrix, wordnet: WordNet) -> Word:
    """Let labels overrule the alignment, for the senses that have any."""

    def relabel(sense: Sense) -> Sense:
        if sense.id not in matrix:
            return sense
        ranked = sorted(matrix[sense.id].items(), key=lambda pair: (-pair[1], pair[0]))
        shares = {label: round(share, 4) for label, share in ranked}
        best = ranked[0][0]
        match = Match(best, _gloss(wordnet, best), shares[best])
        return replace(sense, wordnet=match, label_shares=shares)

    senses = tuple(map(relabel, word.senses))
    # A labelled usage shows its sense, even where it is outvoted.
    shown = {sense.wordnet.key for sense in senses if sense.wordnet}
    shown.update(label for sense in senses for label in sense.label_shares)
    # Another dictionary's label says nothing against the alignment that it replaces.
    aligned = [
        before.wordnet
        for before, after in zip(word.senses, senses, strict=True)
        if before.wordnet and after.wordnet and after.wordnet.gloss
    ]
    unseen = {s.key: s for s in (*(word.unseen or ()), *aligned) if s.key not in shown}
    return replace(word, senses=senses, unseen=tuple(unseen.values()))


def _gloss(wordnet: WordNet, key: str) -> str:
    try:
        return wordnet.synset(key).gloss
    except UnknownWordError:
        return ""


def _report(words: Sequence[Word], has_labels: bool) -> None:
    remarks: dict[str, list[str]] = defaultdict(list)
    for word in words:
        if word.senses and not (word.unseen or any(sense.wordnet for sense in word.senses)):
            remarks["Not in WordNet"].append(word.name)
        for sense in word.senses if has_labels else ():
            if not sense.label_shares:
                remarks["Mapped without labels, as no labelled usage fell there"].append(sense.id)
            elif sense.wordnet and not sense.wordnet.gloss:
                remarks["Labels that this WordNet lacks, kept as they are"].append(
                    sense.wordnet.key
                )
    for remark, given in remarks.items():
        names = list(dict.fromkeys(given))
        note(
            f"{remark}: {', '.join(names[:8])}{f' and {len(names) - 8:,} more' * (len(names) > 8)}."
        )
