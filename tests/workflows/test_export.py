from dataclasses import replace

import pytest
from lxml import etree

import senseinduce as si
from senseinduce.corpus.target import Target
from senseinduce.senses.sense import Match

HOSTILE = 'a <b> & "c" ]]> \ufffe'
SENTENCE = "Bass <i>& trout."


@pytest.fixture(scope="module")
def senses(sample_index):
    senses = si.induce(sample_index, ["bass", "crane"], senses=3)
    for edit in [
        ("define", "bass#1", HOSTILE),
        ("note", "bass#1", "Two\nlines"),
        ("choose", "bass#1", SENTENCE),
        ("nest", "bass#2", "bass#1"),
        ("nest", "bass#3", "bass#2"),
    ]:
        senses = si.edit(senses, *edit)
    alike = [
        replace(sense, label="one label", wordnet=Match("crane%1:05:00::", "a bird", 0.5))
        for sense in senses["crane"].senses
    ]
    odd = [si.Word(Target(lemma, "n"), 1, {lemma: 1}) for lemma in ("3 d", "3_20_d", "c++", "银行")]
    words = [senses["bass"], replace(senses["crane"], senses=tuple(alike)), *odd]
    return si.Inventory.of(words, senses.language, {"method": "usage-graph"})


@pytest.fixture
def exported(senses, tmp_path):
    def tree(format, **options):
        si.export(senses, tmp_path / "out.xml", format=format, **options)
        return etree.parse(tmp_path / "out.xml")

    return tree


def texts(tree, path):
    return ["".join(element.itertext()) for element in tree.iterfind(path)]


@pytest.mark.parametrize("license", [None, "CC BY 4.0"])
def test_tei_is_valid(exported, shared, license):
    schema = etree.RelaxNG(file=str(shared / "data/schemas/TEILex0.rng"))
    schema.assertValid(exported("tei", license=license))


def test_dmlex_is_valid(exported, shared):
    xmlschema = pytest.importorskip("xmlschema")
    schema = xmlschema.XMLSchema11(shared / "data/schemas/dmlex_no-crosslingual.xsd", allow="local")
    schema.validate(exported("dmlex"))


def test_lmf_is_valid(exported, shared):
    etree.DTD(str(shared / "data/schemas/WN-LMF-1.4.dtd")).assertValid(exported("lmf"))


@pytest.mark.parametrize(
    ("format", "definition", "example", "subsense"),
    [
        ("tei", "{*}def", "{*}quote", "{*}sense/{*}sense"),
        ("dmlex", "{*}definition/{*}text", "{*}example/{*}text", "{*}relation"),
        ("lmf", "Definition", "Example", "SynsetRelation"),
    ],
)
def test_the_entry_arrives_as_text(exported, senses, format, definition, example, subsense):
    tree = exported(format, words="basses", examples=1)
    assert texts(tree, f".//{definition}")[0] == 'a <b> & "c" ]]> \\ufffe'
    ours = [sense.examples[0].text for sense in senses["bass"].senses[1:]]
    assert texts(tree, f".//{example}") == [SENTENCE, *ours]
    assert len(tree.findall(f".//{subsense}")) == 2


def test_a_noun_that_is_always_capitalised_stays_so(senses, tmp_path):
    lines = si.Example("Die Bank", 4, 8, "a"), si.Example("Zwei Bänke", 5, 10, "b")
    sense = replace(senses["crane"].senses[0], examples=lines)
    word = si.Word(Target("bank"), 3, {"bank": 1, "bänke": 1, "banken": 1}, (sense,))
    si.export(si.Inventory.of([word], si.Language.of("de"), {}), tmp_path / "de.xml")
    assert texts(etree.parse(tmp_path / "de.xml"), ".//{*}orth") == ["Bank", "Bänke", "Banken"]


def test_the_command_loses_nothing(run, sample_senses, tmp_path):
    sample_senses.save(folder := tmp_path / "senses")
    assert run("export", folder, "mole", "--format", "lmf").out.count("<Lemma ") == 1
    (mine := tmp_path / "mine.xml").write_text("mine")
    assert "would be lost" in run("export", folder, "-o", mine).err
    assert "tei, dmlex, lmf" in run("export", folder, "--format", "csv").err
    assert "not in this inventory" in run("export", folder, "heron", "-o", mine, "--replace").err
    assert mine.read_text() == "mine"
