"""The words of every synset's definition and examples, read as any other text is."""

from dataclasses import dataclass

import numpy as np

from senseinduce.io.records import Document
from senseinduce.runtime.arrays import Array, Arrays
from senseinduce.wordnet.lexicon import Lexicon
from senseinduce.wordnet.network import Network
from senseinduce.wordnet.reader import Reader


@dataclass(frozen=True)
class Glosses:
    # A column for each content word, in order.
    synsets: Array  # whose gloss it is in
    sentences: Array
    likeliest: Array  # its commonest sense
    is_example: Array
    # A column for each use of a synset's own word in one of its examples.
    used: Array  # the sense
    before: Array
    after: Array

    @classmethod
    def of(cls, network: Network) -> Glosses:
        return network.cache.get("glosses", lambda: _read(network), lambda arrays: cls(**arrays))


def _read(network: Network) -> Arrays:
    parts = [(s.gloss, *s.examples) for s in network.wordnet.all_synsets()]
    owners = np.repeat(np.arange(len(parts), dtype=np.int32), [len(own) for own in parts])
    text = Reader(Lexicon.of(network)).read([Document(part, "") for own in parts for part in own])
    words = text.words
    synsets = owners[words.documents]
    is_example = (np.diff(owners, prepend=-1) == 0)[words.documents]
    is_own = (text.synsets == synsets[text.owners]) & is_example[text.owners]
    uses = text.owners[is_own]
    return {
        "synsets": synsets,
        "sentences": words.sentences.astype(np.int32),
        "likeliest": text.likeliest.astype(np.int32),
        "is_example": is_example,
        "used": text.senses[is_own].astype(np.int32),
        "before": words.before[uses],
        "after": words.after[uses],
    }
