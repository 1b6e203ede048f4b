import csv
import json
import random
from dataclasses import replace

import numpy as np
import pytest

import senseinduce as si
from senseinduce.analysis.change.study import _beyond_style
from senseinduce.vectors.algebra import unit

HALVES = {"by": "year", "periods": "1900..1979,1980..2019"}


def sense_with(word, verdict):
    [sense] = [sense for sense in word.senses if sense.verdict == verdict]
    return sense


def test_a_new_sense_is_found_dated_and_attested(changes, documents):
    new = sense_with(changes[0], "new")
    assert changes[0].lemma == "mouse" and (new.turned, new.until) == ("1980..1999", None)
    assert new.shares["1900..1919"] == 0 and new.shares["2000..2019"] == pytest.approx(0.75)
    assert sense_with(changes["mouse"], "falling").turned == "1980..1999"
    line = new.first
    [document] = [each for each in documents if each.id == line.document]
    assert "1981" <= line.metadata["date"] < "1984" and new.unread == 0
    assert document.text[line.offset :][line.start : line.end] == "mouse"


def test_a_change_of_style_changes_no_word(changes):
    assert len(changes["bank"].senses) == 2
    assert not changes["bank"].changed and not changes["table"].changed


def test_a_shift_may_be_sure_and_too_small(changes):
    mouse = changes["mouse"]
    slight = replace(mouse, senses=tuple(replace(s, effect=0.2) for s in mouse.senses))
    assert mouse.judged(0.05).changed and not slight.judged(0.05).changed


def test_senses_as_close_as_ordinary_words_drift_are_one():
    senses = np.repeat([0, 1, 2], 10)
    vectors = unit(np.array([[1, 0, 0], [1, 0.4, 0], [0, 0, 1]])[senses])
    assert len(set(_beyond_style(vectors, senses, drift=0.01))) == 3
    first, second, third = _beyond_style(vectors, senses, drift=0.05)
    assert first == second != third


def test_a_sense_may_be_lost_or_come_and_go(documents):
    def redated(year_of):
        return [replace(d, metadata={"year": str(year_of(int(d.id[1:])))}) for d in documents]

    [backward] = si.change(redated(lambda year: 3919 - year), "mouse", by="year")
    assert sense_with(backward, "lost").turned == "1940..1959"
    [passing] = si.change(redated(lambda year: 1900 + (year - 1940) % 120), "mouse", by="year")
    assert sense_with(passing, "new").story == "new in 1940..1959, up to 1960..1979"


def test_the_first_usage_is_sought_beyond_the_sample(dated):
    new = sense_with(si.change(dated, "mouse", sample=12, **HALVES)[0], "new")
    assert new.first.metadata["date"] < "1984"


def test_a_word_may_be_given_its_forms(dated):
    [word] = si.change(dated, "vermin", forms=["mouse", "pager"], **HALVES)
    assert word.counts == {"1900..1979": 160, "1980..2019": 140}


def test_gaps_and_strays_are_reported_and_are_no_change(documents):
    odd = [si.Document("A pager.", "x", {"date": "once"}), si.Document("A pager beeped.", "y")]
    odd.append(si.Document("The old mouse ran.", "z", {"date": "1850"}))
    odd.append(si.Document("Click drag cursor icon mouse screen menu.", "stray", {"date": "1930"}))
    with si.listening((notes := []).append):
        periods = ["1800..1899", "1900..1979", "1980..2019"]
        mouse, pager = si.change(
            documents + odd, ["pager", "mouse", "mous"], by="date", periods=periods
        )
    said = "\n".join(notes)
    assert "no date: 1 document" in said and "'once'" in said and "'mous' is not in" in said
    assert "Too little text to compare in 1800..1899" in said
    assert (pager.status, pager.score, pager.changed) == ("absent", None, False)
    assert "Too few usages to compare in 1800..1899 (1)" in mouse.notes[0]
    new = sense_with(mouse, "new")
    assert new.turned == "1980..2019" and new.first.document >= "d1980"
    assert new.stray.document == "stray" and "a stray, likely misread: 1930" in repr(mouse)


def test_a_corpus_is_ranked_and_the_order_of_its_files_does_not_matter(dated, documents):
    ranked = si.change(dated, top=3, limit=8, **HALVES)
    assert ranked[0].lemma == "mouse" and ranked[0].changed and len(ranked) == 3
    shuffled = random.Random(0).sample(documents, len(documents))
    assert si.change(shuffled, top=3, limit=8, **HALVES).as_dict() == ranked.as_dict()


