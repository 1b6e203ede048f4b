"""How well each sense survives when the word is induced again from other usages."""

from dataclasses import replace

import numpy as np

from senseinduce.methods.base import Job, Method
from senseinduce.runtime.arrays import Array
from senseinduce.senses.word import Word

RESAMPLES = 10
_KEPT = 0.7


def with_stability(word: Word, method: Method, job: Job) -> Word:
    """Give each sense the mean Jaccard overlap with its closest sense in each resample.

    A resample drops whole documents, since a document's usages stand or fall together. Its senses
    then tag the whole sample. The measure is Hennig's (2007) cluster-wise stability.
    """
    if not word.model:
        return word
    original = word.predict(job.contexts, job.space).senses
    # Sources are numbered by first appearance, which the order of the files does not change.
    _, firsts, sources = np.unique(job.contexts.sources, return_index=True, return_inverse=True)
    sources = firsts.argsort().argsort()[sources]
    generator = np.random.default_rng(job.seed)
    overlaps = []
    for seed in generator.integers(2**32, size=RESAMPLES).tolist():
        is_kept = generator.permutation(len(firsts)) < _KEPT * len(firsts)
        contexts = job.contexts[np.flatnonzero(is_kept[sources])]
        induced = method.induce(replace(job, contexts=contexts, seed=seed))
        again = np.full(len(original), -1)
        if induced.senses:
            again = induced.model.predict(induced.senses, job.contexts, job.space).senses
        overlaps.append(_best_overlaps(original, again, len(word.senses)))
    means = np.mean(overlaps, axis=0).round(3).tolist()
    senses = (replace(s, stability=mean) for s, mean in zip(word.senses, means, strict=True))
    return replace(word, senses=tuple(senses))


def _best_overlaps(original: Array, other: Array, count: int) -> Array:
    shared = np.zeros((count + 1, other.max() + 2))  # abstentions, as -1, go last
    np.add.at(shared, (original, other), 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return np.asarray((shared / np.maximum(either, 1))[:-1, :-1].max(axis=1, initial=0))
