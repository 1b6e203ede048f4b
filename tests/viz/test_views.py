import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import senseinduce as si
from senseinduce.methods import METHODS
from senseinduce.senses.sense import Match
from senseinduce.senses.word import WordGraph
from senseinduce.viz import layout
from senseinduce.viz.colours import PALETTE, colours_of
from senseinduce.viz.scene import NARROW, SMALL, Box, Curve, Dots, Label, width_of, wrapped
from senseinduce.viz.views import scene_of, views_of, with_tiles
from senseinduce.viz.views.graph import regions_of


def texts(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Label)]


def assert_no_labels_overlap(scene):
    for a, b in combinations(texts(scene), 2):
        (left, top, right, bottom), other = a.bounds, b.bounds
        across = min(right, other[2]) - max(left, other[0])
        down = min(bottom, other[3]) - max(top, other[1])
        assert across <= 0 or down <= 0.01, (scene.title, a, b)


def invented(word, count, seed):
    """The word with `count` senses of random shares, words and edges."""
    rng = random.Random(seed)
    shares = sorted(np.random.default_rng(seed).dirichlet([0.5] * count), reverse=True)
    senses = tuple(
        replace(
            word.senses[0],
            id=f"w#{n + 1}",
            share=share,
            clusters=(n,),
            label="w" * rng.randint(1, 40),
        )
        for n, share in enumerate(shares)
    )
    clusters = [n for n in range(count) for _ in range(rng.randint(0, 25))]
    nodes = range(len(clusters))
    graph = WordGraph(
        words=tuple("mil"[n % 3] * rng.randint(1, 30) + str(n) for n in nodes),
        weights=tuple(rng.random() for _ in nodes),
        clusters=tuple(clusters),
        hubs=tuple(clusters.index(n) for n in set(clusters)),
        edges=tuple((n - rng.randint(1, min(n, 5)), n, rng.random()) for n in nodes[1:]),
    )
    return replace(word, senses=senses, graph=graph, structure=graph)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "substitutes"])
def test_every_view_of_every_method_names_each_sense_in_its_colour(sample_index, method):
    [word] = si.induce(sample_index, "mole", method=method).values()
    assert word.senses
    asked = [*((view, None) for view in views_of(word)), ("shares", "year")]
    drawn = [with_tiles(word, *each) for each in asked]
    for scenes in [*([whole] for whole, _ in drawn), *(tiles for _, tiles in drawn)]:
        for scene in scenes:
            assert_no_labels_overlap(scene)
            assert min(text.size for text in texts(scene)) >= SMALL
            assert not scene.is_narrow or scene.page[2] <= NARROW + 32
        groups = [group for scene in scenes for group in scene.groups]
        for sense in word.senses[:12]:
            own = [shape for group in groups if group.sense == sense.id for shape in group.shapes]
            ink = colours_of(word)[sense.id].ink
            named = [shape.text for shape in own if isinstance(shape, Label) and shape.fill == ink]
            assert sense.label in " ".join(named)


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10, 30])
def test_labels_and_regions_never_overlap(sample_senses, count):
    for seed in range(3):
        word = invented(sample_senses["mole"], count, seed)
        assert_no_labels_overlap(scene_of(word))
        assert_no_labels_overlap(scene_of(word, "tree"))
        edges = [layout.outline(r.reach, at)[1] for r, at in regions_of(word, word.graph, True)]
        angles = np.radians(np.arange(0, 360, 5))
        shadows = [edge @ [np.cos(angles), np.sin(angles)] for edge in edges]
        for a, b in combinations(shadows, 2):
            assert (a.max(axis=0) < b.min(axis=0)).any()


def test_wrapping_keeps_to_the_width_and_loses_nothing_unsaid():
    assert wrapped("draw up: draft, write, set", 10, 80) == ["draw up: draft,", "write, set"]
    for text in "银行" * 12, "Donaudampfschifffahrt und so weiter":
        lines = wrapped(text, 10, 70)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(width_of(line, 10) for line in lines) <= 70
        assert wrapped(text, 10, 70, most=2)[-1].endswith("…")


