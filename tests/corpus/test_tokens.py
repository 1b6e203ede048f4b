import random
import unicodedata

import numpy as np
import pytest
import regex

from senseinduce.corpus import scanner
from senseinduce.corpus.language import Language
from senseinduce.corpus.lookup import split
from senseinduce.corpus.shard import BLOCK, Shard
from senseinduce.io.records import Document
from senseinduce.runtime.arrays import unpack_words


def spellings(shard):
    entries = unpack_words(shard.entries)
    return [entries[token] for token in shard.tokens]


def units(text, gap):
    """The text's sentences or paragraphs, as their tokens joined by spaces."""
    shard = Shard.of([Document(text, "")], False)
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
        ("ru", "За́мок — ключ, ёж", ["замок", "ключ", "ёж"]),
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
    shard = Shard.of([Document(text, "", offset=7) for text in texts], False)
    assert len(shard.tokens) > BLOCK
    assert spellings(shard) == [token for text in texts for token in REFERENCE.findall(text)]
    everywhere = np.arange(len(shard.tokens))
    spans = zip(*shard.spans(everywhere, everywhere), strict=True)
    assert [texts[d][start - 7 : end - 7] for d, start, end in spans] == spellings(shard)


def test_postings_list_every_position_of_an_entry():
    words = [f"w{n}" for n in np.random.default_rng(0).integers(5000, size=8000)]
    shard = Shard.of([Document(" ".join(words), "")], False)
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
