import csv
import json

import pytest

import senseinduce as si
from senseinduce.corpus.contexts import contexts_of
from senseinduce.evaluation import read_gold, read_key, read_predictions
from senseinduce.evaluation.pseudowords import choose_groups, merge_words
from senseinduce.workflows.benchmark import benchmark

USAGES = [
    ("We caught a bass in the weeds at the edge of the lake.", "fish"),
    ("The angler landed a bass from the lake with a lure.", "fish"),
    ("She plays bass in a band with a drummer and a guitarist.", "music"),
    ("The band tuned the bass and the guitar before the song.", "music"),
]


@pytest.fixture
def saved(sample_senses, tmp_path):
    sample_senses.save(tmp_path / "senses")
    return tmp_path / "senses"


def table(path, *gold_columns):
    with path.open("w", newline="") as file:
        rows = [["bass", text, *[sense] * len(gold_columns)] for text, sense in USAGES]
        csv.writer(file).writerows([["lemma", "text", *gold_columns], *rows])
    return path


@pytest.fixture
def all_words(tmp_path):
    def token(word, number):
        if word != "bass":
            return f"<wf>{word}</wf>"
        return f'<instance id="t{number}" lemma="bass" pos="NOUN">bass</instance>'

    body = "".join(
        f"<sentence>{''.join(token(word, n) for word in text.split())}</sentence>"
        for n, (text, _) in enumerate(USAGES)
    )
    keys = {"fish": "bass%1:05:00::", "music": "bass%1:06:02::"}
    lines = (f"t{n} {keys[sense]}\n" for n, (_, sense) in enumerate(USAGES))
    (tmp_path / "x.gold.key.txt").write_text("".join(lines))
    (tmp_path / "x.data.xml").write_text(f"<corpus><text>{body}</text></corpus>")
    return tmp_path / "x.data.xml"


@pytest.mark.parametrize("columns", ["sense", "Sense", "label", "sense scores"])
def test_a_tagged_table_is_both_sides(columns, saved, tmp_path, run):
    out = tmp_path / "out.csv"
    run("tag", saved, table(tmp_path / "in.csv", *columns.split()), "-o", out)
    assert list(read_gold(out)["bass"].values()) == [{sense: 1} for _, sense in USAGES]
    assert all("#" in sense for each in read_predictions(out)["bass"].values() for sense in each)
    assert json.loads(run("score", out, out, "--json").out)["ari"] == 1


def test_a_key_scores_as_the_json_does(saved, all_words, tmp_path, run):
    scores = []
    for out in (tmp_path / "out.key", tmp_path / "out.jsonl"):
        assert run("tag", saved, all_words, "-o", out).code == 0
        scores.append(json.loads(run("score", all_words, out, "--json").out))
    assert scores[0] == scores[1]
    assert (scores[0]["ari"], scores[0]["coverage"]) == (1, 1)
    assert run("cluster", all_words, "-o", tmp_path / "clusters.key").code == 0
    assert list(read_key(tmp_path / "clusters.key")["bass.n"]) == ["t0", "t1", "t2", "t3"]


def test_benchmark_by_tagging_and_by_clustering(all_words, sample_index, tmp_path, run):
    path = sample_index.store.path
    results = json.loads(run("benchmark", all_words, "--index", path, "--json").out)["results"]
    rows = {row["name"]: row for row in results}
    assert list(rows) == ["usage-graph", "one-cluster", "singletons", "random"]
    assert (rows["usage-graph"]["ari"], rows["usage-graph"]["interval"]) == (1, [1, 1])
    assert (rows["one-cluster"]["paired_f"], rows["singletons"]["senses_per_word"]) == (0.5, 4)
    printed = run("benchmark", table(tmp_path / "in.csv", "sense"), "--background", path).out
    assert printed.splitlines()[1].startswith("usage-graph")
    assert "Usages: 4." in printed


def test_pseudo_words_hide_their_parts(sample_index):
    pseudo = merge_words(sample_index, [["river", "guitars"]])
    gold = [word for answer in pseudo.gold["riverguitar"].values() for word in answer]
    assert {word: gold.count(word) for word in gold} == {
        word: si.info(sample_index, word)["count"] for word in ("river", "guitar")
    }
    around = contexts_of(pseudo.index, pseudo.usages["riverguitar"]).words
    assert not {"river", "guitar"} & {*around, *pseudo.index.vocabulary.words}


