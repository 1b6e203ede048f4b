import json
import shutil

import pytest

import senseinduce as si
from senseinduce.corpus import index as index_module
from senseinduce.corpus.lookup import near_spellings, other_lemmas, resolve
from senseinduce.corpus.occurrences import find

TEXT = (
    "I saw two saws. She sees the Saw and sawed it. Leaves fall; he leaves. "
    "A hot dog, hot dogs and a hot-dog. It is hot, dog. AT&T sold an Apple and apples."
)
GERMAN = "Die Bank steht im Park, und auf der Bank sitzt ein Mann, der mit dem Hund spricht. " * 9


def build(*texts, **options):
    return si.Index.build([si.Document(text, str(n)) for n, text in enumerate(texts)], **options)


def forms(index, word, exact=None):
    return find(index, resolve(index, word, exact))[1]


@pytest.fixture(scope="module")
def index():
    return build(TEXT)


def test_a_form_that_is_a_lemma_is_not_read_as_another_lemma(index):
    assert forms(index, "saw") == {"saw": 2, "sawed": 1, "saws": 1}
    assert other_lemmas(index, resolve(index, "saw")) == ["see"]
    assert resolve(build("I saw it."), "saw").lemma == "saw"


def test_any_other_form_finds_its_lemma(index):
    assert resolve(index, "SAWS").lemma == "saw"
    assert forms(index, "sees") == {"saw": 2, "sees": 1}


def test_exact_forms(index):
    assert forms(index, "leaf", ["leaves", "leaf"]) == {"leaves": 2}


def test_a_phrase_spans_hyphens_but_no_punctuation_that_it_lacks(index):
    assert forms(index, "hot dog") == {"hot dog": 2, "hot dogs": 1}
    assert sum(forms(index, "AT&T").values()) == 1


def test_case_is_folded_unless_kept(index):
    assert forms(index, "apple") == {"apple": 1, "apples": 1}
    cased = build(TEXT, keep_case=True)
    assert (forms(cased, "Apple"), forms(cased, "apple")) == ({"Apple": 1}, {"apples": 1})


def test_own_lemmas_and_stop_words():
    index = build(TEXT, lemmas={"Leaves": "leaf"}, stop_words=["Dogs"])
    assert forms(index, "leaf") == {"leaves": 2}
    stops = [
        w for w, stop in zip(index.vocabulary.words, index.vocabulary.is_stop, strict=True) if stop
    ]
    assert stops == ["dog"]


def test_near_spellings(index):
    assert near_spellings(index, "aplpe") == ["apple"]


def test_a_treebank_gives_its_own_lemmas_and_parts_of_speech(tmp_path):
    rows = [("I", "I", "PRON"), ("saw", "see", "VERB"), ("a", "a", "DET"), ("saw", "saw", "NOUN")]
    lines = [
        f"{n}\t{f}\t{lemma}\t{pos}\t_\t_\t0\troot\t_\t_"
        for n, (f, lemma, pos) in enumerate(rows, 1)
    ]
    (tmp_path / "t.conllu").write_text("\n".join(lines) + "\n\n")
    index = si.Index.build(tmp_path / "t.conllu")
    found = {
        word: find(index, resolve(index, word))[0].firsts.tolist()
        for word in ("saw", "see.v", "saw.v")
    }
    assert found == {"saw": [3], "see.v": [1], "saw.v": []}


def test_another_language_is_refused_with_its_name():
    with pytest.raises(si.InputError, match="lang='de'"):
        build(GERMAN)
    assert forms(build(GERMAN, lang="de-AT"), "sitzen") == {"sitzt": 9}
    assert forms(build(GERMAN, lang="und"), "sitzt") == {"sitzt": 9}


def test_a_language_with_no_lemmatiser_works_on_forms(caplog):
    assert forms(build("mtoto watoto mtoto", lang="zu"), "mtoto") == {"mtoto": 2}
    assert "no lemmatiser" in caplog.text


def test_a_script_without_spaces_is_refused_until_it_is_split():
    with pytest.raises(si.InputError, match="no spaces"):
        build("เขาทำงานที่ธนาคารริมแม่น้ำมาหลายปี " * 5, lang="th")
    assert forms(build("他 在 河边 的 银行 工作 。" * 5, lang="zh"), "银行") == {"银行": 5}


def test_a_corpus_without_words_is_refused_and_leaves_nothing(tmp_path):
    (tmp_path / "empty.txt").write_text(" ... \n")
    with pytest.raises(si.InputError, match=r"empty\.txt holds no words"):
        si.Index.build(tmp_path / "empty.txt", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_where_keeps_to_matching_documents(sample_index, sample_path):
    target = resolve(sample_index, "bass")
    genres = {json.loads(line)["genre"] for line in sample_path.read_text().splitlines()}
    counts = [len(find(sample_index, target, {"Genre": genre.upper()})[0]) for genre in genres]
    assert sum(counts) == len(find(sample_index, target, {"genre": list(genres)})[0]) > max(counts)
    with pytest.raises(si.SettingError, match="genre"):
        find(sample_index, target, {"gnere": "news"})


def test_senses_do_not_depend_on_shards_cores_or_the_order_of_documents(sample_path, monkeypatch):
    rows = [json.loads(line) for line in sample_path.read_text().splitlines()]
    documents = [si.Document(row["text"], row["id"]) for row in rows]
    documents += [si.Document("A preface.\n\n" + row["text"], "copy") for row in rows[:40]]

    def tags(documents):
        senses = si.induce(si.Index.build(documents), ["bass", "spring"])
        return senses.tag([row["text"] for row in rows])

    whole = tags(documents)
    monkeypatch.setattr(index_module, "SHARD_CHARACTERS", 4000)
    monkeypatch.setenv("SENSEINDUCE_CORES", "1")
    assert tags(documents[::-1]) == whole


def test_a_damaged_cache_is_built_again(sample_index, sample_senses, tmp_path):
    copy = shutil.copytree(sample_index.store.path, tmp_path / "copy")
    caches = list((copy / "cache").rglob("*.arrays"))
    assert caches
    for cache in caches:
        cache.write_bytes(cache.read_bytes()[:-100] + b"x" * 100)
    assert si.induce(copy, "bass")["bass"].senses == sample_senses["bass"].senses
