"""Triples, the vectors made of them, and the thesaurus, against plain references."""

import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus import index as indexing
from senseinduce.corpus.lookup import resolve
from senseinduce.graphs.dependency import WORDS, Triples, dependency_graph, relations_of
from senseinduce.graphs.thesaurus import Thesaurus, WordFeatures, thesaurus_graph
from senseinduce.io.records import Document, Token

LEMMAS = ["bank", "river", "money", "trout", "guitar", "violin", "loan", "shore"]


def sentences():
    """Random trees: each word as its lemma, tag, head and relation."""
    draw = random.Random(0)
    for number in range(150):
        relations = ["obj", "nsubj"] if number < 100 else ["amod", "obj"]
        yield [
            (draw.choice(LEMMAS), draw.choice("nnv"), draw.randrange(at or 1) - (not at), relation)
            for at, relation in enumerate(draw.choices(relations, k=5))
        ]


def build(parsed):
    documents = []
    for number, words in enumerate(sentences()):
        text, tokens = "", []
        for lemma, *rest in words:
            tokens.append(Token(len(text), len(text) + len(lemma), lemma, *rest))
            text += lemma + " "
        documents.append(Document(text, str(number), tokens=tokens if parsed else None))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "SHARD_CHARACTERS", 8000)  # shards that name different relations
        return si.Index.build(documents, lang="und")


def reference(parsed):
    """The count of each (word, relation, whether the word is the head, other lemma)."""
    counts = Counter()
    for words in sentences():
        names = [f"{lemma}.{pos}" if parsed else lemma for lemma, pos, _, _ in words]
        arcs = [(head, relation, at) for at, (_, _, head, relation) in enumerate(words) if at]
        beside = [(at, f"+{step}", at + step) for step in (1, 2) for at in range(5 - step)]
        for head, relation, dependent in arcs if parsed else beside:
            counts[names[head], relation, True, words[dependent][0]] += 1
            counts[names[dependent], relation, False, words[head][0]] += 1
    return counts


def reference_similarity(counts, measure):
    def total(*parts):
        sums = Counter()
        for triple, count in counts.items():
            sums[tuple(triple[part] for part in parts)] += count
        return lambda triple: sums[tuple(triple[part] for part in parts)]

    everything, word, feature = total(), total(0), total(1, 2, 3)
    slot, word_in_slot = total(1, 2), total(0, 1, 2)
    vectors = defaultdict(dict)
    for t, n in counts.items():
        if measure == "lin":
            value = math.log(n * slot(t) / (word_in_slot(t) * feature(t)))
        else:
            m = min(word(t), feature(t))
            value = math.log(n * everything(t) / (word(t) * feature(t))) * n / (n + 1) * m / (m + 1)
        if value > 0:
            vectors[t[0]][t[1:]] = value

    def similarity(first, second):
        a, b = vectors[first], vectors[second]
        if measure == "lin":
            return sum(a[f] + b[f] for f in a if f in b) / (sum(a.values()) + sum(b.values()))
        lengths = math.hypot(*a.values()) * math.hypot(*b.values())
        return sum(a[f] * b[f] for f in a if f in b) / lengths

    return similarity


@pytest.fixture(scope="module", params=[True, False], ids=["arcs", "position"])
def corpus(request):
    return build(request.param), reference(request.param)


def test_triples_are_counted_in_both_directions(corpus):
    index, expected = corpus
    assert len(index.shards) > 1
    triples, relations, words = Triples.of(index), relations_of(index), index.vocabulary.words
    found = {}
    for (row, column), count in triples.counts.todok().items():
        slot, other = divmod(triples.keys[column], WORDS)
        name = words[triples.words[row]] + f".{chr(triples.classes[row])}" * index.has_arcs
        found[name, relations[slot // 2], bool(slot % 2), words[other]] = count
    assert found == expected


def test_the_graph_runs_from_head_to_dependent(corpus):
    index, counts = corpus
    expected = Counter()
    for (name, relation, is_head, other), count in counts.items():
        expected[name.partition(".")[0], other, relation] += count * is_head

    def edges(*word, **options):
        graph = dependency_graph(index, *word, **options)
        return {(head, other, relation): n for head, other, n, relation in graph.edges()}

    assert edges() == +expected
    assert edges("bank") == {edge: n for edge, n in (+expected).items() if "bank" in edge}
    assert edges(min_count=8) == {edge: n for edge, n in expected.items() if n >= 8}


@pytest.mark.parametrize("measure", ["cosine", "lin"])
def test_the_thesaurus_has_the_published_similarities(corpus, measure):
    index, counts = corpus
    similarity = reference_similarity(counts, measure)
    features, thesaurus = WordFeatures.of(index, measure), Thesaurus.of(index, 3, measure)
    names = features.names(np.arange(len(features.words)))
    assert len(names) == len(LEMMAS) * (1 + index.has_arcs)
    for row, name in enumerate(names):
        rivals = [n for n in names if n != name and n.partition(".")[2] == name.partition(".")[2]]
        best = sorted(rivals, key=lambda other: -similarity(name, other))[:3]
        assert features.names(thesaurus.neighbours[row]) == best
        expected = [similarity(name, other) for other in best]
        assert thesaurus.similarities[row] == pytest.approx(expected, abs=1e-4)
        assert thesaurus_graph(index, name, neighbours=3, measure=measure).words == [name, *best]


def test_a_target_gets_the_vector_of_its_row(corpus):
    index, _ = corpus
    features = WordFeatures.of(index)
    [name] = features.names(np.array([2]))
    vector = features.vector_of(resolve(index, name))
    assert vector.rows.toarray() == pytest.approx(features.vectors.rows[[2]].toarray(), abs=1e-5)
    assert ("arcs" in features.provenance) == index.has_arcs


def test_mistakes_get_plain_answers(corpus):
    index, _ = corpus
    for graph in dependency_graph, thesaurus_graph:
        with pytest.raises(si.UnknownWordError, match="not in the corpus"):
            graph(index, "zebra")
    with pytest.raises(si.SettingError, match="from 1 to 200"):
        si.graph(index, kind="thesaurus", neighbours=0)
    with pytest.raises(si.SettingError, match="cosine, lin"):
        thesaurus_graph(index, measure="dice")


def test_a_corpus_of_stop_words_has_empty_graphs():
    index = si.Index.build([Document("it is the one of them", "1")])
    assert dependency_graph(index).edges() == thesaurus_graph(index).edges() == []
