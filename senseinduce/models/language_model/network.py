"""What is asked of a masked language model, whichever library runs it."""

from collections.abc import Sequence
from typing import Protocol

from tokenizers import Tokenizer

from senseinduce.runtime.arrays import Array


class Network(Protocol):
    """Safe for several threads at once."""

    tokenizer: Tokenizer
    precision: str
    depth: int  # how many layers it has
    width: int  # of a state
    layer: int  # the one to read
    workers: int  # batches that it can run at once
    batch_pieces: int  # the size of batch that suits it
    words: Array  # in order, the pieces that spell a whole word
    embeddings: Array  # [word, width] which a query multiplies, to give each its logit

    def states(self, prompts: Sequence[list[int]], layer: int) -> Array:
        """[prompt, place, width] the hidden states after a layer, counted from 1."""

    def queries(self, states: Array) -> Array:
        """[row, width] the states as the vocabulary head sees them."""


def spell(tokenizer: Tokenizer, pieces: Sequence[int]) -> list[str]:
    """Each piece's spelling where it can begin a word, and otherwise nothing."""
    lead = tokenizer.encode("a", add_special_tokens=False).ids
    skip = len(tokenizer.decode(lead))
    spelled = [text[skip:] for text in tokenizer.decode_batch([[*lead, p] for p in pieces])]
    return [text.strip() if text.startswith(" ") else "" for text in spelled]


def whole_words(tokenizer: Tokenizer) -> list[int]:
    """A lone letter is an initial or a fragment. A lone Chinese character has no case."""
    return [
        piece
        for piece, word in enumerate(spell(tokenizer, range(tokenizer.get_vocab_size())))
        if word.isalpha() and (len(word) > 1 or word.upper() == word.lower())
    ]


def is_multilingual(tokenizer: Tokenizer) -> bool:
    return bool(tokenizer.get_vocab_size(with_added_tokens=False) > 100_000)
