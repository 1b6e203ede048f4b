"""Words are found in other languages, tagsets and files."""

from pathlib import Path

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus import scanner
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.corpus.shard import BLOCK, Shard
from senseinduce.io.records import word_class
from senseinduce.io.tokenised import plain_lemma
from senseinduce.runtime.arrays import unpack_words
from senseinduce.runtime.errors import InputError, LossError
from senseinduce.senses.adding import check_language

RELEASED = Path(__file__).parents[1] / "releases" / "0.1.0"
GERMAN = "Die Schulen sind zu. Diese Fragen bleiben. Alle Teile fehlen. Wir fragen, wer das macht."
URL = "See https://example.org/river/bank?id=1 for the fish &amp; chips."
POLISH = "Świeży śnieg leży na zamku."


def counts(index, words):
    return {word: si.info(index, word)["count"] for word in words}


def of_text(text, lang="en"):
    language = si.Language.of(lang) if isinstance(lang, str) else lang
    return si.Index.of([si.Document(text, "")], language)


def marked(index, text, word):
    found, _ = find(index, resolve(index, word))
    _, starts, ends = index.shard(0).spans(found.firsts, found.lasts)
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", GERMAN, {"Schule": 1, "Frage": 1, "Fragen": 1, "Teil": 1, "fragen": 1, "Macht": 0}),
        ("de", "Anlagen und Spiele. Waren Sie da?", {"Anlage": 1, "Spiel": 1, "Ware": 0}),
        ("de", "die schule hat die macht", {"Schule": 1, "Macht": 1}),
        ("de", "NEUE GRENZEN am Fluss, an Flüssen, am Fluß", {"Grenze": 1, "Fluss": 3, "Fluß": 3}),
        ("ru", "Счёт пришёл. На счёте нет. Мы открыли счет и два счёта.", {"счёт": 4, "счет": 4}),
        ("ca", "La cel·la, les cel.les i la cèl·lula sota el cel.", {"cel": 1, "cel·la": 2}),
        ("und", "caf&eacute; caf&#233; café don&#39;t", {"café": 3, "eacute": 0, "don't": 1}),
        ("en", URL, {"bank": 0, "amp": 0, "https": 0, "fish": 1, "chip": 1}),
        ("en", "www.bank.org, me@bank.org (bank.com/bank) bank/shore", {"bank": 1, "shore": 1}),
        (
            "en",
            "hot&nbsp;dog &amp;lt; Mary&#39;s R&D; x",
            {"hot dog": 1, "lt": 0, "mary": 1, "d": 1},
        ),
        ("zh", "我们今天去银行取钱。银行家不在银行。", {"银行": 2, "取钱": 1, "银行家": 1}),
        ("zh", "机组人员到了。", {"机组": 1, "机组人员": 1}),
        ("zh", "我们 去 银行取钱 了", {"银行取钱": 1, "银行": 0}),
    ],
)
def test_raw_text(lang, text, expected):
    assert counts(of_text(text, lang), expected) == expected


def test_japanese_has_lemmas():
    pytest.importorskip("sudachidict_small")
    text = "私は銀行へ行きました。明日も銀行口座を見に行く。"
    index = of_text(text, "ja")
    assert marked(index, text, "行く") == ["行き", "行く"]
    assert counts(index, ["銀行", "銀行口座"]) == {"銀行": 2, "銀行口座": 1}
    assert (index.shard(0).gaps >= scanner.SENTENCE).sum() == 2


def test_raw_chinese_is_told_its_option():
    with pytest.raises(InputError, match="lang='zh'"):
        si.Index.build([si.Document("我们今天去银行取钱。", "a")])


def test_a_usage_marks_its_word_inside_a_longer_one():
    usages = [si.Usage("银行", "他是银行家", start=2, end=4), si.Usage("银行", "她是银行家")]
    index = si.Index.build([u.as_document(u.text) for u in usages], lang="zh")
    assert counts(index, ["银行", "银行家"]) == {"银行": 1, "银行家": 1}


