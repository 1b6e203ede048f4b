import random
from contextlib import suppress

import pytest

from senseinduce.io import conllu, tei, vertical
from senseinduce.io.reading import read_documents
from senseinduce.runtime.errors import InputError

CONLLU = """\
# newdoc id = d1
# meta::genre = chat
1-2|Don't|_|_|_|_|_|_|_|_
1|Do|do|AUX|_|_|3|aux|_|_
2|n't|not|PART|_|_|3|advmod|_|_
3|go|_|VERB|_|_|0|root|_|SpaceAfter=No
3.1|away|away|ADV|_|_|_|_|_|_
4|!|!|PUNCT|_|_|3|punct|_|_

# newpar
1-2|Zum|_|_|_|_|_|_|_|_
1|Zu|zu|ADP|_|_|3|case|_|_
2|dem|der|DET|_|_|3|det|_|_
3|Ufer|Ufer|NOUN|_|_|0|root|_|_

""".replace("|", "\t")

VERTICAL = """\
<corpus name="c">
<doc id="d1" genre="A &amp; B">
<p>
<s>
Cranes|NNS|crane
fly|VBP|fly
<g/>
.|SENT|.
</s>
</p>
<p>
<s>
&lt;|SYM|<unknown>
banks|NNS|bank
</s>
</p>
</doc>
</corpus>
""".replace("|", "\t")

TEI = """\
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>On  Fish</title><author><forename>A</forename><surname>B</surname></author>
</titleStmt><publicationStmt><date>2020</date></publicationStmt>
<sourceDesc><bibl><date when="1850">long ago</date></bibl></sourceDesc></fileDesc></teiHeader>
<text><front><p>Preface</p></front><body>{}</body></text></TEI>"""

BODY = """<head>One</head><p>The <hi>b</hi>ass<note>A fish.</note> swam
  <choice><sic>hmoe</sic><corr>home</corr></choice>, un
  <lb break="no"/>seen by the caf&eacute;.</p><lg><l>Up</l><l>down</l></lg>"""

WORDS = """<p>On <s><w lemma="crane" pos="N">cranes</w><w lemma="fly" join="right">flying</w>
<pc>.</pc></s></p>"""


def read(path):
    return list(read_documents([path]))


def words(document):
    return [(document.text[t.start : t.end], t.lemma, t.pos) for t in document.tokens]


def test_conllu(save):
    (document,) = read(save("a.conllu", CONLLU))
    assert (document.id, document.text) == ("d1", "Don't go!\n\nZum Ufer")
    assert document.metadata == {"file": "a.conllu", "genre": "chat"}
    assert words(document)[:3] == [("Do", "do", "AUX"), ("n't", "not", "PART"), ("go", "", "VERB")]
    assert words(document)[4:6] == [("Zum", "zu", "ADP"), ("Zum", "der", "DET")]
    assert [token.head for token in document.tokens] == [2, 2, -1, 2, 6, 6, -1]
    assert [n for n, token in enumerate(document.tokens) if token.opens_sentence] == [0, 4]


def test_conllu_without_newdoc_is_cut_into_documents(save, monkeypatch):
    monkeypatch.setattr(conllu, "UNMARKED", 5)
    documents = read(save("a.conllu", CONLLU.partition("\n")[2]))
    assert [document.id for document in documents] == ["a.conllu:1", "a.conllu:9"]


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)])
def test_vertical_in_either_order(save, order):
    rows = (line.split("\t") for line in VERTICAL.splitlines())
    lines = ("\t".join(row[n] for n in order[: len(row)]) for row in rows)
    (document,) = read(save("a.vrt", "\n".join(lines)))
    assert (document.id, document.text) == ("d1", "Cranes fly.\n\n< banks")
    assert document.metadata == {"file": "a.vrt", "name": "c", "genre": "A & B"}
    assert words(document)[::3] == [("Cranes", "crane", "NNS"), ("<", "", "SYM")]
    assert [token.opens_sentence for token in document.tokens] == [True, False, False, True, False]


@pytest.mark.parametrize(
    "content",
    [
        "Cranes\t1\tcranes\tN\tcrane-n",
        "<!-- #vrt positional-attributes: word msd pos lemma/ -->\nCranes\tPl\tN\t|crane|",
    ],
)
def test_other_vertical_layouts(save, content):
    assert words(read(save("a.vert", content))[0]) == [("Cranes", "crane", "N")]


