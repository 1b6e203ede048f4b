"""The similarity tree of a word's nearest words.

Lin (1998). Automatic retrieval and clustering of similar words. COLING-ACL, 768-774.
"""

from dataclasses import dataclass

import numpy as np

from senseinduce.corpus.index import Index
from senseinduce.graphs.thesaurus import MOST_NEIGHBOURS, WordFeatures, nearest_words
from senseinduce.methods.base import Job
from senseinduce.methods.shared.describe import Induced
from senseinduce.methods.shared.word_groups import AS_FOUND, GroupMethod
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.settings import setting
from senseinduce.senses.word import WordGraph


@dataclass(frozen=True, kw_only=True)
class LinTree(GroupMethod):
    """Grow a tree of the word's nearest words; each subtree of the root is a sense.

    Two words are similar as far as they share the information in their dependency triples.
    The neighbours are inserted from the most similar to the least, each under the most similar
    word that is already there.
    """

    name = "lin-tree"
    paper = AS_FOUND | {"neighbours": 40, "min_words": 1, "branching": 1.0}

    neighbours: int = setting(150, "most similar words to put in the tree", 1, MOST_NEIGHBOURS)
    min_words: int = setting(2, "a subtree with fewer words is no sense", 1, MOST_NEIGHBOURS)
    branching: float = setting(1.5, "factor on similarity to the root: more subtrees", 0.1, 10)

    def prepare(self, background: Index) -> None:
        super().prepare(background)
        WordFeatures.of(background, "lin")

    def induce(self, job: Job) -> Induced:
        features = WordFeatures.of(job.background, "lin")
        vector = features.vector_of(job.target, job.contexts, job.seed)
        rows, to_root = nearest_words(features, job.target, vector, self.neighbours)
        between = features.vectors[rows].similarities(features.vectors[rows])

        for doubling in range(8):  # until there are as many subtrees as senses were asked for
            parents = similarity_tree(to_root * self.branching * 2**doubling, between)
            tops = subtrees(parents)
            large = np.flatnonzero(np.bincount(tops) >= self.min_words)
            if len(large) >= (job.senses or 0):
                break
        if len(large) < (job.senses or 1):
            parents = similarity_tree(to_root * self.branching, between)
            large = np.unique(tops := subtrees(parents))

        weights = np.where(parents < 0, to_root, between[np.arange(len(rows)), parents])
        tree = WordGraph(
            words=(job.target.name, *features.lemmas(rows)),
            weights=(1.0, *to_root.astype(float).round(3).tolist()),
            clusters=(-1, *np.where(np.isin(tops, large), large.searchsorted(tops), -1).tolist()),
            hubs=tuple((large + 1).tolist()),
            edges=tuple(
                (int(parent) + 1, child + 1, round(float(weights[child]), 3))
                for child, parent in enumerate(parents)
            ),
        )
        groups = [features.lemmas(rows[tops == top]) for top in large]
        return self.senses_of(job, groups, tree, [features.provenance])


def similarity_tree(to_root: Array, between: Array) -> Array:
    """Each word's parent, or -1 for the root. The words come from the most similar to the least."""
    earlier = np.column_stack([to_root, np.tril(between, -1)])
    return earlier.argmax(axis=1) - 1


def subtrees(parents: Array) -> Array:
    """For each word, the child of the root that it is under."""
    tops = np.arange(len(parents))
    for word in np.flatnonzero(parents >= 0):
        tops[word] = tops[parents[word]]
    return tops
