"""A sheet keeps its meaning, whatever has happened to the inventory since it was written."""

import csv
import json
from dataclasses import replace

import pytest

import senseinduce as si

FISH = "We caught a bass and a trout in the lake with a rod and bait."
MUSIC = "She plays bass and guitar in a jazz band with a drummer."
KINDS = ["suggest", "search", "tag"]
# Columns that a user may have cut, or that release 0.1.0 did not write
CUTS = [(), ("choices",)]


def induced(index, words="bass", **how):
    return si.induce(index, words, **{"method": "usage-graph", "senses": 2} | how)


@pytest.fixture(scope="module")
def senses(sample_index):
    return induced(sample_index, ["bass", "crane"])


@pytest.fixture(scope="module")
def sheets(senses, sample_index, tmp_path_factory):
    hits = list(si.search(sample_index, "bass", senses).rows(slice(5)))
    rows = [{"lemma": "bass", "text": hit["text"]} for hit in hits]
    path = tmp_path_factory.mktemp("tags") / "tags.csv"
    si.write_tags(senses.tag(si.Usage(**row, row=row) for row in rows), path)
    return {
        "suggest": si.suggest(senses, "bass", index=sample_index),
        "search": hits,
        "tag": list(csv.DictReader(path.read_text().splitlines(keepends=True))),
    }


@pytest.fixture
def save(tmp_path):
    """As a spreadsheet does: sorted, and with semicolons."""

    def saved(rows, cut=()):
        with (path := tmp_path / "sheet.csv").open("w", newline="") as file:
            names = [name for name in rows[0] if name not in cut]
            writer = csv.DictWriter(file, names, extrasaction="ignore", delimiter=";")
            writer.writeheader()
            writer.writerows(sorted(rows, key=lambda row: row["text"]))
        return path

    return saved


def swapped(senses):
    one, other = (word := senses["bass"]).senses
    both = replace(one, id=other.id), replace(other, id=one.id)
    return senses.with_words([replace(word, senses=both)])


def renamed_crosswise(senses):
    one, other = senses["bass"].senses
    for id, name in ((one.id, "x"), (other.id, one.label), (one.id, other.label)):
        senses = si.edit(senses, "rename", id, name)
    return senses


CHANGES = {
    "none": lambda s, index: s,
    "swap": lambda s, index: swapped(s),
    "rename": lambda s, index: renamed_crosswise(s),
    "other word": lambda s, index: si.edit(s, "merge", "crane#1", "crane#2"),
    "taught": lambda s, index: si.teach(s, si.suggest(s, index=index, seed=1), index=index),
    "undone": lambda s, index: si.edit(si.edit(s, "drop", "bass#1"), "undo"),
    "seed": lambda s, index: swapped(induced(index, seed=3)),
    "method": lambda s, index: induced(index, method="context"),
    "kept": lambda s, index: induced(index, seed=3, keep=s.only(["bass"])),
}


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("change", CHANGES)
def test_labels_keep_their_meaning(change, kind, cut, senses, sheets, sample_index, save):
    now = CHANGES[change](senses, sample_index)
    taught = si.teach(now, save(sheets[kind], cut))
    assert [t.sense for t in taught.tag([FISH, MUSIC])] == [t.sense for t in now.tag([FISH, MUSIC])]


def senses_taught(inventory, labels):
    word = si.teach(inventory, labels)["bass"]
    return sorted(word.senses[word.sense_of(line.cluster)].id for line in word.labels)