def test_an_address_ends_no_sentence():
    gaps = of_text("See http://a.org/B?C Now. Then www.a.org. Stop").shard(0).gaps
    assert (gaps >= scanner.SENTENCE).tolist() == [True, False, True, True]


@pytest.mark.parametrize("lang", ["en", "de", "zh"])
def test_offsets_slice_back_in_every_block(lang):
    pieces = ["é", "Bass", "http://a.org/b", "caf&eacute;", "&amp;", "去银行取钱。", "Riv-\ner."]
    rng = np.random.default_rng(0)
    text = "plain " * 2 * BLOCK + " ".join(rng.choice(pieces, 2 * BLOCK)) + " plain" * 2 * BLOCK
    shard = Shard.of([si.Document(text, "")], si.Language.of(lang))
    spellings = [entry.partition("\t")[0] for entry in unpack_words(shard.entries)]
    everywhere = np.arange(len(shard.tokens))
    _, starts, ends = shard.spans(everywhere, everywhere)
    written = [text[a:b].replace("-\n", "") for a, b in zip(starts, ends, strict=True)]
    assert written == [spellings[token] for token in shard.tokens]


def conllu(*rows):
    return "".join("\t".join((row.split("|") + ["_"] * 10)[:10]) + "\n" for row in rows)


def tei(body):
    return f"<TEI><teiHeader/><text><body><p>{body}</p></body></text></TEI>"


FILES = {
    "hyphen.xml": (
        "de",
        tei('Mit Ver-<lb/>\nſtand und Ver-<lb break="no"/>stand, Ver¬<lb/>ſtand, Ver-\n stand'),
        {"Verstand": 4},
    ),
    "marks.xml": (
        "en",
        tei('<w pos="VERB" lemma="call|called">called</w> <w lemma="&lt;unknown&gt;">banks</w> up'),
        {"call": 1, "bank": 1, "up": 1},
    ),
    "nested.xml": (
        "und",
        tei('<w>al<w lemma="a"/><w lemma="el"/></w> <w lemma="mar" ana="#Ncms">ma-<lb/>res</w>'),
        {"a": 1, "el": 1, "mar.n": 1, "mar.v": 0, "mares": 1},
    ),
    "bnc.xml": (
        "en",
        '<bncDoc><teiHeader/><wtext><p><s><w c5="NN2" hw="crane" pos="SUBST">Cranes </w>'
        '<w c5="VDB" hw="do" pos="VERB">do</w><w c5="XX0" hw="not" pos="ADV">n\'t</w>'
        '<c c5="PUN">.</c></s></p></wtext></bncDoc>',
        {"crane.n": 1, "crane.v": 0, "do": 1, "not": 1},
    ),
    "clitic.conllu": (
        "und",
        conllu("1-2|verlo", "1|ver|ver|VERB", "2|lo|él|PRON", "3-4|del", "3|de|de", "4|el|el"),
        {"ver": 1, "él": 1, "de": 1, "el": 1},
    ),
    "whole.conllu": (
        "en",
        conllu("1|E-mails|e-mail|NOUN", "2|saw|see|VERB", "3|New York|New_York|PROPN"),
        {"e-mail": 1, "e-mails": 1, "mail": 0, "see": 1, "saw": 0, "New York": 1},
    ),
    "nouns.conllu": (
        "de",
        conllu("1|Schulen|Schule|NOUN", "2|schulen|schulen|VERB", "3|Schulen|Schule|NOUN"),
        {"Schulen": 2, "Schule": 2, "schulen": 1},
    ),
    "chinese.conllu": (
        "zh",
        conllu(
            *(f"{n}|{w}|{w}|_|_|_|_|_|_|SpaceAfter=No" for n, w in enumerate(["银行", "取钱"], 1))
        ),
        {"银行": 1, "取钱": 1, "钱": 0},
    ),
    "plus.conllup": (
        "en",
        "# global.columns = ID FORM LEMMA UPOS\n1\tCranes\tcrane\tNOUN\n2\tfly\tfly\tVERB\n",
        {"crane": 1, "fly.n": 0},
    ),
    "contraction.vert": (
        "en",
        "<s>\nWe\tPP\twe-d\ndo\tVVP\tdo-v\n<g/>\nn't\tRB\tnot-a\nfish\tVV\tfish-v\n</s>\n",
        {"do": 1, "not": 1},
    ),
    "norm.vert": (
        "und",
        "Vado\tVado\tandare\tVERB\nal\ta|il\ta|il\tADP|DET\namici\tamici\tamico\tNOUN\n",
        {"amico": 1, "andare.v": 1},
    ),
    "multext.vert": (
        "und",
        "Banke\tNcfpn\tbanka-n\nso\tVa-r3p-n\tbiti-v\nzaprte\tAppfpn\tzaprt-a\n",
        {"banka.n": 1, "banka.v": 0, "zaprt.a": 1},
    ),
    "unknown.vert": ("und", "Banke\tT17\tbanka\nso\tT3\tbiti\n", {"banka.n": 1}),
}


