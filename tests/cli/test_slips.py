import json

import pytest

import senseinduce as si


@pytest.mark.parametrize("words", [["bass"], ["--all"]])
def test_a_value_that_no_document_has_is_named(run, sample_path, tmp_path, words):
    result = run("induce", sample_path, *words, "--where", "genre=nws", "-o", tmp_path / "senses")
    assert result.code == 1 and "genre=nws" in result.err and "news" in result.err


def test_a_part_of_speech_is_not_taken_for_punctuation(sample_index):
    assert si.induce(sample_index, "bass.n")["bass"].notes == ()


def test_an_unknown_keyword_is_refused(sample_index):
    with pytest.raises(si.SenseinduceError, match=r"'granularity'.*settings="):
        si.induce(sample_index, "bass", granularity="fine")


def test_one_usage_needs_no_list(sample_senses):
    [tag] = sample_senses.tag(si.Usage("bass", "He caught a bass.", id="a"))
    assert tag.id == "a" and tag.sense


def test_usages_that_say_nothing_are_located_and_explained(run):
    result = run("cluster", "-", stdin="lemma,text\nbass,The bass swam.\nbass,Play bass.\n")
    assert [json.loads(line)["start"] for line in result.out.splitlines()] == [4, 5]
    assert "2 of 2 usages got no sense" in result.err
