"""Judging inventories by WordNet alone."""

from collections.abc import Mapping

from senseinduce.evaluation.inventories import WordNetScores, wordnet_scores
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note
from senseinduce.senses.inventory import Inventory
from senseinduce.wordnet import WordNet
from senseinduce.wordnet.database import open_wordnet
from senseinduce.workflows.map import open_english


def judge(
    inventories: Mapping[str, Inventory | PathLike], *, wordnet: WordNet | PathLike | None = None
) -> dict[str, WordNetScores]:
    """Pantel and Lin's precision and recall of each named inventory: see `wordnet_scores`."""
    related = {
        name: {
            word.name: [sense.related for sense in word.senses]
            for word in open_english(senses).values()
            if word.senses
        }
        for name, senses in inventories.items()
    }
    # Recall is pooled, and a word that only one of them has would have all its senses found.
    every = {word for words in related.values() for word in words}
    common = every.intersection(*related.values())
    if not common:
        raise InputError(
            f"No word has senses in all of: {', '.join(related)}. Induce the same words."
        )
    if common != every:
        note(
            f"Judged on the {len(common):,} of {len(every):,} words that all the inventories have."
        )
        related = {name: {w: of[w] for w in of if w in common} for name, of in related.items()}
    return wordnet_scores(open_wordnet(wordnet), related)