@pytest.mark.parametrize("name", ["bass#2", "2", "fish", "FISH"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_correction_is_in_the_sheets_terms(kind, name, senses, sheets, save):
    row = next(row for row in sheets[kind] if row["sense"] == "bass#1")
    path = save([row | {"sense": name}])
    assert (
        senses_taught(senses, path) == senses_taught(renamed_crosswise(senses), path) == ["bass#2"]
    )
    assert senses_taught(swapped(senses), path) == ["bass#1"]


def test_a_merged_sense_goes_to_the_one_that_took_it_in(senses, sheets):
    merged = si.edit(senses, "merge", "bass#2", "bass#1")
    assert senses_taught(merged, sheets["suggest"]) == ["bass#2"] * 10


def test_a_name_or_a_sense_that_came_later_may_be_used(senses, sheets, sample_index):
    now = si.teach(senses, seeds={"jazz": ["jazz"]}, word="bass", index=sample_index, new=True)
    now = si.edit(now, "rename", "bass#2", "perch")
    rows = [
        row | {"sense": name} for row, name in zip(sheets["suggest"], ["perch", "3"], strict=False)
    ]
    assert senses_taught(now, rows) == ["bass#2", "bass#3"]


def test_a_name_that_was_taken_back_still_counts(senses, sample_index):
    named = si.edit(senses, "rename", "bass#2", "Perciformes")
    rows = si.suggest(named, "bass", index=sample_index)
    assert senses_taught(si.edit(named, "undo"), rows) == sorted(row["sense"] for row in rows)


@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_label_that_lost_its_meaning_is_refused(kind, cut, senses, sheets, sample_index, save):
    fish = [
        si.Document(row["text"], str(n))
        for n, row in enumerate(si.search(sample_index, "bass", senses, sense="fish").rows())
    ]
    for now, reason in [
        (si.edit(senses, "split", "bass#1", index=sample_index), "bass#1 has been split"),
        (si.edit(senses, "drop", "bass#2"), "bass#2 is retired: it was dropped"),
        (induced(fish), "bass#1 was 'play, electric, solo' when the sheet was written"),
    ]:
        with pytest.raises(si.InputError, match=rf"sheet.csv, line \d+: {reason}"):
            si.teach(now, save(sheets[kind], cut), index=sample_index)


def test_an_id_that_an_old_export_does_not_explain_is_refused(senses, sheets, save):
    path = save([sheets["search"][0] | {"sense": "bass#2"}], ["choices"])
    assert senses_taught(senses, path) == ["bass#2"]
    with pytest.raises(si.InputError, match="does not say what 'bass#2' was"):
        si.teach(swapped(senses), path)


def test_a_correction_of_the_label_alone_is_not_passed_over(senses, sheets, save):
    with pytest.raises(si.InputError, match="Correct both"):
        si.teach(senses, save([sheets["tag"][0] | {"label": "fish"}]))


def test_joined_sheets_each_keep_their_meaning(senses, sheets, sample_index, save):
    now = swapped(senses)
    rows = sheets["suggest"] + si.suggest(now, "bass", index=sample_index)
    assert senses_taught(now, save(rows)) == sorted(row["sense"] for row in rows[10:])


def test_ids_that_a_smaller_corpus_swaps_are_followed(senses, sheets, sample_index, sample_path):
    music = si.search(sample_index, "bass", senses, sense="bass#1").rows()
    left_out = sorted({row["document"] for row in music})[::3]
    rows = map(json.loads, sample_path.read_text().splitlines())
    now = induced([si.Document(r["text"], r["id"]) for r in rows if r["id"] not in left_out])
    assert [tag.sense for tag in now.tag([FISH, MUSIC])] == ["bass#1", "bass#2"]
    *most, last = sheets["suggest"]
    corrected = [each | {"sense": "bass#1"} for each in most] + [last | {"sense": "bass#2"}]
    assert senses_taught(now, corrected) == ["bass#1"] + ["bass#2"] * 9


def test_a_row_that_the_user_added_is_in_the_sheets_terms(senses, sheets, save):
    rows = [*sheets["suggest"], {"lemma": "bass", "text": FISH, "sense": "bass#2"}]
    word = si.teach(swapped(senses), save(rows))["bass"]
    [added] = (line for line in word.labels if line.text == FISH)
    assert word.senses[word.sense_of(added.cluster)].id == "bass#1"
