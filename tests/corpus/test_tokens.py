import json
import random
import textwrap
import unicodedata

import numpy as np
import pytest
import regex

import senseinduce as si
from senseinduce.corpus import scanner
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import split
from senseinduce.corpus.shard import BLOCK, Shard
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import unpack_words


def spellings(shard):
    entries = unpack_words(shard.entries)
    return [entries[token].partition("\t")[0] for token in shard.tokens]


def units(text, gap):
    """The text's sentences or paragraphs, as their tokens joined by spaces."""
    shard = Shard.of([Document(text, "")], Language())
    parts = np.split(spellings(shard), np.flatnonzero(shard.gaps >= gap)[1:])
    return [" ".join(part) for part in parts]


@pytest.mark.parametrize(
    ("lang", "text", "forms"),
    [
        ("en", "Don’t say O'Brien's", ["don't", "say", "o'brien", "s"]),
        ("en", "'quoted' well-known x_y", ["quoted", "well", "known", "x", "y"]),
        ("en", "3.14, 1,000 and 2.b", ["3.14", "1,000", "and", "2", "b"]),
        ("en", "ﬁsh co\u00adoperate 🐟 ok", ["fish", "cooperate", "ok"]),
        ("fr", "l'été d’Anaïs", ["l", "été", "d", "anaïs"]),
        ("fr", unicodedata.normalize("NFD", "Café crème"), ["café", "crème"]),
        ("ru", "За́мок — ключ, ёж", ["замок", "ключ", "еж"]),
        ("uk", "мʼяч м'яч", ["м'яч", "м'яч"]),
        ("hi", "हिन्दी किताबें।", ["हिन्दी", "किताबें"]),
        ("tr", "IŞIK İzmir'de", ["ışık", "izmir", "de"]),
    ],
)
def test_forms(lang, text, forms):
    assert split(text, Language.of(lang)) == forms


def test_sentences_end_at_stops_but_not_at_abbreviations():
    text = 'Dr. Lee met J. Smith, e.g. at noon. "Why?" He left! it was 3.5 km . then rain'
    assert units(text, scanner.SENTENCE) == [
        "Dr Lee met J Smith e g at noon",
        "Why",
        "He left it was 3.5 km",
        "then rain",
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_has_the_paragraphs_and_sentences_of_unwrapped_text(ending):
    wrapped = "The bass swam\nunder the\nboat. It hid.\nThen it\nrose.\n\nA new\nparagraph\nhere.\n"
    plain = "The bass swam under the boat. It hid. Then it rose.\n\nA new paragraph here."
    for gap in (scanner.SENTENCE, scanner.PARAGRAPH):
        assert units(wrapped.replace("\n", ending), gap) == units(plain, gap)


def test_a_sentence_a_line_keeps_the_lines_apart():
    text = "The bass swam.\nShe played well.\nNo stop here\nIt rained."
    assert len(units(text, scanner.PARAGRAPH)) == 4


REFERENCE = regex.compile(
    r"[\p{L}\p{Nd}](?:[\p{L}\p{Nd}\p{M}\u00ad]|(?<=\p{Nd})[.,](?=\p{Nd})"
    r"|['’](?=\p{L})(?![sS](?![\p{L}\p{Nd}\p{M}\u00ad])))*"
)


@pytest.mark.parametrize("seed", range(5))
def test_random_text_agrees_with_a_regular_expression_and_offsets_slice_back(seed):
    rng = random.Random(seed)
    alphabet = "abcsS  \n.,'’-19é\u0301ж中क\u093f𝒜🐟\u00ad\t\r\0"
    texts = ["".join(rng.choices(alphabet, k=rng.choice([0, 3, 9000]))) for _ in range(12)]
    texts = [regex.sub(r"(?<=[-\u00ad])(?=\s)", "_", text) for text in texts]  # break no word
    shard = Shard.of([Document(text, "", offset=7) for text in texts], Language())
    assert len(shard.tokens) > BLOCK
    assert spellings(shard) == [token for text in texts for token in REFERENCE.findall(text)]
    everywhere = np.arange(len(shard.tokens))
    spans = zip(*shard.spans(everywhere, everywhere), strict=True)
    assert [texts[d][start - 7 : end - 7] for d, start, end in spans] == spellings(shard)


def test_postings_list_every_position_of_an_entry():
    words = [f"w{n}" for n in np.random.default_rng(0).integers(5000, size=8000)]
    shard = Shard.of([Document(" ".join(words), "")], Language())
    assert spellings(shard) == words
    for entry in (0, 17, 3000):
        assert (
            shard.positions(np.array([entry])).tolist()
            == np.flatnonzero(shard.tokens == entry).tolist()
        )


def test_common_english_forms_are_not_filed_under_archaic_lemmas():
    forms = ["playing", "singing", "fixed", "cancelled", "wives", "mars", "hoping", "1990s"]
    lemmas = ["play", "sing", "fix", "cancel", "wife", "mars", "hope", "1990s"]
    assert Language().lemmatise(forms) == lemmas


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n    ", "\n> "])
@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "went bank-|rupt.", "went bankrupt"),
        ("en", "riv‐|er, riv¬|er, ri\u00ad|ver, RIV-|ER", "river river ri\u00adver RIVER"),
        ("en", "in-|com-|pre-|hensible", "incomprehensible"),
        ("en", "Mr Thrup-|wick will re-|cover", "Mr Thrupwick will recover"),
        ("en", "well-|known so-|called bass-|player", "well known so called bass player"),
        ("en", "Anglo-|Saxon, NATO-|led, 1990-|95", "Anglo Saxon NATO led 1990 95"),
        ("en", "pre-|and post-war", "pre and post war"),
        ("en", "a bank -|rupt, bank--|rupt, bank—|rupt", "a bank rupt bank rupt bank rupt"),
        ("en", "the riv-|\f|er was cold-||bass", "the river was cold bass"),
        ("de", "Ein-|und Ausgang am Fluss-|ufer", "Ein und Ausgang am Flussufer"),
        ("ru", "за-|мок и кто-|то", "замок и кто то"),
        ("und", "riv-|er", "river"),
    ],
)
def test_a_word_that_is_broken_at_a_lines_end_is_one_word(lang, text, words, ending):
    shard = Shard.of([Document(text.replace("|", ending), "")], Language.of(lang))
    assert spellings(shard) == words.split()


