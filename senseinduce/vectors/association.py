"""Whether a corpus's words keep any company at all.

A word space finds directions even in shuffled text, and usages then cluster along them.
"""

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.runtime.arrays import Array, Arrays

_FEWEST_REPEATS = 40  # by chance; with fewer, the test could not tell
_SHUFFLES, _DEVIATIONS = 10, 5
_LARGEST = 500_000  # tokens; a larger corpus is not worth the test


def is_shuffled(index: Index) -> bool:
    """Whether pairs of successive content words recur no more often than they would by chance."""
    if index.vocabulary.tokens > _LARGEST:
        return False
    repeats = index.cache.get("repeated pairs", lambda: _count(index), dict)["repeats"]
    found, by_chance = repeats[0], repeats[1:]
    bar = by_chance.mean() + _DEVIATIONS * by_chance.std()
    return bool(by_chance.mean() >= _FEWEST_REPEATS and found < bar)


def _count(index: Index) -> Arrays:
    """As the words stand, and then in each shuffle."""
    vocabulary, generator = index.vocabulary, np.random.default_rng(0)
    entries = [vocabulary.entries_of_shard(n)[index.shard(n).tokens] for n in index.shards]
    words = vocabulary.entry_words[np.concatenate(entries)].astype(np.int64)
    words = words[vocabulary.is_content[words]]
    orders = [words, *map(generator.permutation, [np.sort(words)] * _SHUFFLES)]
    return {"repeats": np.array([_repeats(order) for order in orders])}


def _repeats(words: Array) -> int:
    _, counts = np.unique(words[:-1] << 32 | words[1:], return_counts=True)
    return int(counts @ (counts - 1) // 2)
