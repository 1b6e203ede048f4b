import json
import pickle
import shutil

import numpy as np
import pytest

import senseinduce as si
from senseinduce.vectors.space import Space

GERMAN = "Die Bank steht im Park, und auf der Bank sitzt ein Mann, der mit dem Hund spricht. " * 9


@pytest.fixture
def thirds(sample_path, tmp_path):
    lines = sample_path.read_text().splitlines(keepends=True)
    (tmp_path / "corpus").mkdir()
    paths = [tmp_path / "corpus" / f"{n}.jsonl" for n in range(3)]
    for n, path in enumerate(paths):
        path.write_text("".join(lines[n::3]))
    return paths


@pytest.fixture
def path(thirds, tmp_path):
    return si.Index.build(thirds[0], tmp_path / "grown.index").store.path


def ids(index):
    shards = map(index.shard, index.shards)
    return [shard.record(n)[0] for shard in shards for n in range(shard.documents)]


def test_appending_gives_the_senses_of_indexing_everything_at_once(thirds, path, run):
    whole = si.Index.build(thirds)
    si.induce(path, "bass")  # caches a word space that must not be used again
    thirds[0].unlink()
    for third in thirds[1:]:
        assert "Added" in run("index", third, "-o", path, "--append").err
    grown = si.Index.open(path)
    assert (ids(grown), grown.documents, grown.fields) == (
        ids(whole),
        whole.documents,
        whole.fields,
    )
    assert np.array_equal(Space.of(grown).topics, Space.of(whole).topics)
    ours, theirs = (si.induce(index, ["bass", "crane"]) for index in (grown, whole))
    assert [word.senses for word in ours.values()] == [word.senses for word in theirs.values()]
    assert ours.tag(grown) == theirs.tag(whole)


def test_the_earlier_object_stays_as_it_was_and_cannot_spoil_the_cache(thirds, path):
    earlier = si.Index.open(path)
    grown = earlier.append(thirds[1])
    assert len(Space.of(earlier).rates) < len(Space.of(grown).rates)
    assert earlier.append(thirds[2]).documents == si.Index.build(thirds).documents
    assert pickle.loads(pickle.dumps(earlier)).documents == earlier.documents


def test_a_file_is_never_added_twice(thirds, path, run, tmp_path):
    before = si.Index.open(path).fingerprint
    copy = shutil.copy(thirds[0], tmp_path / "renamed.jsonl")
    for sources in ([thirds[0]], [thirds[1], copy]):
        result = run("index", *sources, "-o", path, "--append")
        assert (result.code, f"already holds {sources[-1]}" in result.err) == (1, True)
    with thirds[0].open("a") as file:
        file.write(json.dumps({"text": "One more line."}) + "\n")
    assert "holds the first" in run("index", thirds[0], "-o", path, "--append").err
    assert si.Index.open(path).fingerprint == before


def test_only_the_new_files_of_a_folder_are_added(thirds, path, run):
    result = run("index", thirds[0].parent, thirds[2], "-o", path, "--append")
    assert "in the index already: 1" in result.err
    assert ids(si.Index.open(path)) == ids(si.Index.build(thirds))
    assert "holds every file" in run("index", thirds[0].parent, "-o", path, "--append").err


def test_the_same_standard_input_is_not_added_twice(path, run):
    texts = ["A new text.", "Another text.", "A new text."]
    codes = [run("index", "-", "-o", path, "--append", stdin=text).code for text in texts]
    assert codes == [0, 0, 1]


def test_a_reused_file_name_gets_ids_of_its_own(tmp_path):
    (today := tmp_path / "today.txt").write_text("Monday's news.")
    index = si.Index.build(today)
    today.write_text("The news of Tuesday.")
    assert ids(index.append(today)) == ["today.txt", "today.txt~2"]


def test_the_language_is_the_indexs_and_new_text_is_checked_by_itself(path, run, tmp_path):
    (german := tmp_path / "german.txt").write_text(GERMAN)
    assert "--lang de" in run("index", german, "-o", path, "--append").err
    assert "built with --lang en" in run("index", german, "-o", path, "--append", "--lang=de").err
    assert "no words" in run("index", "-", "-o", path, "--append", stdin="...").err
    assert "does not exist" in run("index", german, "-o", tmp_path / "typo", "--append").err

    cased = si.Index.build(
        [si.Document("Ein Hund.", "")], tmp_path / "de", lang="de", keep_case=True
    )
    assert run("index", german, "-o", tmp_path / "de", "--append", "--keep-case").code == 0
    assert si.Index.open(tmp_path / "de").language == cased.language
