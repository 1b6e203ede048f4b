"""Mapping an inventory's senses to WordNet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import listed, note, option, progress
from senseinduce.senses.contents import Origin
from senseinduce.senses.inventory import Inventory, as_inventory
from senseinduce.senses.word import Word
from senseinduce.wordnet import Aligner, WordNet, sense_matrix
from senseinduce.wordnet.alignment import THRESHOLD, WordVectors
from senseinduce.wordnet.database import open_wordnet
from senseinduce.wordnet.mapping import SenseMatrix, aligned, relabelled
lazy from senseinduce.corpus.index import Index
lazy from senseinduce.corpus.inputs import open_index
lazy from senseinduce.corpus.offsets import checked_labels
lazy from senseinduce.io.frames import Tabular
lazy from senseinduce.io.labelling import heaviest, item_name, read_labelled
lazy from senseinduce.vectors.space import Space
lazy from senseinduce.workflows.tag import as_labelling


def map_senses(
    senses: Inventory | PathLike,
    words: str | Iterable[str] | None = None,
    *,
    wordnet: WordNet | PathLike | None = None,
    labels: PathLike | Tabular | None = None,
    key: PathLike | None = None,
    index: Index | PathLike | None = None,
    threshold: float = THRESHOLD,
    measure: str | None = None,
) -> Inventory:
    """Match an inventory's senses to WordNet's.

    Args:
        senses: An inventory or its folder.
        words: The words to map; by default, all.
        wordnet: A database or its folder.
        labels: Labelled usages. A sense that some of them fall in takes their commonest label.
        key: Holds the labels, where the usages do not.
        index: Lends its word space, for an inventory that has none.
        threshold: A lower fit, from 0 to 1, is no match.
        measure: The relatedness by which related words are compared with synsets.

    Returns:
        An unsaved copy. Each sense has `class_name` and `wordnet`, which is None for a candidate
        new sense. Each word has `unseen`, WordNet's other senses.

    >>> si.map_senses(senses, "bass", wordnet=wordnet)["bass"].unseen[0].key[:5]
    'bass%'
    """
    inventory = open_english(senses)
    chosen = inventory.choose(words)
    wordnet = open_wordnet(wordnet)
    aligners = {
        origin: Aligner(wordnet, vectors, threshold=threshold, measure=measure)
        for origin, vectors in _vectors(inventory, chosen, index).items()
    }
    if key and labels is None:
        raise InputError(f"{key} labels usages, so give those too, with {option('labels')}.")
    matrix = {} if labels is None else _matrix(inventory, labels, key)

    mapped = []
    with progress("Mapping", len(chosen)) as advance:
        for word in chosen:
            aligner = aligners[inventory.origin(word)]
            mapped.append(relabelled(aligned(word, aligner), matrix, wordnet))
            advance(1)
    _report(mapped, has_labels=labels is not None)
    return inventory.with_words(mapped)


def open_english(senses: Inventory | PathLike) -> Inventory:
    """The inventory, unless it is in a language that WordNet does not cover."""
    inventory = as_inventory(senses)
    if (code := inventory.language.code) not in ("en", "und"):
        raise InputError(
            f"These senses were made with {option('lang', code)}, and WordNet covers English only. "
            "`show` and `tag` work without it."
        )
    return inventory


def _vectors(
    inventory: Inventory, words: Sequence[Word], index: Index | PathLike | None
) -> dict[Origin, WordVectors | None]:
    def of(space: Space) -> WordVectors:
        return lambda words: space.topic_vectors(space.rows(list(words)))

    origins = set(map(inventory.origin, words))
    if index is not None:
        lender = open_index(index)
        inventory.language.check_matches(lender.language, "The index", "the inventory")
        return dict.fromkeys(origins, of(Space.of(lender)))
    if bare := listed(
        [word.name for word in words if word.senses and not inventory.origin(word).has_space]
    ):
        remedy = option("index", "INDEX")
        note(f"The senses of {bare} have no word space. Matches are better with one: add {remedy}.")
    return {origin: of(origin.space()) if origin.has_space else None for origin in origins}


def _matrix(inventory: Inventory, labels: PathLike | Tabular, key: PathLike | None) -> SenseMatrix:
    """P(label | sense), from the labelled usages that the tagger puts in each sense."""
    usages, gold = read_labelled(labels, key)
    are_used = (
        str(u.id) in gold.get(item_name(u.lemma, u.pos), ()) and inventory.name_of(u.lemma)
        for u in usages
    )
    usages = checked_labels(usages, are_used, inventory.language, inventory.forms_of)
    answers = as_labelling(inventory.tag(usages), gold)
    matrix = sense_matrix(
        ({sense: 1.0}, gold[item][instance])
        for item in gold
        for instance in gold[item]
        if (sense := heaviest(answers.get(item, {}).get(instance, {})))
    )
    if not matrix:
        raise InputError("None of the labelled usages is of a word that has senses here.")
    return matrix


def _report(words: Sequence[Word], has_labels: bool) -> None:
    remarks: dict[str, list[str]] = defaultdict(list)
    unknown = "Labels that this WordNet lacks, kept as they are"
    for word in words:
        if word.senses and not (word.unseen or any(sense.wordnet for sense in word.senses)):
            remarks["Not in WordNet"].append(word.name)
        for sense in word.senses if has_labels else ():
            if not sense.label_shares:
                remarks["Mapped without labels, as no labelled usage fell there"].append(sense.id)
            elif sense.wordnet and not sense.wordnet.gloss:
                remarks[unknown].append(sense.wordnet.key)
    for remark, given in remarks.items():
        note(f"{remark}: {listed(list(dict.fromkeys(given)))}.")
