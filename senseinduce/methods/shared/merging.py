"""How many senses a word has: fine clusters are merged by a linear rule, and its tree is cut.

Gale, Church and Yarowsky (1992). One sense per discourse. Speech and Natural Language Workshop.
"""

from typing import NamedTuple, Self

import numpy as np

from senseinduce.graphs.trees import cut
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.kernel import kernel


class Clusters(NamedTuple):
    """What is known of a word's fine clusters. Each part adds up as they merge."""

    products: Array  # [cluster, cluster] the similarity, summed over pairs of their usages
    sizes: Array
    cohesions: Array  # [cluster] the root of the mean cosine within it, times its size
    spreads: Array  # [cluster] how many sources it comes from
    occurs: Array  # [cluster, source that several share]

    @classmethod
    def of(cls, clusters: Array, sources: Array, sums: Array, similarities: Array) -> Self:
        """Given each usage's cluster and source, and each cluster's sum of unit vectors."""
        sizes = np.bincount(clusters).astype(np.float64)
        _, sources = np.unique(sources, return_inverse=True)
        occurs = np.zeros((len(sizes), sources.max() + 1), bool)
        occurs[clusters, sources] = True
        cosines = ((sums**2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
        return cls(
            products=similarities * np.outer(sizes, sizes),
            sizes=sizes,
            cohesions=np.sqrt(np.maximum(cosines, 0)) * sizes,
            spreads=occurs.sum(axis=1),
            occurs=np.ascontiguousarray(occurs[:, occurs.sum(axis=0) > 1]),
        )


class Rule(NamedTuple):
    """Two groups are as far apart as 1 - their mean similarity, less each term times its weight.

    `python -m benchmarks rules` fits every rule.
    """

    centres: float = 0  # their centres' cosine, less that mean: a loose group is far from all
    typical: float = 0  # the mean similarity of all the word's usages
    discourse: float = 0  # the sources that they share, as a text keeps to one sense
    tightness: float = 0  # of the tighter: a set phrase is far from the rest of its own sense
    looseness: float = 0  # of the looser, which is near every other
    # The smaller of the two proves little if...
    minority: float = 0  # it is a small share,
    sliver: float = 0  # a very small one,
    handful: float = 0  # one or two usages,
    few_sources: float = 0  # from few sources,
    few_usages: float = 0  # or the word has few usages in all.

    height: float = 0  # of the cut
    # Whether a word is ambiguous at all is another question: some merge must top the cut by...
    margin: float = 0
    minority_margin: float = 0  # and by this too, each time that its smaller side is halved
    descent: float = 0  # of the cut in an ambiguous word, each time that its usages double from 50
    fewest: int = 1  # senses
    within: Rule | None = None  # a coarser rule, whose senses these divide

    def senses(self, clusters: Clusters, count: int | None = None) -> tuple[Array, Array]:
        """Each cluster's sense, of `count` if that is given; and the tree over the clusters."""
        copies = Clusters(*(part.copy() for part in clusters))
        merges, shares = _merged(*copies, np.array(self[:10], np.float64))
        heights = merges[:, 2]
        bars = self.height + self.margin - self.minority_margin * np.log2(2 * shares)
        height = self.height - self.descent * np.log2(clusters.sizes.sum() / 50)
        found = 1 + np.count_nonzero(heights >= height) * bool(np.any(heights >= bars))
        groups = cut(merges, count or max(int(found), self.fewest))
        if self.within and not count:
            coarser, _ = self.within.senses(clusters)
            groups = np.unique(coarser * len(groups) + groups, return_inverse=True)[1]
        return groups, merges

    def with_caution(self, caution: float) -> Self:
        """With all that speaks against a small group scaled."""
        terms = "minority", "sliver", "handful", "few_sources", "few_usages"
        return self._replace(**{term: caution * getattr(self, term) for term in terms})


@kernel
def _merged(
    products: Array, sizes: Array, cohesions: Array, spreads: Array, occurs: Array, weights: Array
) -> tuple[Array, Array]:
    """The tree, in SciPy's layout, and the smaller side's share of the usages at each merge.

    The clusters are merged in place.
    """
    count, usages = len(sizes), sizes.sum()
    typical = (products.sum() - usages) / max(usages * (usages - 1), 1)

    def shared(a: int, b: int) -> int:
        both = 0
        for source in range(occurs.shape[1]):
            both += occurs[a, source] & occurs[b, source]
        return both

    def likeness(a: int, b: int) -> float:
        mean = products[a, b] / (sizes[a] * sizes[b])
        least, fewest = min(sizes[a], sizes[b]), min(spreads[a], spreads[b])
        share, tightnesses = least / usages, (cohesions[a] / sizes[a], cohesions[b] / sizes[b])
        terms = (  # in the order of `Rule`, and each of about the same range
            products[a, b] / np.sqrt(max(products[a, a] * products[b, b], 1e-12)) - mean,
            typical - 0.5,
            np.sqrt(shared(a, b) / fewest),
            (max(tightnesses) - 0.6) * (1 - 2 * share),
            (0.6 - min(tightnesses)) * (1 - 2 * share),
            -np.log(2 * share) / 5,
            (0.01 / share) ** 2,
            1 / least**2,
            1 / np.sqrt(fewest),
            10 / usages,
        )
        for term in range(len(weights)):
            mean += weights[term] * terms[term]
        return float(mean)

    alike = np.empty((count, count))  # above the diagonal
    merges, shares = np.empty((count - 1, 4)), np.empty(count - 1)
    nodes, leaves = np.empty(count), np.empty(count)
    for node in range(count):
        nodes[node], leaves[node] = node, 1
    height, kept = 0.0, -1
    for step in range(count - 1):
        changed, best, gone = kept, -np.inf, 0
        for a in range(count):
            for b in range(a + 1, count):
                if sizes[a] and sizes[b]:
                    if step == 0 or changed in (a, b):
                        alike[a, b] = likeness(a, b)
                    if alike[a, b] > best:
                        best, kept, gone = alike[a, b], a, b
        height = max(height, 1 - best)
        leaves[kept] += leaves[gone]
        merges[step, 0], merges[step, 1] = nodes[kept], nodes[gone]
        merges[step, 2], merges[step, 3] = height, leaves[kept]
        shares[step], nodes[kept] = min(sizes[kept], sizes[gone]) / usages, count + step
        spreads[kept] += spreads[gone] - shared(kept, gone)
        for source in range(occurs.shape[1]):
            occurs[kept, source] |= occurs[gone, source]
        for other in range(count):
            products[kept, other] += products[gone, other]
        for other in range(count):
            products[other, kept] += products[other, gone]
        cohesions[kept] += cohesions[gone]
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
    return merges, shares
