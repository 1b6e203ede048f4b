"""The official scorers' results on the same key files."""

import pytest

from senseinduce.evaluation import read_key, score
from senseinduce.evaluation.baselines import baselines
from senseinduce.evaluation.scoring import mapped_hits, read_splits


def official(figure):
    return pytest.approx(figure, abs=0.002)


@pytest.fixture(scope="module")
def keys(shared):
    return shared / "data" / "keys"


@pytest.mark.parametrize(
    ("system", "v_measure", "paired_f"),
    [
        ("hermit", 0.162, 0.26706),
        ("duluth-wsi", 0.090, 0.41053),
        ("random", 0.046, 0.32046),
        ("one-cluster", 0, 0.63430),
    ],
)
def test_semeval_2010(keys, system, v_measure, paired_f):
    scores = score(keys / "semeval2010/gold.key", keys / f"semeval2010/{system}.key")
    assert scores["v_measure"] == official(v_measure)
    assert scores["paired_f"] == official(paired_f)


@pytest.mark.parametrize(
    ("system", "recalls"),
    [
        ("hermit", [0.608, 0.579, 0.566, 0.582, 0.582]),
        ("duluth-wsi", [0.612, 0.604, 0.590, 0.610, 0.607]),
        ("one-cluster", [0.597, 0.584, 0.574, 0.590, 0.589]),
    ],
)
def test_semeval_2010_supervised_recall(keys, system, recalls):
    folder = keys / "semeval2010"
    predictions = read_key(folder / f"{system}.key")
    for split, recall in zip(read_splits(folder / "80-20"), recalls, strict=True):
        right, tested = map(sum, zip(*mapped_hits(predictions, split).values(), strict=True))
        assert right / tested == official(recall)
    scores = score(folder / "gold.key", predictions, splits=folder / "80-20")
    assert scores["supervised_recall"] == official(sum(recalls) / 5)


@pytest.mark.parametrize(
    ("system", "bcubed", "nmi"),
    [("random", 0.38158, 0.01839), ("one-cluster", 0.62348, 0), ("unimelb", 0.48252, 0.05964)],
)
def test_semeval_2013(keys, system, bcubed, nmi):
    scores = score(keys / "semeval2013/gold.key", keys / f"semeval2013/{system}.key")
    assert scores["fuzzy_bcubed"] == official(bcubed)
    assert scores["fuzzy_nmi"] == official(nmi)


@pytest.mark.parametrize(
    ("task", "metric", "figure"),
    [("semeval2010", "v_measure", 0.317), ("semeval2013", "fuzzy_nmi", 0.071)],
)
def test_singletons(keys, task, metric, figure):
    gold = read_key(keys / task / "gold.key")
    assert score(gold, baselines(gold)["singletons"])[metric] == official(figure)


@pytest.mark.parametrize("task", ["semeval2010", "semeval2013"])
def test_gold_rows_score_as_the_gold_key_does(shared, keys, task):
    predictions = keys / task / "random.key"
    from_rows = score(shared / f"data/report/{task}.jsonl.zst", predictions)
    assert from_rows.as_dict() == pytest.approx(
        score(keys / task / "gold.key", predictions).as_dict()
    )


def test_all_words_xml_agrees_with_its_key(shared):
    folder = shared / "data/report/all-words"
    scores = score(folder / "ALL.data.xml", folder / "ALL.gold.key.txt")
    assert (scores["f1"], scores.as_dict()["usages"], scores.missing) == (1, 7253, 0)
