import pytest
from rich.cells import cell_len

import senseinduce as si
from senseinduce.corpus.concordance import sentences_of
from senseinduce.corpus.lookup import resolve
from senseinduce.corpus.occurrences import find
from senseinduce.corpus.shard import BLOCK
from senseinduce.methods.shared.examples import polish_of
from senseinduce.senses.display import concordance_line


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("It rained. ", "A bass swam by.", " It left."),
        ("It rained. ", '"Is it a (big) bass (or not)?"', ' "No."'),
        ("It rained.\n\n", "$5 buys bass at 50%.", ""),
        ("Es regnet. ", "„Der Bass brummt.“", " „Ja.“"),
        ("Il pleut. ", "« Un bass ? »", " Non."),
        ("it rained . ", "a bass swam by .", " it left ."),
        ("Fish\n\n", "The bass", "\n\nIt swims."),
        ("word " * (BLOCK - 1) + "end. ", '"A bass opens a block."', " Yes."),
    ],
    ids=range(8),
)
def test_a_sentence_has_its_own_marks_and_no_others(before, sentence, after):
    texts = ["First.", before + sentence + after, "(Last.)"][len(before) > 99 :]
    index = si.Index.of([si.Document(t, str(n)) for n, t in enumerate(texts)], si.Language())
    [line] = sentences_of(index, find(index, resolve(index, "bass"))[0])
    assert (line.text, line.offset) == (sentence, len(before))
    assert line.text[line.start : line.end].lower() == "bass"


def test_examples_are_whole_single_sentences(sample_senses):
    lines = [x.text for word in sample_senses.values() for s in word.senses for x in s.examples]
    assert all(text.strip('"')[0].isupper() and text.strip('"')[-1] in ".?!" for text in lines)
    assert not any(". " in text for text in lines)
    assert len(set(lines)) == len(lines)


def test_a_sound_sentence_beats_each_flaw_and_its_near_copy(sample_index):
    sound = [
        "The angler caught a large bass in the shallow lake at dawn.",
        "A hungry bass will chase small fish through the weeds of a river.",
    ]
    flawed = [
        "The angler caught a large bass in the shallow lake at noon.",
        "However, it chased them and that bass too in this lake of fish.",
        "Bass in the lake.",
        "The angler saw a bass in the lake" + " and a fish in the river" * 6 + ".",
        "The lake has bass (12, 14), trout (7, 9), perch (3) and fish (40).",
        "caught a bass with a rod by the river and a fish in the",
        "The bass | of a lake = [[fish]] for the angler in the river.",
    ]
    for texts in sound + flawed, flawed[1:] + sound + flawed[:1]:
        index = si.Index.build(
            [si.Document(text, str(n)) for n, text in enumerate(texts)]
            + [si.Document("No bass.", "x")]
        )
        senses = si.induce(index, "bass", senses=1, background=sample_index)
        first_two = {line.text[:50] for line in senses["bass"].senses[0].examples[:2]}
        assert first_two == {text[:50] for text in sound}


@pytest.mark.parametrize(
    "flawed", ["Er kam am 3.", "Er kam „heim.", "Er kam. Sie ging.", "er kam."]
)
def test_flaws_of_the_text(flawed):
    german = si.Language.of("de")
    assert polish_of(flawed, german) < polish_of("Der Gast kam 1990 „heim“.", german) == 1


def test_terminal_lines_cut_no_word(sample_senses):
    for line in (x for sense in sample_senses["bass"].senses for x in sense.examples):
        words = {*line.text.split(), *line.source[0].split()}
        for width in range(62, 100, 7):
            shown = concordance_line(line, width).plain
            assert cell_len(shown) <= width
            assert set(shown.replace("…", " ").split()) <= words
    shown = sample_senses["bass"].as_text(width=60).plain
    assert sample_senses["bass"].senses[0].examples[0].text in " ".join(shown.split())
    assert max(map(len, shown.splitlines())) <= 60
