import gzip
import json
from dataclasses import replace

import polars as pl
import pytest

import senseinduce as si
from senseinduce.corpus import index as index_module
from senseinduce.corpus import occurrences as targets
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.target import Target
from senseinduce.senses import export as corpus_tags
from senseinduce.senses.sense import Match
from senseinduce.workflows.tag import tag_corpus

ODD = 'a "quoted"\\ id,\nwith é'


@pytest.fixture(scope="module")
def index(sample_path, tmp_path_factory):
    """Several shards, of which one holds none of the words."""
    lines = sample_path.read_text().splitlines()
    documents = [si.Document(json.loads(line)["text"], str(n)) for n, line in enumerate(lines)]
    documents += [si.Document("It is so. " * 5000, "none"), si.Document("So it is. " * 5000, "nil")]
    documents += [si.Document("Ünder the bass. Bass", ODD), si.Document("Bass in a lake.", "")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(index_module, "SHARD_CHARACTERS", 40_000)
        return si.Index.build(documents, tmp_path_factory.mktemp("shards") / "index")


@pytest.fixture(scope="module")
def senses(index):
    found = si.induce(index, ["bass", "crane", "mole", "the bass"], senses=2)
    first, second = found["crane"].senses
    first = replace(first, label=ODD, wordnet=Match("crane%1:05:00::", "a bird"))
    return found.with_words([replace(found["crane"], senses=(first, second), unseen=())])


@pytest.mark.parametrize("threshold", [0, 0.95])
def test_columns_say_what_tags_say(senses, index, tmp_path, monkeypatch, threshold):
    monkeypatch.setattr(corpus_tags, "_ROWS_AT_ONCE", 50)
    for extension in ("jsonl", "parquet"):
        tag_corpus(senses, index, tmp_path / f"fast.{extension}", threshold=threshold)
        si.write_tags(senses.tag(index, threshold=threshold), tmp_path / f"slow.{extension}")
    assert (tmp_path / "fast.jsonl").read_text() == (tmp_path / "slow.jsonl").read_text()
    fast, slow = (pl.read_parquet(tmp_path / f"{way}.parquet") for way in ("fast", "slow"))
    assert fast.select(slow.columns).to_dicts() == slow.to_dicts()
    assert fast["sense"].null_count() and fast["wordnet"].count() and ODD in fast["document"]


def test_text_has_a_sentence_a_line_and_senses_for_words(senses, tmp_path):
    text = "He caught two basses in the lake.\n\nShe plays the bass in a jazz band! A mole."
    (tmp_path / "in.txt").write_text(text)
    fish, phrase, *_, last = senses.tag(text)
    tag_corpus(senses, tmp_path / "in.txt", tmp_path / "out.txt.gz")
    assert gzip.decompress((tmp_path / "out.txt.gz").read_bytes()).decode().splitlines() == [
        f"he caught two {fish.sense} in the lake",
        f"she plays the_{phrase.sense.split()[1]} in a jazz band",
        f"a {last.sense or 'mole'}",
    ]


def test_the_text_of_an_index_keeps_every_token(run, senses, index, tmp_path):
    senses.save(tmp_path / "senses")
    output = tmp_path / "out.txt"
    asked = "--word", "moles", "--word", "crane", "-o", output
    assert run("tag", tmp_path / "senses", index.store.path, *asked).code == 0
    tokens = output.read_text().split()
    assert len(tokens) == index.vocabulary.tokens
    wanted = [t.sense for t in senses.tag(index) if t.sense and t.lemma in ("mole", "crane")]
    assert [token for token in tokens if "#" in token] == wanted


def test_a_table_of_usages_is_no_running_text(senses, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"lemma": "bass", "text": "A bass."}\n')
    with pytest.raises(si.InputError, match="table of usages"):
        tag_corpus(senses, tmp_path / "in.jsonl", tmp_path / "out.txt")
    with pytest.raises(si.StoreError, match="also an input"):
        (tmp_path / "in.txt").write_text("A bass.")
        tag_corpus(senses, tmp_path / "in.txt", tmp_path / "in.txt")


def test_an_index_without_the_words_gives_an_empty_table(senses, tmp_path, caplog):
    index = si.Index.build([si.Document("It is so and it was not.", "1")], tmp_path / "index")
    tag_corpus(senses, index, tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").shape == (0, 13)
    assert "None of the inventory's words" in caplog.text


def test_an_interruption_leaves_the_earlier_table(senses, index, tmp_path, monkeypatch):
    frames = corpus_tags._frames

    def interrupted(shards, carried, as_json):
        yield next(frames(shards, carried, as_json))
        raise KeyboardInterrupt

    tag_corpus(senses, index, output := tmp_path / "out.parquet", threshold=0.9)
    earlier = output.read_bytes()
    monkeypatch.setattr(corpus_tags, "_frames", interrupted)
    with pytest.raises(KeyboardInterrupt):
        tag_corpus(senses, index, output)
    assert list(tmp_path.iterdir()) == [output] and output.read_bytes() == earlier


def test_many_targets_are_found_where_each_is_found_alone(index):
    words = [Target(word, words=(word,)) for word in index.vocabulary.words[:150]]
    words += [resolve(index, "double bass"), resolve(index, "saw", ["saw", "seen"])]
    finder = targets.Finder(index.vocabulary, words)
    together = {(p, first) for p, firsts, _ in finder.runs(index, 0) for first in firsts.tolist()}
    alone = [targets.find(index, word, shards=[0])[0].firsts.tolist() for word in words]
    assert together == {(p, first) for p, firsts in enumerate(alone) for first in firsts}
    assert len(together) > 1000
