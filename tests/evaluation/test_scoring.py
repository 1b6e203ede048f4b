import json
import subprocess
import sys

import pytest

from senseinduce.evaluation import (
    read_gold,
    read_key,
    read_predictions,
    score,
    write_key,
)
from senseinduce.evaluation.baselines import baselines
from senseinduce.io.reading import read_usages
from senseinduce.runtime.errors import InputError, SettingError


def labelling(**words):
    """`bass="aab-"` gives usages bass0 to bass3 the senses a, a, b and none."""
    return {
        item: {f"{item}{i}": {} if sense == "-" else {sense: 1.0} for i, sense in enumerate(senses)}
        for item, senses in words.items()
    }


def jsonl(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_each_metric_is_averaged_in_its_own_way():
    scores = score(labelling(bass="aaabbb", mole="ab"), labelling(bass="xxxyyy", mole="xx"))
    assert scores["ari"] == scores["fuzzy_nmi"] == pytest.approx(1 / 2)
    assert scores["ari_weighted"] == scores["v_measure"] == pytest.approx(6 / 8)
    assert scores["senses_per_word"] == 1.5
    assert scores["supervised_recall"] >= 6 / 8
    json.dumps(scores.as_dict(), allow_nan=False)


def test_missing_ids_abstain_together_and_are_reported(caplog):
    scores = score(labelling(bass="aabb"), labelling(bass="aa-"))
    assert (scores["ari"], scores["fuzzy_bcubed"], scores.missing) == (1, 1, 1)
    assert (scores["coverage"], scores["precision"], scores["recall"]) == (0.5, 1, 0.5)
    assert scores["f1"] == pytest.approx(2 / 3)
    assert "1 of 4 gold usages" in caplog.text


def test_unlabelled_usages_do_not_count():
    scores = score(labelling(bass="aabb--"), labelling(bass="xxyyxy"))
    assert (scores["fuzzy_bcubed"], scores["fuzzy_nmi"], scores.extra) == (1, pytest.approx(1), 2)


def test_rows_with_only_an_id_and_a_sense(tmp_path):
    rows = [{"id": f"bass{i}", "sense": sense} for i, sense in enumerate([0, 0, 1, None])]
    scores = score(labelling(bass="aabc"), jsonl(tmp_path / "tags.jsonl", *rows))
    assert (scores["ari"], scores["coverage"], scores.missing) == (1, 0.75, 0)


def test_ids_that_repeat_from_word_to_word_need_the_lemma():
    gold = {item: {"1": {"a": 1.0}, "2": {"b": 1.0}} for item in ("bass.n", "mole.n")}
    assert score(gold, {"bass": gold["bass.n"]}).missing == 2
    with pytest.raises(InputError, match="lemma"):
        score(gold, {"": gold["bass.n"]})


def test_hard_metrics_use_the_sense_and_fuzzy_ones_the_scores(tmp_path):
    rows = [
        {"id": f"bass{i}", "lemma": "bass", "sense": sense, "scores": {"x": 0.6, "y": 0.4}}
        for i, sense in enumerate("xxyy")
    ]
    scores = score(labelling(bass="aabb"), jsonl(tmp_path / "tags.jsonl", *rows))
    assert scores["ari"] == 1
    assert scores["fuzzy_bcubed"] < 0.9


def test_one_table_holds_both_sides(tmp_path):
    path = tmp_path / "russe.tsv"
    path.write_text(
        "context_id\tword\tgold_sense_id\tpredict_sense_id\n1\tлук\t1\t7\n2\tлук\t2\t\n3\tлук\t\t7\n",
        encoding="utf-8",
    )
    assert read_gold(path) == {"лук": {"1": {"1": 1}, "2": {"2": 1}}}
    assert read_predictions(path) == {"лук": {"1": {"7": 1}, "2": {}, "3": {"7": 1}}}


def test_another_column_can_be_scored(tmp_path):
    tags = jsonl(tmp_path / "tags.jsonl", {"id": "bass0", "sense": "0", "wordnet": "a"})
    assert score(labelling(bass="a"), tags, column="wordnet")["f1"] == 1


def test_key_files_round_trip(tmp_path):
    answers = {"bass.n": {"1": {"a": 0.75, "b": 0.25}, "2": {"24/7": 1.0}, "3": {"a": 1.0}}}
    write_key(answers, tmp_path / "a.key")
    assert read_key(tmp_path / "a.key") == answers
    all_words = {"bass.n": {"d0.t1": {"bass%1:05:00::": 1.0}}}
    write_key(all_words, tmp_path / "b.key", items=False)
    assert (tmp_path / "b.key").read_text() == "d0.t1 bass%1:05:00::\n"
    assert read_key(tmp_path / "b.key") == all_words


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.key", "bass.n 1 a !! fine\nbass.n\n", "line 2"),
        ("a.key", "bass.n 1 a/-1\n", "weight"),
        ("a.key", "bass.n 1 a\nbass.n 1 b\n", "already has"),
        ("a.key", "\n", "no labelled usage"),
        ("a.jsonl", '{"id": 1, "text": "bass"}\n', "no field holds the senses"),
        ("a.jsonl", '{"id": 1, "senses": {"a": "much"}}\n', "field 'senses'"),
    ],
)
def test_bad_files_are_explained(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        score(tmp_path / name, {})


def test_baselines_score_as_chance_does():
    gold = labelling(bass="ab" * 200)
    found = {name: score(gold, answers) for name, answers in baselines(gold).items()}
    assert [scores["senses_per_word"] for scores in found.values()] == [1, 400, 4]
    assert all(abs(scores["ari"]) < 0.02 for scores in found.values())
    assert baselines(gold) == baselines(gold) != baselines(gold, seed=1)


def test_the_interval_is_seeded_and_holds_the_figure():
    gold = labelling(**dict.fromkeys("abcdefghij", "aabb"))
    scores = score(gold, labelling(**dict.fromkeys("abcde", "xxyy"), f="xyxy"))
    low, high = scores.interval("ari", resamples=200)
    assert low < scores["ari"] < high
    assert (low, high) == scores.interval("ari", resamples=200)
    with pytest.raises(SettingError, match="v_measure"):
        scores.interval("vm")


def test_scoring_imports_nothing_slow():
    code = "import sys, senseinduce.evaluation; assert not {'sklearn', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_all_words_xml_with_its_key(tmp_path):
    xml = tmp_path / "lake.data.xml"
    xml.write_text(
        '<corpus><text><sentence><wf lemma="two" pos="NUM">Two</wf>'
        '<instance id="t0" lemma="bass" pos="NOUN">basses</instance><wf>swam</wf>'
        "</sentence></text></corpus>"
    )
    (usage,) = read_usages(xml)
    assert (usage.text, usage.start, usage.end, usage.pos) == ("Two basses swam", 4, 10, "n")
    with pytest.raises(InputError, match=r"lake\.gold\.key\.txt"):
        read_gold(xml)
    (tmp_path / "lake.gold.key.txt").write_text("t0 fish%1:05:00:: fish%1:13:00::\n")
    assert read_gold(xml) == {"bass.n": {"t0": {"fish%1:05:00::": 1, "fish%1:13:00::": 1}}}
    assert score(xml, {"": {"t0": {"fish%1:13:00::": 1.0}}})["f1"] == 1