def test_senses_left_out_are_counted(sample_senses):
    scene = scene_of(invented(sample_senses["mole"], 15, 0))
    assert "not shown: the smallest 3" in " ".join(text.text for text in texts(scene))


def test_nodes_are_sized_by_weight_and_hubs_are_filled(sample_senses):
    word = sample_senses["mole"]
    weights, sense = dict(zip(word.graph.words, word.graph.weights, strict=True)), word.senses[0]
    nodes = [group for group in scene_of(word).groups if group.word and group.sense == sense.id]
    nodes.sort(key=lambda node: -weights[node.word])
    sizes = [node.shapes[1].size for node in nodes]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > sizes[-1]
    filled = [
        node.word for node in nodes if node.shapes[0].fill == colours_of(word)[sense.id].solid
    ]
    assert filled == [word.graph.words[word.graph.hubs[0]]]


def test_text_contrasts_with_its_ground():
    def luminance(colour):
        channels = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
        return ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722] + 0.05

    for colour in PALETTE:
        assert luminance(colour.tint) / luminance(colour.ink) >= 4.5
        low, high = sorted(map(luminance, (colour.solid, colour.on_solid)))
        assert high / low >= 3


def test_the_map_has_a_dot_for_each_usage_and_keeps_senses_together(sample_senses):
    word = sample_senses["mole"]
    clouds = [shape.points for shape in scene_of(word, "map").shapes if isinstance(shape, Dots)]
    assert sum(map(len, clouds)) == np.count_nonzero(word.usages.clusters >= 0)
    centres = np.array([cloud.mean(axis=0) for cloud in clouds])
    for place, cloud in enumerate(clouds):
        nearest = np.linalg.norm(cloud[:, None] - centres, axis=2).argmin(axis=1)
        assert (nearest == place).mean() > 0.9


def test_shares_by_a_field_are_the_counts_of_usages(sample_senses):
    word = sample_senses["mole"]
    genres = np.array([word.documents[place][1]["genre"] for place in word.usages.documents])
    clusters = word.usages.clusters[(genres == "essay") & (word.usages.clusters >= 0)]
    sense = word.senses[0]
    groups = scene_of(word, by="genre").groups
    [bar] = [g.shapes[0] for g in groups if g.sense == sense.id and g.hint.startswith("essay")]
    assert isinstance(bar, Box)
    assert bar.width / 420 == pytest.approx(np.isin(clusters, sense.clusters).mean())


@pytest.mark.parametrize(
    ("value", "first"),
    [
        (lambda n: str(n + 9), "9–10"),
        (lambda n: f"{2020 + n % 2}-{n % 12 + 1:02}-{n % 28 + 1:02}", "2020-01"),
        (lambda n: "most" if n > 30 else f"name {n}" * (n > 0), "most"),
    ],
)
def test_many_values_are_grouped(sample_senses, value, first):
    word = sample_senses["mole"]
    documents = [("", {"x": value(n)}) for n in range(40)]
    usages = replace(word.usages, documents=np.arange(len(word.usages.clusters)) % 40)
    scene = scene_of(replace(word, documents=documents, usages=usages), by="x")
    rows = [text.text for text in texts(scene) if text.anchor == "end"]
    assert rows[0] == first and len(rows) <= 22


def test_alignment_shows_matches_new_senses_and_unseen_ones(sample_senses):
    word = sample_senses["mole"]
    match = Match("a%1", "a gloss " * 30, 0.6)
    senses = (*(replace(sense, wordnet=match) for sense in word.senses[:-1]), word.senses[-1])
    unseen = tuple(Match(f"b%{n}", f"unseen {n}") for n in range(9))
    scene = scene_of(replace(word, senses=senses, unseen=unseen), "wordnet")
    assert_no_labels_overlap(scene)
    shown = [text.text for text in texts(scene)]
    assert shown.count("a%1") == shown.count("candidate new sense") == shown.count("unseen 0") == 1
    rows = {text.text: text.y for text in texts(scene)}
    assert rows["b%0"] > rows["Matched by no induced sense"] > rows["candidate new sense"]


