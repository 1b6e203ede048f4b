import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from senseinduce.runtime.errors import InputError, UnknownWordError
from senseinduce.wordnet import WordNet


def test_a_synset_is_read_with_its_key(toy):
    wordnet = WordNet(toy)
    seal = wordnet.synset("seal%1:05:10::")
    assert (seal.words, seal.gloss) == (("Sea dog", "seal"), "it swims")
    assert seal.examples == ("a seal barked",)
    assert wordnet.senses("Sea dogs") == {"sea_dog%1:05:00::": seal}
    assert wordnet.ancestors(seal) == {seal: 0, wordnet.synsets("animal")[0]: 1}
    with pytest.raises(UnknownWordError, match="another version"):
        wordnet.synset("seal%1:06:00::")


def test_the_search_finds_every_entry_and_nothing_else(toy):
    wordnet = WordNet(toy)
    assert all(wordnet.synsets(word) for word in ["animal", "mice", "sea dog", "seal", "émeu"])
    assert not any(wordnet.synsets(word) for word in ["", " ", "1", "a", "sea", "zebra", "я"])
    assert not wordnet.synsets("seal", "v")


def test_the_listed_key_comes_before_the_computed_one(toy):
    (toy / "index.sense").write_text("seal%1:05:26:: 00000200 1 0\n")
    assert list(WordNet(toy).senses("seal")) == ["seal%1:05:26::"]


def test_it_is_found_by_variable_and_in_nltks_zip(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", str(toy))
    assert WordNet().folder == toy
    shutil.make_archive(str(tmp_path / "nltk/corpora/wordnet"), "zip", tmp_path, "toy")
    for path in ("nltk", "nltk/corpora/wordnet.zip"):
        assert list(WordNet(tmp_path / path).senses("mice")) == ["mouse%1:05:00::"]


def test_an_absent_database_names_the_install_command(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"no WordNet database in .*Install it with `"):
        WordNet(tmp_path)
    monkeypatch.delenv("WNSEARCHDIR", raising=False)
    monkeypatch.setattr("senseinduce.wordnet.files._usual_places", lambda: [tmp_path])
    with pytest.raises(InputError, match=r"not found\. Install it with `"):
        WordNet()


def test_a_damaged_database_names_the_file(toy):
    (toy / "data.noun").write_bytes((toy / "data.noun").read_bytes().replace(b"\n", b"\r\n"))
    (toy / "index.verb").unlink()
    with pytest.raises(InputError, match=r"data\.noun has no synset"):
        WordNet(toy).synsets("mouse", "n")
    with pytest.raises(InputError, match=r"index\.verb"):
        WordNet(toy).synsets("mouse", "v")


def test_computed_keys_are_the_listed_ones(wordnet, tmp_path):
    listed = wordnet.file("index.sense").text[:].decode().splitlines()[::200]
    if not (listed and isinstance(wordnet.folder, Path)):
        pytest.skip("needs a WordNet folder with index.sense")
    for path in wordnet.folder.iterdir():
        if path.name != "index.sense":
            (tmp_path / path.name).symlink_to(path)
    without = WordNet(tmp_path)
    for key, offset, *_ in map(str.split, listed):
        assert without.synset(key).offset == int(offset)
    assert dict(without.tag_counts("n"))["bank%1:17:01::"] == 25


def test_inflections(wordnet):
    assert wordnet.lemmas("axes", "n") == ["ax", "axis"]
    assert wordnet.lemmas("carried", "v") == ["carry"]
    assert wordnet.lemmas("boss") == ["boss"]


def test_nothing_slow_is_imported():
    slow = {"numba", "polars", "scipy", "sklearn", "simplemma"}
    code = f"import sys, senseinduce.wordnet; assert not {slow} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("form", "pos", "lemmas"),
    [
        ("gutted", "v", ["gut"]),
        ("bogged", "v", ["bog"]),
        ("remedied", "v", ["remedy"]),
        ("resold", "v", ["resell"]),
        ("butted", "v", ["butt"]),
    ],
)
def test_gaps_in_the_exceptions_are_filled(wordnet, form, pos, lemmas):
    assert wordnet.lemmas(form, pos) == lemmas


def test_irregular_forms_need_no_lists_of_exceptions(wordnet, tmp_path):
    for name in ("noun", "verb", "adj", "adv"):
        for kind in ("data", "index"):
            (tmp_path / f"{kind}.{name}").write_bytes(wordnet.file(f"{kind}.{name}").text)
    bare = WordNet(tmp_path)
    for form, lemma, pos in [("geese", "goose", "n"), ("mice", "mouse", "n"), ("went", "go", "v")]:
        assert bare.senses(form) == bare.senses(lemma, pos) != {}
    for form, lemma in {"left": "leave", "broke": "break", "happier": "happy"}.items():
        assert lemma in bare.lemmas(form)
