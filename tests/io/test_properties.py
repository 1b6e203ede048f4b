"""Seeded properties of the readers. SENSEINDUCE_FUZZ=100 fuzzes a hundred times as long."""

import codecs
import csv
import gzip
import io
import json
import os
import random
import re

import numpy as np
import pytest

import senseinduce as si
from senseinduce.corpus.lookup import resolve, split
from senseinduce.corpus.occurrences import find
from senseinduce.evaluation import read_gold
from senseinduce.io import reading, source
from senseinduce.runtime.arrays import unpack_words
from senseinduce.runtime.errors import SenseinduceError

WORDS = ["the", "café", "naïve", "don’t", '"so"', "a,b", "x;y", "\t", "\n", "|", "3.5", "€5"]


@pytest.mark.parametrize("seed", range(60))
def test_a_table_however_it_is_saved_gives_the_same_usages(save, seed):
    rng = random.Random(seed)
    expected = []
    for number in range(rng.randint(1, 8)):
        left, right = (" ".join(["word", *rng.choices(WORDS, k=6)]) for _ in range(2))
        expected.append(
            (f"u{number}", "bass", f"{left} bass {right}", len(left) + 1, len(left) + 5)
        )
    order = rng.sample(range(5), 5)
    case = rng.choice([str.lower, str.upper, str.title])
    rows = [[case(name) for name in ("id", "lemma", "text", "start", "end")], *expected]
    rows = [["Our usages"]] * rng.randint(0, 1) + [[row[i] for i in order] for row in rows]
    rows.insert(rng.randrange(len(rows) + 1), rng.choice([[], [""] * 5]))
    csv.writer(
        text := io.StringIO(),
        delimiter=rng.choice(",;\t"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    data = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    path = save("u.csv.gz", gzip.compress(data)) if seed % 4 == 0 else save("u.csv", data)
    assert [(u.id, u.lemma, u.text, u.start, u.end) for u in reading.read_usages(path)] == expected


@pytest.mark.parametrize("seed", range(20))
def test_any_characters_keep_their_offsets_whatever_the_blocks(save, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(source, "BLOCK", rng.randrange(20, 200))
    points = [
        *range(1, 0x250),
        *rng.sample(range(0x250, 0xD800), 300),
        0x1F41F,
        0x20000,
        *[32] * 200,
    ]
    text = "a" + "".join(map(chr, rng.choices(points, k=2000)))
    encoding = rng.choice(["utf-8", "utf-16", "utf-32"])
    documents = list(
        reading.read_documents([save("a.txt", text.encode(encoding))], encoding=encoding)
    )
    assert [document.text for document in documents] == [text]
    check_index(documents, rng.choice(["und", "fr"]))


def check_index(documents, code="und"):
    """Offsets slice back to each token, and a word's form is what a user would type to find it."""
    index = si.Index.of(documents, si.Language(code=code))
    shard, vocabulary = index.shard(0), index.vocabulary
    spellings = [entry.partition("\t")[0] for entry in unpack_words(shard.entries)]
    everywhere = np.arange(len(shard.tokens))
    assert vocabulary.tokens == len(everywhere)
    assert len(vocabulary.words) == len(vocabulary.word_counts)
    assert all(vocabulary.words)
    assert shard.heads.max(initial=-1) < max(len(everywhere), 1)
    spans = zip(shard.tokens, *shard.spans(everywhere, everywhere), strict=True)
    for token, number, start, end in spans:
        document = documents[number]
        assert document.text[start - document.offset : end - document.offset] == spellings[token]
    for spelling, entry in zip(spellings, vocabulary.entries_of_shard(0), strict=True):
        if any(document.tokens for document in documents):  # the source may join what we split
            assert vocabulary.form(entry) in find(index, resolve(index, "x", [spelling]))[1]
        else:
            assert split(spelling, index.language) == [vocabulary.form(entry)]


RECORD = {"id": 1, "lemma": "bass", "text": "A bass, é.", "start": 2, "end": 6, "sense": {"a": 1}}
SAMPLES = {
    "a.txt": "Dr. Lee’s bass,\nnaïve.\n\nA 3.5 km re-run!\n",
    "a.jsonl": f"{json.dumps(RECORD)}\n{json.dumps(RECORD | {'id': 2, 'pos': 'n'})}\n",
    "a.json": json.dumps([RECORD, RECORD | {"id": "b"}], indent=1),
    "a.csv": 'Title\nid,lemma,text,start,end,sense\n1,bass,"A bass,\n""é""",2,6,a\n2,x,x y,,,b\n',
    "a.tsv": 'context_id\tword\tpositions\tcontext\tlabel\n1\tbass\t2-5\tA bass "é\t["a"]\n',
    "a.conllu": "# newdoc id = d\n# meta::genre = news\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tdo\tdo\tAUX\t_\t_\t3\taux\t_\t_\n2\tn't\tnot\tPART\t_\t_\t3\tneg\t_\t_\n"
    "3\te-mail\te-mail\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n\n"
    "# newpar\n1\té\t_\tX\t_\t_\t_\t_\t_\t_\n1.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n",
    "a.vrt": "<!-- #vrt positional-attributes: word pos lemma -->\n"
    "<doc id=\"d\" a='&amp;'>\n<p>\n<s>\n"
    "Saws\tNNS\t|saw-n|\n<g/>\n.\tSENT\t.\n</s>\n</p>\n</doc>\n",
    "tei.xml": '<?xml version="1.0" encoding="utf-8"?>\n<teiCorpus><TEI xml:id="a"><teiHeader>'
    '<titleStmt><title>T</title></titleStmt><date when="1"/></teiHeader><body><p>A&eacute; <s>'
    '<w lemma="saw" pos="NN" join="left">saws</w><pc>.</pc></s>b<lb break="no"/>c<note>n</note>'
    "<choice><sic>x</sic><corr>y</corr></choice></p></body></TEI></teiCorpus>",
    "senseval.xml": '<corpus><lexelt item="bass.n"><instance id="a"><context>A <head>bass</head>'
    "</context></instance></lexelt><bass.n.1>A <TargetSentence>bass</TargetSentence></bass.n.1>"
    '<sentence><wf>A</wf><instance id="b" lemma="a_b" pos="NOUN">a b</instance>'
    "</sentence></corpus>",
    "a.key": "bass.n a fish/0.5 music/2 !! note\nd.s.t bass%1:05:00::\nbass.n b\n",
    "lemmas.lst": "# ours\nlemma,form\nleaf,leaves\nsee saw\n",
}
SPLINTERS = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',;|<>&/\\[]{}:=#-._019\x0b\x1c\x85\xc3\xff"),
    *(text.encode() for text in ("\u00ad", "\u0301", "\u2028", "\ufeff", "ͺ", "ﷺ", "²", "٣", "🐟")),
    *(
        b"\\ud800",
        b"\\u0000",
        b"&#10;",
        b"&#9;",
        b"&#xD800;",
        b"<![CDATA[",
        b"<!DOCTYPE a [",
        b"NaN",
    ),
    *(b"1e999", b"-1", b"9" * 5000, b"null", b"true", b"[" * 2000, b"{}", b"[]", codecs.BOM_UTF16),
]


def mutated(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        units = re.findall(rng.choice([rb"(?s).", rb"\w+|\W", rb"<[^>]*>|[^<]+", rb".*\n?"]), data)
        at, other = rng.randint(0, len(units)), rng.randint(0, len(units))
        added = rng.choice([[], [rng.choice(SPLINTERS)], units[other : other + rng.randint(1, 3)]])
        units[at : at + rng.choice([0, 0, 1, 1, 1, 3, 999])] = added
        data = b"".join(units)
    return data


def check_documents(path):
    documents = list(reading.read_documents([path]))
    for document in documents:
        for token in document.tokens or ():
            assert 0 <= token.start <= token.end <= len(document.text)
            assert token.head < len(document.tokens)
    if documents:
        check_index(documents)


def check_usages(path):
    for usage in reading.read_usages(path):
        assert usage.start is None or 0 <= usage.start < usage.end <= len(usage.text)


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_message_that_names_the_file_or_a_sound_result(save, name):
    readers = {"key": [read_gold], "lst": [reading.read_lemmas, reading.read_stop_words]}.get(
        name.rpartition(".")[2], [check_documents]
    )
    if name in ("a.jsonl", "a.json", "a.csv", "a.tsv", "senseval.xml"):
        readers += [check_usages, read_gold]
    outcomes = set()
    for seed in range(60 * int(os.environ.get("SENSEINDUCE_FUZZ", "1"))):
        data = mutated(SAMPLES[name].encode(), random.Random(seed))
        path = save(name, data)
        for reader in readers:
            try:
                reader(path)
                outcomes.add("read")
            except SenseinduceError as error:
                assert name in str(error), data
                outcomes.add("refused")
            except Exception as error:
                error.add_note(f"seed {seed}: {data[:1000]!r}")
                raise
    assert outcomes == {"read", "refused"}