def test_pseudo_words_are_seeded_and_disjoint(sample_index):
    groups = choose_groups(sample_index, 8, seed=1)
    assert groups == choose_groups(sample_index, 8, seed=1) != choose_groups(sample_index, 8)
    assert len({word for group in groups for word in group}) == sum(map(len, groups)) == 22


def test_a_method_beats_chance_on_pseudo_words(sample_index):
    method, *baselines = benchmark(sample_index, pseudo_words=[["river", "loan"]])
    assert method.scores["ari"] > max(each.scores["ari"] for each in baselines) + 0.1


def test_mistakes_are_messages(sample_index, saved, tmp_path, run):
    index, gold = sample_index.store.path, table(tmp_path / "gold.csv", "sense")
    for arguments, message in [
        (["score", gold], "Give GOLD and PREDICTIONS"),
        (["score", gold, saved], "Give GOLD and PREDICTIONS"),
        (["score", gold, gold, "--column", "mine"], "no field holds the senses"),
        (["benchmark", table(tmp_path / "bare.csv")], "no field holds the senses"),
        (["benchmark", gold, "-m", "best"], "There is no method"),
        (["benchmark", gold, "--metric", "best"], "There is no metric"),
        (["benchmark", gold, "--words", 5], "made from an index"),
        (["benchmark", index, "--pseudo", "river"], "two words or more"),
        (["benchmark", index, "--pseudo", "river+zzz"], "not a single word"),
        (["benchmark", index, "--pseudo", "river+rivers"], "given twice"),
        (["benchmark", saved], "not an index"),
    ]:
        result = run(*arguments)
        assert result.code == 1
        assert message in result.err


def test_figures_that_would_mislead_are_explained_or_left_out(saved, tmp_path, run):
    (gold := tmp_path / "gold.csv").write_text("lemma,text,sense\nbass,A bass in a lake,fish\n")
    run("tag", saved, gold, "-o", tmp_path / "tags.csv")
    assert "0.000" not in run("score", gold, tmp_path / "tags.csv").out
    assert not run("score", gold, gold).err
    assert " to " not in run("benchmark", gold).out


def labelling(*words):
    return {
        f"w{n}": {f"{n}.{i}": {sense: 1} if sense != "-" else {} for i, sense in enumerate(senses)}
        for n, senses in enumerate(words)
    }


MATCHING = {"precision", "recall", "f1"}
PAIRED = {"paired_f", "avg_2010", "fuzzy_bcubed", "avg_2013", "supervised_recall"}
GROUPING = {"ari", "ari_weighted", "v_measure", "fuzzy_nmi", "purity"}
GROUPING |= {"bcubed_precision", "bcubed_recall", "bcubed_f"}


@pytest.mark.parametrize(
    ("gold", "answers", "absent"),
    [
        (["aabb"], ["xxyy"], MATCHING),
        (["aabb"], ["bbaa"], set()),
        (["aabb"], ["----"], {"precision"}),
        (["abc"], ["abc"], PAIRED),
        (["a", "b"], ["a", "a"], PAIRED | GROUPING),
        ([["bass%1:05:00::"] * 2], [["bass%1:06:00::"] * 2], set()),
    ],
)
def test_a_measure_that_does_not_apply_has_no_value(gold, answers, absent):
    scores = si.score(labelling(*gold), labelling(*answers))
    assert {name for name, value in scores.as_dict().items() if value is None} == absent
    assert {name for name in scores if scores.interval(name, resamples=5) is None} == absent
    assert all(f"{name}=None" in repr(scores) for name in absent)


def test_splits_of_other_usages_give_no_supervised_recall():
    other = {"w0": {"other": {"a": 1}}}
    scores = si.score(labelling("aabb"), labelling("aabb"), splits=[(other, other)])
    assert scores["supervised_recall"] is None


def test_commands_print_no_figure_that_does_not_apply(run, tmp_path, sample_index):
    (gold := tmp_path / "gold.key").write_text("w 1 a\nw 2 a\nw 3 b")
    (tags := tmp_path / "tags.key").write_text("w 1 x\nw 2 x\nw 3 y")
    assert dict(map(str.split, run("score", gold, tags).out.splitlines()))["f1"] == "n/a"
    assert json.loads(run("score", gold, tags, "--json").out)["f1"] is None
    how = "-m", "usage-graph", "--pseudo", "bass+mole", "--metric", "f1"
    assert run("benchmark", sample_index.store.path, *how).out.count("n/a") == 4
