import json

import pytest

import senseinduce as si
from senseinduce.corpus import offsets
from senseinduce.senses.tagger import MISPLACED

FISH = (
    "“Oui”, “ça”, “été” 😀 — he caught a bass in the lake.\n\nThe band played a loud guitar solo."
)
MUSIC = "Zoë — 😀😀 — plays bass and guitar in a jazz band."
PLAIN = "We caught a bass and a trout in the lake."
WAYS = {
    "UTF-8 bytes from 0": lambda before: (n := len(before.encode()), n + 4),
    "UTF-8 bytes from 1": lambda before: (n := len(before.encode()) + 1, n + 4),
    "UTF-16 units from 0": lambda before: (n := len(before.encode("utf-16-le")) // 2, n + 4),
    "characters from 1": lambda before: (len(before) + 1, len(before) + 5),
    "characters from 0, with the end included": lambda before: (len(before), len(before) + 3),
    "characters from 1, with the end included": lambda before: (len(before) + 1, len(before) + 4),
    "words from 0": lambda before: (n := len(before.split()), n + 1),
    "words from 1, with the end included": lambda before: (n := len(before.split()) + 1, n),
}


def ours(before):
    return len(before), len(before) + 4


def usages(way, texts=(FISH, MUSIC, PLAIN)):
    spans = [way(text[: text.index("bass")]) for text in texts]
    return [si.Usage("bass", t, "", "", *span) for t, span in zip(texts, spans, strict=True)]


def saved(path, rows, sense="bass#1"):
    fields = ({"lemma": u.lemma, "text": u.text, "start": u.start, "end": u.end} for u in rows)
    path.write_text("\n".join(json.dumps(row | {"sense": sense}) for row in fields))
    return path


def answers(tags):
    return [(tag.start, tag.end, tag.sense, tag.confidence) for tag in tags]


@pytest.mark.parametrize("name", WAYS)
def test_another_way_to_count_is_read_and_said_once(name, sample_senses, tmp_path):
    right = answers(sample_senses.tag(usages(ours)))
    for given in (usages(WAYS[name]), saved(tmp_path / "u.jsonl", usages(WAYS[name]))):
        with si.listening((notes := []).append):
            assert answers(si.tag(sample_senses, given)) == right
        [note] = notes
        assert f"count {name}, and" in note


def test_each_file_counts_in_its_own_way(sample_senses, tmp_path):
    for number, way in enumerate([*WAYS.values(), ours]):
        saved(tmp_path / f"{number}.jsonl", usages(way))
    assert answers(si.tag(sample_senses, tmp_path)) == answers(sample_senses.tag(usages(ours))) * 9


def test_bytes_may_show_late_in_a_stream_and_past_the_end(sample_senses, monkeypatch):
    monkeypatch.setattr(offsets, "_BATCH_CHARACTERS", 1)
    texts = [PLAIN] * 50 + ["“Ça” — “été” — bass"]
    assert sample_senses.tag(usages(WAYS["UTF-8 bytes from 0"], texts))[-1].start == 15


@pytest.mark.parametrize(
    "span", [(24, 29), (14, 18), (0, 1), (70, 74), (-4, -1), (16, 12), (3, None)]
)
def test_a_row_that_misses_its_word_is_named_and_gets_no_sense(span, sample_senses, caplog):
    *good, bad = sample_senses.tag([*usages(ours), si.Usage("bass", PLAIN, "x", "", *span)])
    assert all(tag.sense for tag in good)
    assert (bad.sense, bad.start, bad.reason) == (None, None, MISPLACED)
    assert f"'x': {span[0]} to {span[1]} marks" in caplog.text


@pytest.mark.parametrize(
    ("lang", "lemma", "text", "passes"),
    [
        ("en", "go", "I go where he [went].", True),
        ("en", "shake", "It [shook], and will shake.", True),
        ("en", "jail", "He went to [gaol].", True),
        ("en", "bass", "A [seabass] is a bass.", True),
        ("en", "bass", "A sea[bass] swam.", True),
        ("en", "give up", "She [gave it up].", True),
        ("en", "pseudo1", "Shut the [door].", True),
        ("en", "percent", "Up 20 [%] now.", True),
        ("de", "Tür", "Die [Thür] ist zu.", True),
        ("de", "abbauen", "Er [baut] es ab.", True),
        ("zh", "银行", "他去[银行]了", True),
        ("zh", "银行", "[他去]那里的银行了", False),
        ("en", "bank", "The [band] is at the bank.", False),
        ("en", "bass", "The [crane] flew.", False),
    ],
)
def test_what_is_marked_on_purpose_passes(lang, lemma, text, passes):
    span = text.index("["), text.index("]") - 1
    usage = si.Usage(lemma, text.replace("[", "").replace("]", ""), "", "", *span)
    [found] = offsets.checked([usage], si.Language.of(lang))
    assert (found.start, found.end) == (span if passes else (None, None))


def test_forms_that_were_asked_for_pass(sample_index):
    senses = si.induce(sample_index, "bass", forms=["bass", "trout"], method="usage-graph")
    assert senses.tag(si.Usage("bass", PLAIN, start=23, end=28))[0].sense


@pytest.fixture
def tables(tmp_path):
    """Offsets in bytes; then with a fourth row that marks another word."""
    rows = usages(WAYS["UTF-8 bytes from 0"])
    wrong = si.Usage("bass", f"{PLAIN} Yes.", start=23, end=28)
    return saved(tmp_path / "bytes.jsonl", rows), saved(tmp_path / "wrong.jsonl", [*rows, wrong])


def test_every_command_checks(tables, sample_senses, sample_index, caplog):
    good, wrong = tables
    starts = [usage.start for usage in usages(ours)]
    tags, _ = si.cluster(wrong, background=sample_index, method="usage-graph")
    assert [tag.start for tag in tags] == [*starts, None]
    assert [row["match"] for row in si.search(wrong, "bass", sample_senses).rows()] == ["bass"] * 3
    assert sorted(e.start for e in si.teach(sample_senses, good)["bass"].labels) == sorted(starts)
    with pytest.raises(si.InputError, match="line 4: 23 to 28 marks 'trout', not 'bass'"):
        si.teach(sample_senses, wrong)
    caplog.clear()
    result, *_ = si.benchmark(wrong, ["usage-graph", "context"], background=sample_index)
    assert result.scores["coverage"] == 0.75
    assert caplog.text.count("UTF-8 bytes") == caplog.text.count("line 4") == 1


def test_wordnets_commands_check(tables, sample_senses, wordnet):
    good, wrong = tables
    tags = list(si.wsd(wrong, wordnet=wordnet))
    assert [tag.start for tag in tags] == [*(usage.start for usage in usages(ours)), None]
    assert tags[-1].reason == MISPLACED
    mapped = si.map_senses(sample_senses, "bass", labels=good, wordnet=wordnet)
    assert all(sense.label_shares for sense in mapped["bass"].senses[:2])
    with pytest.raises(si.InputError, match="line 4"):
        si.map_senses(sample_senses, "bass", labels=wrong, wordnet=wordnet)
