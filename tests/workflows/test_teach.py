import codecs
import csv
import json

import pytest

import senseinduce as si
from senseinduce.editing.teaching.training import LEARNERS

FISH = "We caught a bass and a trout in the lake with a rod and bait."
MUSIC = "She plays bass and guitar in a jazz band with a drummer."
OWN = [(si.Usage("bass", FISH), "fish"), (si.Usage("bass", MUSIC), "music")]


@pytest.fixture(scope="module")
def senses(sample_index):
    return si.induce(sample_index, ["bass", "crane"], senses=2)


@pytest.fixture
def saved(senses, tmp_path):
    senses.save(tmp_path / "senses")
    return tmp_path / "senses"


@pytest.fixture(scope="module")
def truth(senses, sample_index):
    """The induced senses of the sample, which are right nearly everywhere, under our names."""
    names = {senses.tag(usage.text)[0].sense: name for usage, name in OWN}
    return [names.get(tag.sense) for tag in senses.tag(sample_index) if tag.lemma == "bass"]


def agreement(taught, index, truth):
    labels = [tag.label for tag in taught.tag(index) if tag.lemma == "bass"]
    return sum(map(str.__eq__, map(str, labels), map(str, truth), strict=False)) / len(truth)


def write(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding, errors="replace") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_learns_from_two_labels_and_is_stored(
    learner, senses, sample_index, truth, tmp_path
):
    taught = si.teach(senses, OWN, index=sample_index, replace=True, learner=learner)
    assert agreement(taught, sample_index, truth) > 0.9
    assert {sense.id for sense in taught["bass"].senses} == {"bass#3", "bass#4"}
    taught.save(tmp_path / "senses")
    opened = si.Inventory.open(tmp_path / "senses")
    [together, _] = opened.tag([FISH, MUSIC])
    assert [together] == opened.tag(FISH) == taught.tag(FISH)
    assert together.clues
    assert set(together.clues) <= {"catch", "trout", "lake", "rod", "bait", "and", "a"}


@pytest.mark.parametrize("learner", ["maxent", "list"])
def test_seed_words_alone_teach(learner, senses, sample_index, truth):
    seeds = {"fish": ["lakes", "trout"], "music": ["guitar"]}
    taught = si.teach(senses, seeds=seeds, word="bass", index=sample_index, learner=learner)
    assert agreement(taught, sample_index, truth) > 0.9
    assert taught["crane"].as_dict() == senses["crane"].as_dict()


def test_rules_are_printed_from_the_strongest_down(run, saved, sample_index):
    lesson = "fish=lake,trout", "music=guitar", "--index", sample_index.store.path
    assert "lake nearby" in run("teach", saved, *lesson, "--word", "bass", "--rules", 30).out
    rules = json.loads(run("teach", saved, "--word", "bass", "--rules", 999, "--json").out)["bass"]
    assert [r["strength"] for r in rules] == sorted((r["strength"] for r in rules), reverse=True)
    assert {r["label"] for r in rules if r["word"] == "trout"} == {"fish"}


@pytest.mark.parametrize("method", ["usage-graph", "hyperlex"])
@pytest.mark.parametrize("has_index", [True, False])
def test_a_correction_is_learned_under_the_same_ids(method, has_index, sample_index):
    senses = si.induce(sample_index, "bass", method=method, senses=2)
    text = "The bass of the lake was a zorbly quaxon."
    [wrong] = senses.tag(text)
    [right] = {sense.id for sense in senses["bass"].senses} - {wrong.sense}
    index = sample_index if has_index else None
    taught = si.teach(senses, [(si.Usage("bass", text), right)], index=index)
    assert taught.tag(text)[0].sense == right
    assert taught.tag(MUSIC)[0].sense == senses.tag(MUSIC)[0].sense
    assert sum(sense.share for sense in taught["bass"].senses) == pytest.approx(1)
    assert si.edit(taught, "undo").tag(text) == [wrong]


def test_labels_add_up_and_follow_edits(senses, sample_index):
    taught = si.teach(senses, OWN, index=sample_index, replace=True)
    ale = "He drank a pint of Bass ale in the pub by the brewery."
    taught = si.teach(taught, [(si.Usage("bass", ale), "beer")], index=sample_index, new=True)
    assert [tag.label for tag in taught.tag([FISH, MUSIC, ale])] == ["fish", "music", "beer"]
    dropped = si.edit(taught, "drop", "bass#fish")
    again = si.teach(dropped, [OWN[1]], index=sample_index)
    assert [tag.label for tag in again.tag([FISH, MUSIC, ale])] == [None, "music", "beer"]
    assert len(again["bass"].labels) == 3
    with pytest.raises(si.SettingError, match="Add index=INDEX"):
        si.teach(dropped, [OWN[1]])


def test_labels_of_one_sense_can_name_the_whole_word(senses, sample_index):
    taught = si.teach(senses, OWN[:1], index=sample_index, replace=True)
    assert [(sense.label, sense.share) for sense in taught["bass"].senses] == [("fish", 1)]


def test_suggestions_cover_the_senses_and_are_not_repeated(senses, sample_index):
    rows = si.suggest(senses, "bass", index=sample_index, count=4)
    assert len(rows) == 4
    assert {row["sense"] for row in rows} == {"bass#1", "bass#2"}
    labels = [(si.Usage("bass", row["text"]), row["sense"]) for row in rows]
    later = si.suggest(si.teach(senses, labels, index=sample_index), "bass", index=sample_index)
    assert not {row["text"] for row in rows} & {row["text"] for row in later}