@pytest.mark.parametrize("name", FILES)
def test_annotated_files(tmp_path, name):
    lang, content, expected = FILES[name]
    (tmp_path / name).write_text(content)
    assert counts(si.Index.build(tmp_path / name, lang=lang), expected) == expected


@pytest.mark.parametrize(
    ("lang", "text", "encoding"),
    [
        ("pl", POLISH, "cp1250"),
        ("pl", POLISH, "iso8859-2"),
        ("tr", "ağaç ışık", "cp1254"),
        ("zh", "我们今天去银行取钱。", "gb18030"),
        ("en", "A naïve bass.", "cp1252"),
    ],
)
def test_the_language_tells_the_encoding(tmp_path, monkeypatch, lang, text, encoding):
    monkeypatch.setattr(si.Language, "has_lemmatiser", False)  # dictionaries are slow to load
    (tmp_path / "a.txt").write_text(text, encoding)
    index = si.Index.build(tmp_path / "a.txt", lang=lang)
    assert [document.text for document in index.shard(0).texts()] == [text]


@pytest.mark.parametrize(
    ("pos", "tags"),
    {
        "n": "NOUN NNS NN1 NE Ncfpn NCMS000 NNFS1-----A---- subst:sg:nom S,f NOM N(soort) k1gF",
        "v": "VERB VBZ VVFIN Vmip3s VMIP3S0 VB-S---3P-AA--- fin:sg V,ipf VER:pres WW(pv) VLfin",
        "a": "ADJ JJR ADJA Agpfpn AQ0MS0 AAFS1----1A---- adj:sg A=nom s",
        "r": "ADV RB AV0 RR Rgp RG Db------------- BW()",
        "x": "AUX ADP DET PRON NUM NEG ART APPR VAFIN VMFIN Va-r3p-n RR--6---------- SENT SYM Sl",
    }.items(),
)
def test_tagsets(pos, tags):
    assert {tag: word_class(tag) for tag in tags.split()} == dict.fromkeys(tags.split(), pos)


@pytest.mark.parametrize(
    ("lemma", "form", "plain"),
    [
        ("|crane|", "cranes", "crane"),
        ("@card@", "12", ""),
        ("kerros#talo", "kerrostalossa", "kerrostalo"),
        ("stát-1_^(státní_útvar)", "státu", "stát"),
        ("은행+에", "은행에", "은행"),
        ("C++", "C++", "C++"),
        ("mp3", "MP3s", "mp3"),
        ("e-mail", "emails", "e-mail"),
    ],
)
def test_lemmas_lose_their_marks(lemma, form, plain):
    assert plain_lemma(lemma, form) == plain


def test_what_was_stored_reads_text_as_it_did():
    senses = si.Inventory.open(RELEASED / "inventories" / "bayes")
    assert len(senses.tag("See https://example.org/bass")) == 1
    old = si.Language.from_json({"code": "de"})
    assert counts(of_text(GERMAN, old), ["Schule"]) == {"Schule": 0}
    with pytest.raises(LossError, match="in another way"):
        check_language(si.Language.of("de"), old, ["bank"], Path("senses"))