def test_tei(save, caplog):
    (document,) = read(save("a.xml", TEI.format(BODY)))
    assert document.text == "One\n\nThe bass swam home, unseen by the café.\n\nUp\ndown"
    assert document.metadata == {
        "file": "a.xml",
        "title": "On Fish",
        "author": "A B",
        "date": "1850",
    }
    assert document.tokens is None
    assert "left out: 2" in caplog.text


def test_a_tei_corpus_with_words(save):
    first, second = read(save("a.xml", f"<teiCorpus>{TEI.format(WORDS) * 2}</teiCorpus>"))
    assert first.id != second.id
    assert first.text == "On cranes flying."
    assert words(first)[:2] == [("cranes", "crane", "N"), ("flying", "fly", "")]


def test_xml_in_its_declared_encoding(save):
    xml = '<?xml version="1.0" encoding="ISO-8859-2"?>' + TEI.format("<p>Łódź</p>")
    assert read(save("a.xml", xml.encode("iso-8859-2")))[0].text == "Łódź"


def test_xml_opens_no_other_file(save):
    other = save("other.dtd", '<!ENTITY e "from another file">').as_uri()
    own = f'<!DOCTYPE TEI SYSTEM "{other}" [<!ENTITY own "mine">]>'
    assert read(save("a.xml", own + TEI.format("&own;")))[0].text == "mine"
    for doctype in [own, f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{other}">]>']:
        with pytest.raises(InputError, match=r"not defined|never opened"):
            read(save("a.xml", doctype + TEI.format("&e;")))


def test_entities_that_multiply_are_refused(save):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE TEI [<!ENTITY e0 "{"ha " * 100}">{entities}]>'
    with pytest.raises(InputError, match="amplification"):
        read(save("a.xml", doctype + TEI.format("&e9;")))


@pytest.mark.parametrize(
    ("module", "name", "content"),
    [
        (conllu, "a.conllu", CONLLU),
        (vertical, "a.vrt", VERTICAL),
        (tei, "a.xml", TEI.format(WORDS * 3)),
    ],
    ids=["conllu", "vertical", "tei"],
)
def test_pieces_spell_the_whole(save, monkeypatch, module, name, content):
    (whole,) = read(path := save(name, content))
    monkeypatch.setattr(module, "PIECE", 5)
    pieces = read(path)
    assert len(pieces) > 1
    assert "".join(piece.text for piece in pieces) == whole.text
    assert all(whole.text.startswith(piece.text, piece.offset) for piece in pieces)
    assert [word for piece in pieces for word in words(piece)] == words(whole)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", CONLLU.replace("go\t", "go "), "line 6: .*10 columns"),
        ("a.conllu", CONLLU.replace("3\taux", "9\taux"), "line 4: the head '9'"),
        ("a.conllu", CONLLU.replace("\n\n# newpar", ""), "line 9: word 1 follows word 4"),
        ("a.vrt", "This is just prose.", "line 1: .*neither a token"),
        ("a.xml", TEI.format("<p>"), "line 5: this is not well-formed XML"),
        ("a.xml", "<html><body>Hi</body></html>", "its root is <html>"),
    ],
    ids=range(6),
)
def test_malformed_files(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", CONLLU),
        ("a.vrt", VERTICAL),
        ("a.xml", TEI.format(BODY + WORDS)),
        ("a.csv", 'Title\nid,text\n1,"a,\nb"\n2,c\n'),
        ("a.json", '[{"id": 1, "text": "a"},\n{"text": "b"}]'),
    ],
    ids=["conllu", "vertical", "tei", "csv", "json"],
)
def test_damage_gives_a_message_or_sound_tokens(save, name, content):
    rng = random.Random(0)
    for _ in range(200):
        start, other = rng.choices(range(len(content)), k=2)
        patch = content[other : other + rng.randrange(12)]
        damaged = content[:start] + patch + content[start + rng.randrange(12) :]
        with suppress(InputError):
            for document in read(save(name, damaged)):
                for token in document.tokens or []:
                    assert 0 <= token.start < token.end <= len(document.text)
                    assert -1 <= token.head < len(document.tokens)


def test_a_real_treebank(shared):
    documents = read(shared / "data/treebanks/de_pud-ud-test.conllu.zst")
    assert sum(token.opens_sentence for d in documents for token in d.tokens) == 1000