def test_a_sheet_survives_a_spreadsheet(run, saved, tmp_path):
    texts = [
        f'=1+1 the bass 😀 [[link]]\n"guitar"; é,  {n}/2 and a second bass in the band'
        for n in range(3)
    ]
    usages = [
        {
            "id": f"1-{n}",
            "lemma": "bass",
            "text": text,
            "start": text.rindex("bass"),
            "end": text.rindex("bass") + 4,
        }
        for n, text in enumerate([*texts, FISH])
    ]
    source, sheet = write(tmp_path / "usages.csv", usages), tmp_path / "sheet.csv"
    assert run("suggest", saved, "--index", source, "-o", sheet).code == 0
    assert sheet.read_bytes().startswith(codecs.BOM_UTF8 + b"rank,")  # for Excel
    with sheet.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith("=") for row in rows for cell in row.values())

    # As a continental Excel saves it: semicolons, a legacy encoding, dates, and sorted rows.
    rows = [row | {"document": "02.Jan", "confidence": "0,9"} for row in reversed(rows)]
    excel = write(tmp_path / "excel.csv", rows, "cp1252", delimiter=";")
    assert run("suggest", saved, "--index", source, "-o", tmp_path / "sheet.xlsx").code == 0
    book = pytest.importorskip("openpyxl").load_workbook(tmp_path / "sheet.xlsx")
    book.save(tmp_path / "again.xlsx")
    for path in (sheet, excel, tmp_path / "again.xlsx"):
        labels = si.teach(saved, path)["bass"].labels
        assert len(labels) == 4
        assert {line.text[line.start : line.end] for line in labels} == {"bass"}
        assert {line.text[: line.start].split()[-1] for line in labels} == {"second", "a"}


@pytest.mark.parametrize("misread", [{}, {0x80: "€", 0x99: "™", 0x9D: "\uf19d"}])
def test_a_sheet_that_was_opened_in_the_wrong_encoding_is_mended(run, saved, tmp_path, misread):
    text = "Zoë’s bass in the jazz café” band"
    source, sheet = tmp_path / "corpus.txt", tmp_path / "sheet.csv"
    source.write_text(text)
    assert run("suggest", saved, "bass", "--index", source, "-o", sheet).code == 0
    sheet.write_text(sheet.read_text("latin-1").translate(misread))
    assert [line.text for line in si.teach(saved, sheet)["bass"].labels] == [text]


def test_a_sheet_that_was_worked_on_is_not_replaced(run, saved, sample_index, tmp_path):
    command = "suggest", saved, "--index", sample_index.store.path, "-o", tmp_path / "sheet.csv"
    assert run(*command).code == run(*command).code == 0
    command[-1].write_text(worked := command[-1].read_text().replace("bass#1,", "bass#2,", 1))
    assert "would be lost" in run(*command).err
    assert command[-1].read_text() == worked


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"sense": "bass#9"}, "'bass#9' names no one sense"),
        ({"sense": "fihs"}, "add --new"),
        ({"lemma": "carp"}, "'carp' is not in this inventory"),
        ({"text": "No such word here."}, "'bass' is not in the text"),
        ({"text": ""}, "no text"),
        ({"text": FISH}, "'bass#2' here, but 'bass#1' in"),
    ],
)
def test_a_faulty_row_is_named_and_nothing_changes(run, saved, tmp_path, row, message):
    rows = [
        {"lemma": "bass", "sense": "bass#1", "text": FISH},
        {"lemma": "bass", "sense": "", "text": "A bass that was passed over."},
        {"lemma": "bass", "sense": "bass#2", "text": MUSIC} | row,
    ]
    before = {path: path.read_bytes() for path in saved.iterdir()}
    result = run("teach", saved, write(tmp_path / "labels.csv", rows))
    assert result.code == 1
    assert "labels.csv, line 4" in result.err
    assert message in result.err
    assert {path: path.read_bytes() for path in saved.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give a file"),
        ("a=lake b=guitar", "--word"),
        ("a=lake --word bass", "two senses"),
        ("a=zzz b=guitar --word bass", "seed words of 'a'"),
        ("a=lake b=guitar --word bass --learner oracle", "maxent, list"),
    ],
)
def test_a_mistake_is_one_message(run, saved, sample_index, arguments, message):
    result = run("teach", saved, *arguments.split(), "--index", sample_index.store.path)
    assert result.code == 1
    assert message in result.err


def test_a_seeded_sense_is_added_beside_the_one_that_it_comes_from(senses, sample_index):
    taught = si.teach(senses, seeds={"jazz": ["jazz"]}, word="bass", index=sample_index, new=True)
    shares = {sense.id: sense.share for sense in taught["bass"].senses}
    assert shares.keys() == {"bass#1", "bass#2", "bass#3"}
    assert shares["bass#3"] < shares[senses.tag(MUSIC)[0].sense]


def test_a_seed_may_be_a_phrase_that_holds_the_word(senses, sample_index):
    def taught(seed):
        seeds = {"fish": ["lake"], "music": [seed]}
        return si.teach(senses, seeds=seeds, word="bass", index=sample_index)["bass"].as_dict()

    assert taught("bass guitar") == taught("guitar")


def test_one_word_is_taught_from_labels_of_many(senses):
    labels = [(si.Usage("bass", FISH), "bass#1"), (si.Usage("carp", "A carp."), "fish")]
    assert len(si.teach(senses, labels, word="bass")["bass"].labels) == 1
    with pytest.raises(si.InputError, match="add word="):
        si.teach(senses, labels)
