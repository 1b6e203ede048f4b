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
    """Score inventories by WordNet alone, on the words that all have: see `wordnet_scores`.

    Args:
        inventories: Inventories or their folders, by any names.
        wordnet: A database or its folder.

    Returns:
        Pantel and Lin's precision and recall, by name.

    >>> si.judge({"mine": senses}, wordnet=wordnet)["mine"].words
    3
    """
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
        some = f"{len(common):,} of {len(every):,}"
        note(f"Judged on the {some} words that all the inventories have.")
        for name, words in related.items():
            related[name] = {word: words[word] for word in words if word in common}
    return wordnet_scores(open_wordnet(wordnet), related)
