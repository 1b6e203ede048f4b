import numpy as np
import pytest
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

import senseinduce as si
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.graphs.trees import agglomerate, cut
from senseinduce.io.records import Document
from senseinduce.methods.agglomerative import crown, mismatches, nominal_features


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("mcquitty", ((10 + 9) / 2 + 7) / 2),
        ("average", (10 + 9 + 7) / 3),
        ("ward", (2 * (10 - 4 / 3) ** 2 / (1 / 3 + 1)) ** 0.5),
    ],
)
def test_the_linkages_on_four_points(name, last):
    tree = agglomerate(squareform(pdist([[0], [1], [3], [10]])), name)
    assert tree[:, :2].tolist() == [[0, 1], [2, 4], [3, 5]]
    assert tree[-1, 2] == pytest.approx(last)


@pytest.mark.parametrize("count", [2, 7, 30, 99])
def test_the_crown_cuts_as_the_whole_tree_does(count):
    tree = agglomerate(squareform(pdist(np.random.default_rng(0).random((30, 2)))), "average")
    branches, merges = crown(tree, count)
    assert is_valid_linkage(merges) and merges[-1, 3] == min(count, 30)
    for groups in range(1, len(merges) + 2):
        ours = cut(merges, groups)[branches]
        assert adjusted_rand_score(ours, cut(tree, groups)) == 1


def test_dissimilarity_counts_the_features_that_differ():
    texts = [
        "On the river bank we sat.",
        "On the river bank we sat. Loan.",
        "On a river bank we ate.",
    ]
    index = si.Index.build([Document(text, text) for text in texts])
    contexts = contexts_of(index, find(index, resolve(index, "bank"))[0])
    # Another sentence does not count. The third differs at -2, at +2, in its nearest content word
    # on the right, and in holding neither sit nor, for the others, eat.
    assert mismatches(nominal_features(contexts))[0].tolist() == [0, 0, 5]


@pytest.mark.parametrize("features", ["vectors", "nominal"])
@pytest.mark.parametrize("linkage", ["ward", "mcquitty", "average"])
def test_the_number_of_senses_can_be_given(sample_index, linkage, features):
    settings = {"linkage": linkage, "features": features}
    word = si.induce(sample_index, "mole", method="agglomerative", senses=3, settings=settings)
    assert len(word["mole"].senses) == 3
    assert is_valid_linkage(np.array(word["mole"].model.merges))
