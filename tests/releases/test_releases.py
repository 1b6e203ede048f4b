"""What a release stored opens whole, and shows and tags as it did. `record.py` made the files."""

import json
import re
import shutil
from pathlib import Path

import pytest

import senseinduce as si

HERE = Path(__file__).parent
INVENTORIES = sorted(HERE.glob("*/inventories/*"))
EDITED = sorted(HERE.glob("*/inventories/edited"))
INDEXES = sorted(HERE.glob("*/index"))


def named(path):
    return path.relative_to(HERE).as_posix()


def printed(senses, extension):
    return (senses.parents[1] / "printed" / f"{senses.name}{extension}").read_text()


def holds(now, then):
    """Whether JSON has all that it had. A later release may add fields."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], then[name]) for name in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def facts(shown):
    """A printout without its examples and glosses, whose layout is free. The JSON has them."""
    kept = re.compile(r" {0,2}\S.*|    (?:clues|related|class)  .*|    (?:wordnet  )?\S+%\d\S+")
    return [found[0] for line in shown.splitlines() if (found := kept.match(line))]


@pytest.mark.parametrize("senses", INVENTORIES, ids=named)
def test_an_inventory_is_shown_as_it_was(senses, run, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    si.Inventory.open(senses).save(tmp_path / "copy")
    opened = si.Inventory.open(senses)
    opened.with_words(opened.values()).save(tmp_path / "rewritten")
    for path in senses, tmp_path / "copy", tmp_path / "rewritten":
        assert facts(run("show", path).out) == facts(printed(senses, ".txt"))
        shown = json.loads(run("show", path, "--json").out)
        assert holds(shown, json.loads(printed(senses, ".json")))


@pytest.mark.parametrize("senses", INVENTORIES, ids=named)
def test_an_inventory_tags_as_it_did(senses, run):
    result = run("tag", senses, HERE / "usages.csv")
    needs_model = senses.name == "substitutes"
    if needs_model and ("pip install" in result.err or "Cannot get" in result.err):
        pytest.skip(f"needs a language model: {result.err}")
    expected = map(json.loads, printed(senses, ".jsonl").splitlines())
    for tag, then in zip(map(json.loads, result.out.splitlines()), expected, strict=True):
        assert (tag["sense"], tag["label"]) == (then["sense"], then["label"])
        assert tag.get("wordnet") == then.get("wordnet")
        # A model's arithmetic differs between machines.
        tolerance = 0.05 if needs_model else 2e-4
        assert tag["confidence"] == pytest.approx(then["confidence"], abs=tolerance)
        assert needs_model or tag["clues"] == then["clues"]


@pytest.mark.parametrize("senses", INVENTORIES, ids=named)
def test_an_inventory_is_drawn(senses):
    assert "<svg" in si.Inventory.open(senses)["bass"]._repr_html_()


@pytest.mark.parametrize("path", EDITED, ids=named)
def test_stored_edits_can_be_undone(path, tmp_path):
    opened = si.Inventory.open(path)
    opened.with_words(opened.values()).save(tmp_path / "rewritten")
    for senses in opened, si.Inventory.open(tmp_path / "rewritten"):
        assert {sense.label for sense in senses["bass"].senses} == {"fish", "music"}
        counts = []
        for _ in range(4):
            senses = si.edit(senses, "undo")
            counts.append((len(senses["bass"].senses), len(senses["crane"].senses)))
        assert counts == [(4, 2), (4, 3), (4, 3), (4, 4)]
        assert senses.tag("A flock of cranes flew over the marsh.")[0].sense
        with pytest.raises(si.SettingError, match="no edit to undo"):
            si.edit(senses, "undo")


@pytest.mark.parametrize("path", EDITED, ids=named)
def test_stored_labels_and_names_are_carried_over(path, tmp_path):
    index = shutil.copytree(path.parents[1] / "index", tmp_path / "index")
    senses = si.induce(index, ["bass", "crane"], method="usage-graph", senses=4, keep=path)
    tags = senses.tag(["We caught a bass in the lake.", "She plays bass in a band."])
    assert [tag.label for tag in tags] == ["fish", "music"]
    assert "mine" in [sense.label for sense in senses["crane"].senses]


@pytest.mark.parametrize("stored", INDEXES, ids=named)
def test_an_index_is_read_and_grows(stored, tmp_path):
    index = si.Index.open(shutil.copytree(stored, tmp_path / "index"))
    facts = json.loads((stored.parent / "printed" / "index.json").read_text())
    del facts["bytes"]  # which counted its cache
    assert holds(si.info(index), facts)
    assert index.language.lemmas == {"largemouths": "largemouth"}
    assert si.info(index, "heron.n")["forms"]["herons"] >= 1

    senses = si.Inventory.open(stored.parent / "inventories" / "usage-graph")
    hits = list(si.search(index, "bass", senses).rows())
    assert len(hits) == senses["bass"].count
    assert {hit["match"].lower() for hit in hits} == set(senses["bass"].forms)

    grown = index.append([si.Document("A bass swam under the bridge.", "new")])
    assert si.info(grown, "bass")["count"] == senses["bass"].count + 1
