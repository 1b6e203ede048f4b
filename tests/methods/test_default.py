"""The default as a user meets it: a real model, and counts that tag where they are sure."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus.contexts import sample
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.methods import default_methods
from senseinduce.models.cascade import Student
from senseinduce.models.language_model import hub, reader
from senseinduce.vectors.space import Space

TOPICS = (
    "lake river trout boat hook bait angler pond reed net",
    "guitar drum band song chord solo singer album stage amplifier",
    "beer ale brewery barrel pint pub malt cask bottle hops",
)


@pytest.fixture(scope="module")
def mixed():
    """Usages of one word in three topics, each in a document of its own; and those topics."""
    generator = np.random.default_rng(0)
    lines = [generator.choice(TOPICS[n % 3].split(), 10).tolist() for n in range(600)]
    texts = [" ".join([*line[:5], "bass", *line[5:]]) + "." for line in lines]
    index = si.Index.build([si.Document(text, str(n)) for n, text in enumerate(texts)])
    target = resolve(index, "bass")
    contexts, _ = sample(index, find(index, target)[0], 600, 0)
    beside = [contexts.word(word) for word in contexts.tokens.max(axis=1)]
    topics = [next(n for n, topic in enumerate(TOPICS) if w in topic.split()) for w in beside]
    return contexts, np.array(topics), target, lambda: Space.of(index)


def answers(mixed, clusters, senses, seen=200):
    contexts, _, target, space = mixed
    student = Student.fit(contexts[:seen], clusters[:seen], clusters.max() + 1, target, space)
    found, is_sure = student.predict(senses, contexts[200:], space)
    return found.senses, is_sure


def test_a_student_is_sure_and_right_where_counts_tell_the_senses_apart(mixed):
    senses, is_sure = answers(mixed, topics := mixed[1], [[0], [1], [2]])
    assert is_sure.mean() > 0.9 and (senses == topics[200:])[is_sure].all()


@pytest.mark.parametrize("rare", [0.5, 0.08])
def test_a_student_leaves_to_the_model_what_counts_cannot_see(mixed, rare):
    clusters = (np.random.default_rng(1).random(600) < rare).astype(int)
    assert answers(mixed, clusters, [[0], [1]])[1].mean() < 0.15


def test_a_few_usages_make_no_student_sure(mixed):
    assert not answers(mixed, mixed[1], [[0], [1], [2]], seen=9)[1].any()


def test_a_student_follows_merges_and_drops(mixed):
    topics = mixed[1][200:]
    senses, is_sure = answers(mixed, mixed[1], [[0, 2], [1]])
    assert is_sure.mean() > 0.9 and (senses == (topics == 1))[is_sure].all()
    _, is_sure = answers(mixed, mixed[1], [[0], [1]])
    assert not is_sure[topics == 2].any() and is_sure[topics < 2].mean() > 0.9


def test_the_default_is_the_model_and_says_so(default_model, monkeypatch, run, sample_path):
    monkeypatch.delenv("SENSEINDUCE_METHOD")
    printed = run("induce", sample_path, "crane").out
    assert printed.endswith(f"Found by substitutes with the language model {default_model}.\n")


def test_a_setting_of_the_model_overrules_the_environments_method(monkeypatch):
    monkeypatch.setenv("SENSEINDUCE_METHOD", "usage-graph")
    for settings, name in ({"distill": True}, "substitutes"), ({"sample": 50}, "usage-graph"):
        assert [method.name for method in default_methods(settings)] == [name]


def test_people_are_one_marked_sense_and_a_phrasal_verb_is_another(default_model):
    people = [
        "The detective Nancy Drew solves the case in the last chapter.",
        "Senator John Drew of Ohio voted against the bill.",
        "The poster was painted by Drew Miller in 1981.",
        "Professor Drew said that the results were wrong.",
        "A late goal by Sam Drew won the match.",
    ]
    papers = "contract", "treaty", "list", "plan", "will", "constitution", "budget"
    things = "horse", "tree", "portrait", "flower", "house", "cat", "circle"
    drafts = [f"They drew up a new {paper} last year." for paper in papers]
    sketches = [f"The child drew a {thing} with a pencil." for thing in things]
    usages = [si.Usage("drew", text) for text in people + drafts + sketches]
    tags = si.cluster(usages, method="substitutes").tags
    labels = [{tag.label for tag in own} for own in (tags[:5], tags[5:12], tags[12:])]
    assert labels[0] == {"(a person's name)"} and [*map(len, labels)] == [1, 1, 1]
    assert labels[1].pop().startswith("drew up: ")


def test_counts_load_none_of_the_model(sample_path):
    program = (
        f"import sys, senseinduce as si; si.induce({str(sample_path)!r}, 'bass', "
        "method='usage-graph').tag('A bass.'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"ctranslate2", "tokenizers", "huggingface_hub", "torch"} & set(loaded)


def test_a_script_that_the_model_lacks_is_named(default_model, monkeypatch):
    monkeypatch.delenv("SENSEINDUCE_METHOD")
    usages, notes = [si.Usage("ქალაქი", "თბილისი ძველი ქალაქი არის")], []
    with si.listening(notes.append):
        assert si.cluster(usages).senses.found_by() == "usage-graph"
    assert "lacks the script" in notes[0]


@pytest.fixture(scope="module")
def cascading(default_model, sample_index, tmp_path_factory):
    path = tmp_path_factory.mktemp("cascade") / "senses"
    si.induce(sample_index, "bass", method="substitutes", senses=2).save(path)
    return si.Inventory.open(path)


def test_a_cascades_tag_does_not_depend_on_its_batch(cascading, sample_index):
    usages = [
        si.Usage("bass", row["text"], start=row["start"], end=row["end"])
        for row in si.search(sample_index, "bass", cascading).rows()
    ][::3]
    together = cascading.tag(usages)
    assert together == [cascading.tag(usage)[0] for usage in usages]
    word = cascading["bass"]
    assert word.model.student
    model = cascading.with_words([replace(word, model=replace(word.model, stored_student={}))])
    same = [a.sense == b.sense for a, b in zip(together, model.tag(usages), strict=True)]
    assert np.mean(same) > 0.9


def test_a_words_own_sentence_outweighs_the_next(cascading):
    fish, music = "He caught a bass in the lake, and a trout.", "She plays bass guitar in a band."
    apart = [cascading.tag(sentence)[0].sense for sentence in (fish, music)]
    assert apart[0] != apart[1]
    assert [tag.sense for tag in cascading.tag(f"{fish} {music}")] == apart


def test_senses_without_their_model_show_but_say_why_they_cannot_tag(
    cascading, sample_index, monkeypatch
):
    def absent(name):
        raise si.ModelError(f"Cannot get the model {name}.")

    whole = si.induce(sample_index, "bass", method="substitutes", senses=1)
    monkeypatch.setattr(reader, "_reader", reader.LanguageModel)
    monkeypatch.setattr(hub, "model_folder", absent)
    assert "bass#2" in repr(cascading)
    assert whole.tag("He caught a bass in the lake.")[0].sense == "bass#1"
    with pytest.raises(si.ModelError, match=r"need their language model.*Cannot get.*usage-graph"):
        cascading.tag("Zzyzx bass qwfp.")


def test_a_background_does_not_merge_what_the_corpus_keeps_apart(mixed):
    """To this background, the words of all three topics are alike."""
    generator, words = np.random.default_rng(2), " ".join(TOPICS).split()
    others = [f"other{letter}{more}" for letter in "abcdefgh" for more in "abcdefgh"]
    kinds = [words, *np.reshape(others, (8, 8))]
    texts = [" ".join(generator.choice(kinds[n % 9], 12)) for n in range(4000)]
    background = si.Index.build([si.Document(text, str(n)) for n, text in enumerate(texts)])
    for lender in None, background:
        found = si.induce(mixed[0].index, "bass", method="usage-graph", background=lender)
        assert len(found["bass"].senses) == 3
