import pickle
from dataclasses import fields, replace

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus.shard import Shard
from senseinduce.corpus.target import Target
from senseinduce.corpus.vocabulary import Vocabulary
from senseinduce.models.encoders import ENCODERS
from senseinduce.models.model import Part
from senseinduce.models.scorers import SCORERS
from senseinduce.models.scorers.unsupervised import Softmax
from senseinduce.senses import storage
from senseinduce.senses.word import Usages, WordGraph
from senseinduce.vectors.algebra import combine, dot
from senseinduce.vectors.space import Space


@pytest.fixture
def path(sample_senses, tmp_path):
    sample_senses.save(tmp_path / "senses")
    return tmp_path / "senses"


def noted(senses, name, note):
    return senses.with_words([replace(senses[name], notes=(note,))])


def test_a_packed_word_comes_back_whole(sample_senses):
    generator = np.random.default_rng(0)
    arrays = {
        "none": np.zeros((0, 4)),
        "one": np.array(7),
        "flags": generator.random(500) < 0.5,
        "a/table": generator.random((300, 40), np.float32).T,
    }
    first = sample_senses["bass"]
    model = replace(first.model, stored_scorer=Part("softmax", arrays))
    labels = (si.Example("a bass", 2, 6, "d", cluster=1),)
    word = replace(first, model=model, labels=labels, learner="list", history=(first,))
    back = storage.unpack_word(storage.pack_word(word))
    for name in "senses", "graph", "documents", "labels", "learner":
        assert getattr(back, name) == getattr(word, name)
    np.testing.assert_equal(vars(back.usages), vars(word.usages))
    np.testing.assert_equal(back.model.stored_scorer.arrays, arrays)
    [past] = back.history
    assert past.usages is back.usages and not past.labels
    np.testing.assert_equal(past.model.stored_scorer.arrays, first.model.stored_scorer.arrays)


def test_the_schemas_cover_every_field():
    unlisted = {si.Word: {"senses", "model", "usages", "labels", "learner", "history"}}
    unlisted[ENCODERS["substitutes"]] = {"scales", "weights", "reach", "packed_forms", "offsets"}
    schemas = {
        si.Word: [storage.WORD, storage.WORD_DETAILS],
        si.Sense: [storage.SENSE, storage.SENSE_DETAILS],
        si.Example: [storage.EXAMPLE],
        Target: [storage.TARGET],
        WordGraph: [storage.GRAPH],
        Usages: [storage.USAGES],
    }
    for kind in si.Language, Shard, Vocabulary, Space, *ENCODERS.values(), *SCORERS.values():
        schemas[kind] = [kind.schema]
    for kind, own in schemas.items():
        stored = {attribute for schema in own for attribute in schema.attributes.values()}
        assert stored | unlisted.get(kind, set()) == {each.name for each in fields(kind)}


def test_tagging_one_word_reads_only_its_outline(path, monkeypatch):
    read, unpack = [], storage.unpack_word

    def spying(packed, with_details):
        read.append((word := unpack(packed, with_details=with_details)).name)
        assert not with_details
        return word

    monkeypatch.setattr(storage, "unpack_word", spying)
    assert si.Inventory.open(path).tag("He caught a bass in the lake.")[0].sense
    assert read == ["bass"]


def test_a_saved_inventory_travels_as_its_path(path, sample_senses):
    sent = pickle.dumps(held := si.Inventory.open(path))
    assert len(sent) < 10_000
    noted(si.Inventory.open(path), "bass", "changed").save(path)
    assert pickle.loads(sent).as_dict()["words"] == sample_senses.as_dict()["words"]
    del held
    with pytest.raises(si.StoreError, match="replaced while in use"):
        pickle.loads(sent)


@pytest.mark.parametrize("words", [["bass"], ["--all", "--limit", "12"]])
def test_keep_carries_edits_into_the_same_folder(run, path, sample_index, words):
    assert run("edit", path, "rename", "bass#2", "mine").code == 0
    asked = "--seed", 1, "--keep", path, "-o", path
    assert run("induce", sample_index.store.path, *words, *asked).code == 0
    kept = si.Inventory.open(path)
    assert kept.origin(kept["bass"]).provenance["seed"] == 1 and kept.provenance["edited"]
    assert {sense.id: sense.label for sense in kept["bass"].senses}["bass#2"] == "mine"


@pytest.mark.parametrize("clusters", [1, 4, 7])
def test_the_scorers_loops_match_plain_algebra(clusters):
    generator = np.random.default_rng(clusters)
    features = generator.standard_normal((9, 37), np.float32)
    weights = generator.standard_normal((clusters, 37), np.float32)
    products = dot(features, weights)
    np.testing.assert_allclose(products, features @ weights.T, atol=1e-4)
    np.testing.assert_allclose(combine(products, weights), products @ weights, atol=1e-3)


def test_half_precision_weights_are_widened_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)][None]
    np.testing.assert_array_equal(Softmax(halves, np.zeros(1))._weights, halves.astype(np.float32))


def test_the_encoder_matches_its_plain_definition(sample_index, sample_senses):
    from senseinduce.corpus.contexts import DISTANCES, contexts_of
    from senseinduce.corpus.occurrences import find
    from senseinduce.corpus.scanner import COMMA
    from senseinduce.vectors.algebra import unit

    word = sample_senses["bass"]
    space = sample_senses.origin(word).space()
    contexts = contexts_of(sample_index, find(sample_index, word.target)[0])
    encoder = word.model.encoder
    floor, role_weight = encoder.mix
    rows = contexts.per_token(space.rows(contexts.words), -1)
    keyness = np.zeros(len(space.rates))
    keyness[encoder.key_rows] = encoder.keyness / 16
    weights = ((floor + keyness) * 3e-3 / (3e-3 + space.rates))[rows] * DISTANCES**-0.5
    terms = (weights * ~np.isin(rows, encoder.own_rows))[..., None] * space.topic_vectors(rows)

    beside = DISTANCES <= 2
    is_cut_off = contexts.gaps[:, beside] >= COMMA
    is_cut_off[:, [0, 3]] |= is_cut_off[:, [1, 2]]
    roles = space.role_vectors(np.where(is_cut_off, -1, rows[:, beside]))
    roles = (roles * DISTANCES[beside, None] ** -0.5).reshape(len(rows), -1)
    roles = np.hstack([roles, 0.7 * is_cut_off[:, 1:3]])
    expected = unit(np.hstack([unit(terms.sum(axis=1)), role_weight * unit(roles)]))

    encoded = encoder.encode(contexts, lambda: space)
    np.testing.assert_allclose(encoded.features, expected, atol=1e-5)
    pushes = np.einsum("ijk,ik->ij", terms, expected[:, : terms.shape[2]])
    np.testing.assert_allclose(encoded.explain(expected), pushes, atol=1e-4)
