"""Selective sampling: the usages whose labels would teach the most."""

from typing import Any

import numpy as np

from senseinduce.corpus.concordance import lines_of
from senseinduce.corpus.contexts import Contexts
from senseinduce.editing.teaching.labels import identity, marked_text
from senseinduce.editing.teaching.training import vector_encoder
from senseinduce.runtime.arrays import Array
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.naming import legend, listing
from senseinduce.senses.texts import Texts, contexts_of_lines
from senseinduce.senses.word import Word
from senseinduce.vectors.algebra import unit

POOL = 1200
_FEWEST_READ = 250  # usages, by a language model
_UNCERTAINTY = 0.5  # how much more a usage counts when the tagger cannot tell
_ACROSS = 0.6  # how well a usage stands for one that is tagged with another sense


def pool_of(
    word: Word, inventory: Inventory, texts: Texts, size: int, seed: int, needed: int = 0
) -> Contexts:
    """A sample of `size` usages; or where a language model must read them, the word's own sample.

    Its readings are cached, and it grows only to what is `needed`.
    """
    if word.usages and word.model and word.model.needs_model:
        size = min(size, max(len(word.usages.clusters), _FEWEST_READ, needed))
        seed = seed or inventory.origin(word).provenance.get("seed", 0)
    return texts.sample(word, size, seed)


def most_useful(likeness: Array, covered: Array, weights: Array, count: int) -> list[int]:
    """Greedy facility location: each pick adds most to the weighted likeness to a picked usage."""
    covered, picked = covered.copy(), []
    gains = weights @ np.maximum(likeness - covered[:, None], 0)
    for _ in range(min(count, len(likeness))):
        picked.append(best := int(gains.round(3).argmax()))
        rows = np.flatnonzero(likeness[best] > covered)
        before, raised = covered[rows, None], likeness[best, rows, None]
        gains -= weights[rows] @ (likeness[rows].clip(before, raised) - before)
        covered[rows], gains[best] = raised[:, 0], -np.inf
    return picked


def sheet_rows(
    word: Word, inventory: Inventory, texts: Texts, count: int, seed: int
) -> list[dict[str, Any]]:
    pool = pool_of(word, inventory, texts, POOL, seed, needed=2 * (count + len(word.labels)))
    space = inventory.origin(word).space
    predictions = word.predict(pool, space)
    encoder = vector_encoder(word, pool, inventory)
    assert encoder
    vectors = unit(encoder.encode(pool, space).features)
    covered = np.zeros(len(pool), np.float32)
    if labelled := word.labels:
        known = encoder.encode(contexts_of_lines(labelled, word, inventory), space).features
        covered = (vectors @ unit(known).T).max(axis=1, initial=0)
    # A usage with no tag has no evidence, or is of a dropped sense.
    weights = (1 + _UNCERTAINTY * (1 - predictions.confidences)) * (predictions.senses >= 0)
    likeness = vectors @ vectors.T
    likeness[predictions.senses[:, None] != predictions.senses] *= _ACROSS
    picked = most_useful(likeness, covered, weights.astype(np.float32), count)

    rows: list[dict[str, Any]] = []
    seen = set(map(identity, labelled))
    lines = lines_of(pool.index, pool.occurrences[np.array(picked, np.intp)])
    for row, line in zip(picked, lines, strict=True):
        if identity(line) in seen:
            continue
        seen.add(identity(line))
        guess = [word.senses[predictions.senses[row]]] if predictions.senses[row] >= 0 else []
        entry = {
            "rank": len(rows) + 1,
            "lemma": word.lemma,
            **({"pos": word.target.pos} if word.target.pos else {}),
            "sense": guess[0].id if guess else "",
            "text": marked_text(line),
            "guess": listing(guess),
            "confidence": round(float(predictions.confidences[row]), 2),
            "choices": legend(word),
            "document": line.document,
            **({"page": line.page} if line.page else {}),
        }
        rows.append(entry)
    return rows
