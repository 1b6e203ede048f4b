import json
import math

import pytest

import senseinduce as si

# Each word's form, lemma, tag, head and relation.
UD = """He he PRON 2 nsubj; caught catch VERB 0 root; a a DET 5 det; big big ADJ 5 amod;
bass bass NOUN 2 obj; of of ADP 7 case; note note NOUN 5 nmod; and and CCONJ 9 cc;
trout trout NOUN 5 conj | Anglers angler NOUN 2 nsubj; fish fish VERB 0 root; for for ADP 4 case;
bass bass NOUN 2 obl"""
CLEAR = """He he PRON 2 nsubj; caught catch VERB 0 ROOT; a a DET 5 det; big big ADJ 5 amod;
bass bass NOUN 2 dobj; of of ADP 5 prep; note note NOUN 6 pobj; and and CCONJ 5 cc;
trout trout NOUN 5 conj | Anglers angler NOUN 2 nsubj; fish fish VERB 0 ROOT; for for ADP 2 prep;
bass bass NOUN 3 pobj"""
TIGER = """He he PRON 2 sb; caught catch VERB 0 ROOT; a a DET 5 nk; big big ADJ 5 nk;
bass bass NOUN 2 oa; of of ADP 5 mnr; note note NOUN 6 nk; and and CCONJ 5 cd;
trout trout NOUN 8 cj | Anglers angler NOUN 2 sb; fish fish VERB 0 ROOT; for for ADP 2 mo;
bass bass NOUN 3 nk"""


@pytest.fixture(scope="module")
def one(sample_index):
    return si.induce(sample_index, "bass", senses=1)


def found(sketch):
    return {(row["relation"], row["collocate"]): row["count"] for row in sketch.rows()}


@pytest.mark.parametrize("scheme", [UD, CLEAR, TIGER], ids=["UD", "ClearNLP", "TIGER"])
def test_three_schemes_give_one_sketch(one, tmp_path, scheme):
    with (path := tmp_path / "parsed.conllu").open("w") as file:
        for sentence in scheme.split("|"):
            for n, (form, lemma, tag, head, label) in enumerate(
                map(str.split, sentence.split(";"))
            ):
                print(n + 1, form, lemma, tag, "_", "_", head, label, "_", "_", sep="\t", file=file)
            print(file=file)
    (plain := tmp_path / "plain.txt").write_text("Striped bass.")
    sketch = si.sketch(one, "bass", si.Index.build([path, plain]), min_count=1)
    assert sketch.is_parsed
    assert {row["relation"]: row["phrase"] for row in sketch.rows()} == {
        "word before": "Striped bass",
        "modifiers": "big bass",
        "object of": "caught a big bass",
        "and/or": "bass of note and trout",
        "bass of …": "bass of note",
        "… for bass": "fish for bass",
    }


def test_positions_and_log_dice_by_hand(one):
    texts = [
        "Striped bass and trout swim. We like striped bass, fried.",
        "They catch the bass in lakes. Striped shirts; bass",
    ]
    documents = [si.Document(text, str(n)) for n, text in enumerate(texts + texts[:1])]
    sketch = si.sketch(one, "bass", si.Index.build(documents), min_count=1)
    assert found(sketch) == {
        ("word before", "stripe"): 2,
        ("further before", "like"): 1,
        ("further before", "catch"): 1,
        ("further after", "lake"): 1,
        ("and/or", "trout"): 1,
    }
    best = sketch.senses[0].collocations[0]
    assert best.phrase == "striped bass"
    assert best.score == round(14 + math.log2(2 * 2 / (sketch.senses[0].count + 3)), 2)


def test_each_collocation_leads_to_lines_of_its_sense(sample_senses, sample_index):
    tags = {tag.id: tag.sense for tag in sample_senses.tag(sample_index)}
    for each in si.sketch(sample_senses, "bass", sample_index).senses:
        assert each.relations
        for collocations in each.relations.values():
            assert sorted(collocations, key=lambda c: -c.score) == list(collocations)
            for collocation in collocations:
                lines = list(collocation.lines())
                assert [tags[line.id] for line in lines] == [each.sense.id] * collocation.count
                assert any(collocation.phrase in line.text for line in lines)


def test_the_command(run, sample_senses, sample_index, tmp_path):
    sample_senses.save(tmp_path / "senses")
    command = ["sketch", tmp_path / "senses", "basses", "--index", sample_index.store.path]
    assert "word before" in run(*command).out
    [sense] = json.loads(run(*command, "--lines", "play", "--json").out)["senses"]
    for relation in sense["relations"]:
        [play] = relation["collocations"]
        assert ["play" in line["text"].lower() for line in play["lines"]] == [True] * play["count"]
    assert "not in the sketch" in run(*command, "--lines", "xylophone").err
    assert "The senses of 'bass' are" in run(*command, "--sense", "beer").err
    run(*command, "-o", tmp_path / "sketch.csv")
    assert (tmp_path / "sketch.csv").read_text().startswith("lemma,pos,sense,label,relation")
