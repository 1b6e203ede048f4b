"""Every method that clusters usages takes every encoder that gives vectors."""

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus.contexts import contexts_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.methods import METHODS
from senseinduce.methods.base import UsageMethod
from senseinduce.models.encoders import DENSE
from senseinduce.models.encoders.vectors import VectorEncoder
from senseinduce.runtime.arrays import pack_words
from senseinduce.vectors.space import Space

FISH = "The angler caught a bass in the lake with a lure."
MUSIC = "She played bass in a jazz band with drums and guitar."


@pytest.mark.parametrize("encoder", DENSE)
@pytest.mark.parametrize("method", [n for n in METHODS if issubclass(METHODS[n], UsageMethod)])
def test_the_fish_is_told_from_the_music(method, encoder, sample_index, tmp_path, request):
    settings = {"encoder": encoder}
    if METHODS[method](**settings).needs_model:
        request.getfixturevalue("default_model")
    si.induce(sample_index, "bass", method=method, senses=3, settings=settings).save(tmp_path / "s")
    senses = si.Inventory.open(tmp_path / "s")
    assert senses["bass"].model.stored_encoder.kind == encoder
    fish, music = senses.tag([FISH, MUSIC])
    assert None not in (fish.sense, music.sense) and fish.sense != music.sense
    assert {"angler", "catch", "lake", "lure"} & set(fish.clues)


def test_rows_past_65536_keep_their_place(sample_index):
    small, shift = Space.of(sample_index), 70_000
    arrays = {
        name: np.concatenate([np.zeros((shift, *array.shape[1:]), array.dtype), array])
        for name, array in small.arrays.items()
    }
    arrays["packed_words"] = pack_words([*(f"_{n}" for n in range(shift)), *small.words])
    target = resolve(sample_index, "bass")
    contexts = contexts_of(sample_index, find(sample_index, target)[0])
    vectors = [
        VectorEncoder.fit(contexts, target, space).encode(contexts, space).features
        for space in (lambda: small, lambda: Space.load(arrays))
    ]
    np.testing.assert_allclose(*vectors, atol=1e-3)