def test_shuffled_dates_change_nothing(documents):
    dates = random.Random(1).sample([each.metadata for each in documents], len(documents))
    dealt = [replace(each, metadata=own) for each, own in zip(documents, dates, strict=True)]
    assert not any(word.changed for word in si.change(dealt, ["mouse", "bank"], by="year"))


def test_two_files_are_compared_with_no_joint_index(run, documents, tmp_path):
    for name, own in ("old", documents[:80]), ("new", documents[80:]):
        (tmp_path / name).mkdir()
        for each in own:
            (tmp_path / name / f"{each.id}.txt").write_text(each.text)
    result = run(
        "change",
        tmp_path / "new",
        "mouse",
        "thing",
        "pager",
        "--against",
        tmp_path / "old",
        "--json",
    )
    mouse, _, pager = json.loads(result.out)["words"]
    [new] = [sense for sense in mouse["senses"] if sense["verdict"] == "new"]
    assert new["shares"]["old"] < 0.05 and new["shares"]["new"] > 0.6
    assert new["first"]["document"] >= "d1980"
    assert pager["status"] == "absent" and pager["counts"] == {"old": 0, "new": 60}


def test_a_file_for_each_period_is_cut_into_stretches(documents):
    texts = ("\n\n".join(each.text for each in own) for own in (documents[:80], documents[80:]))
    files = [si.Document(text, str(n), {"era": str(n)}) for n, text in enumerate(texts)]
    with si.listening((notes := []).append):
        [mouse] = si.change(files, "mouse", by="era")
    assert mouse.changed and "few documents" in notes[0]


def test_a_table_gives_every_lemma_and_a_frame_gets_its_kind_back(documents):
    pandas = pytest.importorskip("pandas", reason="needs pandas")
    rows = [
        {"Word": word, "Text": text, "Period": 1 + (each.id >= "d1980"), "Document": each.id}
        for each in documents
        for word, text in zip(["mouse", "bank"], each.text.split("\n\n"), strict=False)
    ]
    found = si.change(pandas.DataFrame(rows), by="period")
    assert [(word.lemma, word.changed) for word in found] == [("mouse", True), ("bank", False)]
    assert list(found.to_frame().groupby(["lemma", "group"]).share.sum().round(3)) == [1] * 4
    assert [word.lemma for word in si.change(rows, "Bank", by="period")] == ["bank"]


def test_the_command_prints_and_writes(run, dated, tmp_path):
    asked = (
        "change",
        dated.store.path,
        "mouse",
        "pager",
        "--by",
        "year",
        "--periods",
        HALVES["periods"],
    )
    printed = run(*asked).out
    assert "new in 1980..2019" in printed and "pager: not compared (absent)" in printed
    mouse, _ = json.loads(run(*asked, "--json", "-o", tmp_path / "out.csv").out)["words"]
    assert mouse["changed"] is True
    with (tmp_path / "out.csv").open() as file:
        rows = list(csv.DictReader(file))
    sense = mouse["senses"][0]
    assert [float(rows[0][end]) for end in ("low", "high")] == sense["intervals"]["1900..1979"]
    assert [row["status"] for row in rows] == ["compared"] * 4 + ["absent"] * 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "one of --by FIELD and --against OTHER"),
        (["--by", "yaer"], "The fields are: id, date"),
        (["--by", "year", "-o", "out.doc"], ".html for a report"),
        (["--by", "year", "--top", 0], "must be from 1"),
        (["--by", "year", "--sample", 1000], "over the limit of 5,000"),
        (["zebra", "--by", "year"], "'zebra' is not in the corpus"),
    ],
)
def test_a_slip_gets_a_message(run, dated, arguments, message):
    result = run("change", dated.store.path, *arguments)
    assert result.code == 1 and message in result.err


def test_a_contrast_saves_the_senses_that_it_shows(dated, tmp_path):
    contrast = "year", "<1980", ">=1980"
    [found] = si.discover(dated, contrast=contrast, top=1, limit=8, save=tmp_path / "senses")
    saved = si.Inventory.open(tmp_path / "senses")
    assert found.word.name == "mouse" and found.evidence.changed and len(saved) == 8
    assert [s.label for s in saved["mouse"].senses] == [s.label for s in found.word.senses]


@pytest.mark.parametrize("ending", ["svg", "pdf", "xlsx"])
def test_a_word_that_was_not_compared_is_written_too(dated, tmp_path, ending):
    si.write_changes(si.change(dated, "pager", **HALVES), path := tmp_path / f"out.{ending}")
    assert path.stat().st_size and (ending != "svg" or "not compared" in path.read_text())
