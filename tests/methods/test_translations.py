"""Senses from translations."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import senseinduce as si
from senseinduce.methods.translations import separations

# Each context is met with each of its sense's translations, and Fluss is no word for bank.
SHORE = {"river": "Fluss", "mud": "Schlamm", "reed": "Schilf", "canoe": "Kanu"}
MONEY = {"loan": "Kredit", "cash": "Bargeld", "debt": "Schuld", "cheque": "Scheck"}
SENSES = [(SHORE, ["Ufer", "Ufer", "Flussufer"]), (MONEY, ["Bank", "Geldinstitut", "Banken"])]


def pairs():
    for topic, translations in SENSES:
        for n, (one, other) in enumerate((a, b) for a in topic for b in topic if a != b):
            for m, word in enumerate(translations):
                english = f"The {one} is by the bank with the {other} {n}{m}."
                yield english, f"Der {topic[one]} ist an dem {word} mit dem {topic[other]}.", word
            for m in range(8):
                english = f"The {one} is with the {other} {n}{m}."
                yield english, f"Der {topic[one]} ist mit dem {topic[other]}.", ""


DOCUMENTS = [si.Document(text, text, {"de": german}) for text, german, _ in pairs()]


@pytest.fixture(scope="module")
def index():
    return si.Index.build(DOCUMENTS)


@pytest.fixture(scope="module")
def senses(index, tmp_path_factory):
    path = tmp_path_factory.mktemp("translations") / "senses"
    si.induce(index, ["bank", "river"], translations="DE").save(path)
    return si.Inventory.open(path)


def test_synonyms_and_compounds_are_one_sense_that_they_name(senses):
    found = {frozenset(s.label.split(", ")): s.share for s in senses["bank"].senses}
    assert {frozenset({"Ufer", "Flussufer"}), frozenset({"Bank", "Geldinstitut"})} == {
        frozenset(word.replace("Banken", "Bank") for word in label) for label in found
    }
    assert list(found.values()) == [0.5, 0.5]
    assert [sense.label for sense in senses["river"].senses] == ["Fluss"]


def test_the_context_tags_unless_there_is_a_translation(senses):
    usage = si.Usage("bank", "A canoe lay in the mud of the bank.")
    [by_context] = senses.tag(usage)
    [translated] = senses.tag(replace(usage, row={"de": "Ein Kanu lag vor dem Geldinstitut."}))
    assert "Ufer" in by_context.label and {"canoe", "mud"} & set(by_context.clues)
    assert "Geldinstitut" in translated.label


def test_cluster_takes_one_word_alone_and_a_column_with_gaps(run, tmp_path):
    rows = [{"lemma": "bank", "text": text, "de": german} for text, german, w in pairs() if w]
    rows[0]["de"] = None
    (path := tmp_path / "usages.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = run("cluster", path, "--translations", "de", "--senses", "2")
    labels = [json.loads(line)["label"] for line in result.out.splitlines()]
    assert ["Ufer" in label for label in labels] == [True] * 36 + [False] * 36
    assert "no column 'fr'" in run("cluster", path, "--translations", "fr").err


def test_a_word_with_no_translation_has_one_sense(index):
    documents = [replace(each, metadata={"de": "Das ist es."}) for each in DOCUMENTS]
    word = si.induce(documents, "bank", translations="de")["bank"]
    assert len(word.senses) == 1 and "No word of 'de' translates it" in word.notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"translations": "fr"}, "The fields are: id, de"), ({"method": "cbc"}, "not group usages")],
)
def test_mistakes_are_named(index, options, message):
    with pytest.raises(si.SettingError, match=message):
        si.induce(index, "bank", **{"translations": "de"} | options)


def test_separation_is_the_area_under_the_curve():
    labels = np.arange(30) % 2
    vectors = np.random.default_rng(0).normal(labels[:, None] / 2, size=(30, 4))
    leans = [
        vector @ (vectors[others & (labels == 1)].mean(0) - vectors[others & (labels == 0)].mean(0))
        for vector, others in zip(vectors, ~np.eye(30, dtype=bool), strict=True)
    ]
    areas = separations(np.array([labels == 0, labels == 1]), vectors)
    assert areas[0, 1] == areas[1, 0] == pytest.approx(roc_auc_score(labels, leans))