def test_broken_words_keep_their_offsets_across_blocks_and_never_join_documents():
    rng = random.Random(0)
    words = [rng.choices(["riv-\ner", "é", "bass", "un-\r\nfath-\nomable"], k=3000) for _ in "ab"]
    words = [[*words[0], "riv"], ["er", *words[1]]]
    texts = [" ".join(each) + "-" for each in words]
    shard = Shard.of([Document(text, "") for text in texts], Language())
    everywhere = np.arange(len(shard.tokens))
    spans = zip(*shard.spans(everywhere, everywhere), strict=True)
    assert [texts[d][start:end] for d, start, end in spans] == words[0] + words[1]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "caught a bass|played loud electric guitar in a band|",
        "played loud electric guitar in a band|caught a bass",
        "caught a bass today|played guitar today|went to a bank today",
        "Band plays loud electric guitar|Angler catches a bass.",
        "Angler lands record bass|Guitarist quits rock band|Bank raises its rates|",
        "caught a bass!! so happy|lol|Played guitar in a band. loud|who wants tickets? #gig|ok.",
        "- caught a bass|- played guitar in a band|- slept",
        "Monday|caught a bass|played guitar in a band||Tuesday|slept late|went out",
        "The bass lies deep|The guitar sings|The night comes down|On quiet wings.",
    ],
)
def test_one_text_a_line_keeps_the_lines_apart(text, ending):
    lines = list(filter(None, text.split("|")))
    assert len(units(text.replace("|", ending), scanner.PARAGRAPH)) == len(lines)


@pytest.mark.parametrize(
    "text",
    [
        "He caught a|bass in the lake",
        "We caught one bass|while fishing near the old mill last week.",
        "He went fishing with|John and caught a bass.",
        "he caught one very big|bass last week.",
        "> We caught a bass near Lake|> Erie, and then we drove|> home again.",
        "It was a well-|known lake",
    ],
)
def test_a_sentence_goes_on_over_a_line_break(text):
    assert len(units(text.replace("|", "\n"), scanner.SENTENCE)) == 1


@pytest.mark.parametrize("width", [30, 72, 120])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_wrapping_the_sample_changes_no_gap(sample_path, width, case):
    texts = [case(json.loads(line)["text"]) for line in sample_path.read_text().splitlines()[:40]]
    paragraphs = "\n\n".join(texts).split("\n\n")
    wrapped = [textwrap.fill(each, width, break_on_hyphens=False) for each in paragraphs]
    for gap in (scanner.SENTENCE, scanner.PARAGRAPH):
        assert units("\n\n".join(wrapped), gap) == units("\n\n".join(texts), gap)


def test_tags_and_forms_follow_the_lines(sample_index):
    senses = si.induce(sample_index, ["bass", "bank"], method="usage-graph")
    [alone] = senses.tag("caught a bass")
    [first] = senses.tag("caught a bass\nplayed loud electric guitar in a band\n")
    assert (first.sense, first.confidence) == (alone.sense, alone.confidence)
    assert senses.tag("He lost all his money when the firm went bank-\nrupt.") == []
    text = "The heron stood by the riv-\ner, and then left the ri\u00ad\nver.\n"
    assert si.info(si.Index.build([Document(text, "")]), "river")["forms"] == {"river": 2}
    [tag], found = si.cluster([si.Usage("river", text)], method="usage-graph")
    assert (text[tag.start : tag.end], found["river"].forms) == ("riv-\ner", {"river": 1})