def test_examples_cover_the_graphs_words(sample_senses):
    lemmatise = sample_senses.language.lemmatise
    for word in sample_senses.values():
        text = " ".join(example.text for sense in word.senses for example in sense.examples)
        forms = "".join(c if c.isalnum() else " " for c in text.lower()).split()
        assert np.isin(word.graph.words, lemmatise(forms)).mean() > 0.85


def test_no_edge_passes_behind_a_word(sample_senses):
    scene = scene_of(invented(sample_senses["mole"], 3, 1))
    pills = [group.shapes[0].bounds for group in scene.groups if group.word]
    edges = [s.points for s in scene.shapes if isinstance(s, Curve) and s.commands == "ML"]
    assert len(edges) > 5
    for start, end in edges:
        x, y = np.linspace(start, end, 100).T
        crossed = [
            ((x > a + 2) & (y > b + 2) & (x < c - 2) & (y < d - 2)).any() for a, b, c, d in pills
        ]
        assert sum(crossed) == 2


def test_edited_senses_keep_their_colours_and_share_none(sample_senses):
    word = invented(sample_senses["mole"], 5, 0)
    ids = ["w#14", "w#5", "w#2", "w#26", "w#3"]
    senses = tuple(replace(sense, id=id) for sense, id in zip(word.senses, ids, strict=True))
    before, after = colours_of(word), colours_of(replace(word, senses=senses))
    assert all(after[id] == before[id] for id in ("w#2", "w#3", "w#5"))
    assert len(set(after.values())) == len(ids) + 1


@pytest.mark.parametrize("method", ["usage-graph", "hyperlex"])
def test_views_follow_senses_that_are_dropped_merged_and_renamed(sample_index, method):
    senses = si.induce(sample_index, "mole", method=method, senses=3)
    dropped = senses["mole"].senses[1]
    for edit in (
        ["drop", "mole#2"],
        ["merge", "mole#1", "mole#3"],
        ["rename", "mole#1", "my name"],
    ):
        senses = si.edit(senses, *edit)
    word = senses["mole"]
    for scene in [*(scene_of(word, view) for view in views_of(word)), scene_of(word, by="year")]:
        assert_no_labels_overlap(scene)
        assert {group.sense for group in scene.groups} - {None} == {"mole#1"}
        shown = " ".join(text.text for text in texts(scene))
        assert "my name" in shown and dropped.label not in shown


def test_the_dendrogram_forks_at_its_heights_and_counts_what_it_leaves_out(sample_senses):
    word = sample_senses["mole"]
    senses = replace(word.senses[0], clusters=(0, 1, 3)), replace(word.senses[1], clusters=(2,))
    merges = np.array([[1, 3, 0.1, 2], [0, 4, 0.25, 3], [5, 2, 1.0, 4]])
    word = replace(
        word,
        senses=senses,
        model=replace(word.model, merges=merges),
        usages=replace(word.usages, clusters=np.repeat([0, 1, 2, 3], [200, 500, 299, 1])),
        cluster_clues=(("zero",), ("one",), ("two",), ("three",)),
    )
    scene = scene_of(word, "dendrogram")
    shown = [text.text for text in texts(scene)]
    assert [text for text in shown if text in ("zero", "one", "two", "three")] == [
        "one",
        "zero",
        "two",
    ]
    assert "Not shown: 1 small cluster, with <1% of usages" in shown
    forks = {s.points[0][0] for s in scene.shapes if isinstance(s, Curve) and s.commands == "MLL"}
    assert len(forks) == 2 and max(forks) / min(forks) == 0.25


def test_fine_clusters_are_named_by_words_of_their_sense(sample_senses):
    for word in sample_senses.values():
        for sense in word.senses:
            own = [clue for cluster in sense.clusters for clue in word.cluster_clues[cluster][:2]]
            fits = {other.id: np.isin(own, other.clues).sum() for other in word.senses}
            assert word.lemma not in own and fits.pop(sense.id) > 2 * max(fits.values())


def test_a_split_sense_is_drawn_as_two(sample_senses):
    word = si.edit(sample_senses, "split", "mole#1")["mole"]
    ids = {sense.id for sense in word.senses}
    assert {group.sense for group in scene_of(word).groups if group.word} == ids
    for view in views_of(word):
        assert {group.sense for group in scene_of(word, view).groups} - {None} == ids
