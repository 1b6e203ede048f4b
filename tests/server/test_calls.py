"""The workbench's answers are those of the commands."""

import csv
import io

import pytest

import senseinduce as si
from senseinduce.server import concordance


def text_of(line):
    sides = (
        "".join(p for at, p in enumerate(line[side]) if at % 3 != 2) for side in ("before", "after")
    )
    return line["word"].join(sides)


def every_line(bench, name="bass", **selection):
    lines = []
    page = 0
    while True:
        page += 1
        while (found := bench("lines", name=name, selection=selection, page=page))["unread"]:
            pass
        if not found["lines"]:
            assert (found["total"], found["is_exact"]) == (len(lines), True)
            return lines
        lines += found["lines"]


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


def test_a_word_is_induced_once_and_saved(bench, sample_senses):
    assert bench("complete", typed="Cra")[0]["name"] == "crane"
    assert bench("complete", typed="basses")[0] == {"name": "bass", "count": 75, "is_saved": True}
    word = bench("look_up", typed="Mole")
    assert bench.stored("mole").as_dict() == sample_senses["mole"].as_dict()
    assert bench.events
    assert bench("look_up", typed="moles") == word
    assert not bench.events
    assert [each["name"] for each in bench("corpus")["saved"]] == ["mole", "crane", "bass"]
    with pytest.raises(bench.Refused, match="Near spellings: bass"):
        bench("look_up", typed="basss")


def test_a_word_with_too_little_evidence_still_has_its_lines(bench):
    assert not bench("look_up", typed="crab")["senses"]
    assert [line["sense"] for line in every_line(bench, "crab")] == [None, None]
    assert bench("picture", name="crab", view="graph")["svg"]
    assert not bench("sketch", name="crab")["senses"]


def test_suggestions_are_those_of_discover(bench, sample_index):
    found = [finding.word.name for finding in si.discover(sample_index, limit=12)]
    assert [each["name"] for each in bench("suggestions", limit=12)] == found


@pytest.mark.parametrize("order", ["clear", "doubtful", "left", "right", "corpus"])
def test_pages_hold_every_occurrence_once_in_its_sense(
    bench, sample_index, sample_senses, order, monkeypatch
):
    monkeypatch.setattr(concordance, "_PATIENCE", 1e-4)  # so that a page comes in parts
    hits = si.search(sample_index, "bass", sample_senses).groups
    for group in hits:
        assert len(every_line(bench, order=order, sense=group.sense.id)) == len(group)
    lines = every_line(bench, order=order)
    assert sorted(line["row"] for line in lines) == list(range(75))
    if order in ("clear", "doubtful"):
        sureness = [line["confidence"] for line in lines]
        assert sureness == pytest.approx(sorted(sureness, reverse=order == "clear"), abs=1e-3)


@pytest.mark.parametrize(
    ("words", "where"), [("guitar", []), ('"double bass"', []), ("", ["year>2019", "genre=news"])]
)
def test_filtered_lines_download_as_search_gives_them(
    bench, sample_index, sample_senses, words, where
):
    hits = si.search(sample_index, f"bass {words}", sample_senses, where=where).rows()
    selection = {"words": words, "where": where}
    rows = table(bench.download("lines_file", format="csv", name="bass", selection=selection))
    assert {row["id"]: row["sense"] for row in rows} == {hit["id"]: hit["sense"] for hit in hits}
    assert 0 < len(rows) == len(every_line(bench, **selection)) < 75


def test_wider_context_holds_the_line_and_stays_in_its_document(bench, sample_index):
    documents = {d.id: d.text for d in sample_index.shard(0).texts()}
    for row in 0, 40, 74:
        found = bench("passage", name="bass", row=row)
        assert found["text"][1].lower().startswith("bass")
        assert "".join(found["text"]).strip("… ") in documents[found["fields"]["id"]]


def test_each_collocation_leads_to_its_lines(bench, sample_index, sample_senses):
    sketch = bench("sketch", name="bass")
    assert sketch["senses"] == si.sketch(sample_senses, "bass", sample_index).as_dict()["senses"]
    for sense in sketch["senses"]:
        relation, best = (first := sense["relations"][0])["relation"], first["collocations"][0]
        lines = every_line(bench, sense=sense["id"], relation=relation, collocate=best["collocate"])
        assert len(lines) == best["count"]
        assert any(best["phrase"].lower() in text_of(line).lower() for line in lines)


def test_a_slow_tagger_sketches_a_sample_on_the_same_scale(bench, monkeypatch):
    def scores(sketch):
        return [each["collocations"][0]["score"] for each in sketch["senses"][0]["relations"][:1]]

    monkeypatch.setattr("senseinduce.models.model.Model.needs_model", True)
    monkeypatch.setattr("senseinduce.server.reading._SKETCHED", 50)
    part, whole = (bench("sketch", name="bass", whole=whole) for whole in (False, True))
    assert (part["read"], whole["read"], part["total"]) == (50, 75, 75)
    assert scores(part) == pytest.approx(scores(whole), abs=0.6)


def test_edits_are_saved_and_undone_word_by_word(bench):
    def ids(word):
        assert {s["id"] for s in word["senses"]} == {s.id for s in bench.stored("bass").senses}
        return sorted(sense["id"] for sense in word["senses"])

    assert ids(bench("regroup", name="bass", action="merge", ids=["bass#1", "bass#2"])) == [
        "bass#1"
    ]
    assert ids(bench("split", name="bass", id="bass#1")) == ["bass#1", "bass#3"]
    word = bench("split", name="bass", id="bass#1", parts=4)
    assert len(ids(word)) == 5
    bench("write", name="crane", id="crane#1", field="label", text="later", was="")
    for _ in range(3):
        word = bench("undo", name="bass", version=word["version"])
    assert (ids(word), word["edits"]) == (["bass#1", "bass#2"], [])
    assert bench.stored("crane").senses[0].label == "later"


def test_a_moved_line_stays_moved_and_the_tagger_learns_it(bench, serving, sample_index):
    row = every_line(bench, sense="bass#1", order="doubtful")[0]["row"]
    assert bench("move", name="bass", rows=[row], id="bass#2")["unlearned"] == 1
    later = serving(sample_index)  # which knows only what is on disk
    assert row not in [line["row"] for line in every_line(later, sense="bass#1")]
    assert [x["row"] for x in every_line(later, sense="bass#2") if x["is_labelled"]] == [row]
    assert later("learn", name="bass")["unlearned"] == 0
    assert len(bench("learn", name="bass")["edits"]) == 2  # with nothing new, it is no edit
    [label] = later.stored("bass").labels
    usage = si.Usage("bass", label.text, start=label.start, end=label.end)
    assert si.Inventory.open(later.folder).tag(usage)[0].sense == "bass#2"


def test_lines_make_a_new_sense(bench):
    rows = [line["row"] for line in every_line(bench, words='"double bass"')]
    word = bench("add_sense", name="bass", rows=rows, called="double bass")
    [new] = [sense["id"] for sense in word["senses"] if sense["label"] == "double bass"]
    assert set(rows) <= {line["row"] for line in every_line(bench, sense=new)}


def test_a_synonym_scores_where_it_agrees(bench, sample_senses):
    lines = bench("deal", name="bass", count=10)
    assert len({line["row"] for line in lines}) == 10
    first, second, *_ = (line["row"] for line in lines if line["sense"] == "bass#1")
    other = next(line["row"] for line in lines if line["sense"] == "bass#2")

    def judged(row, synonym):
        return tuple(bench("judge", name="bass", row=row, synonym=synonym).values())

    ours, theirs = (sense.related for sense in sample_senses["bass"].senses)
    related = next(word for word in ours if word not in theirs)
    assert judged(first, related.upper()) == ("bass#1", "model", 10)
    assert judged(other, related) == ("bass#1", None, 0)
    assert judged(first, "zither") == (None, None, 0)
    bench("answer", name="bass", row=first, id="bass#1", synonym="zither")
    assert judged(first, "zither") == (None, None, 0)  # no answer agrees with itself
    word = bench("answer", name="bass", row=other, id="bass#2")
    assert (word["unlearned"], len(word["edits"])) == (2, 1)
    bench("learn", name="bass")
    assert judged(second, "Zithers") == ("bass#1", "earlier", 20)
    assert not {first, other} & {line["row"] for line in bench("deal", name="bass")}
    with pytest.raises(bench.Refused, match="another word"):
        judged(first, "basses")


def test_change_follows_the_edited_senses(bench):
    bench("write", name="bass", id="bass#2", field="label", text="my fish", was="")
    found = bench("changes", name="bass", by="year", periods="2015..2019,2020..2024")
    assert "my fish" in found["picture"]["svg"]
    for group, share in zip(found["groups"], found["senses"][1]["shares"], strict=True):
        senses = [line["sense"] for line in every_line(bench, where=[f"year={group}"])]
        assert share == pytest.approx(senses.count("bass#2") / len(senses), abs=1e-3)


def test_a_match_with_wordnet_is_saved(bench, wordnet):
    assert any("fish" in sense["gloss"] for sense in bench("match", name="bass")["senses"])
    assert bench.stored("bass").is_mapped


def test_pasted_text_comes_back_whole(bench, sample_senses):
    text = "🎣 We caught a bass in the lake.\r\n\r\n\tCranes & <b>jazz</b> bass."
    pieces = bench("tag", text=text)
    assert "".join(p if isinstance(p, str) else p["text"] for p in pieces) == text
    assert [p["sense"] for p in pieces[1::2]] == [tag.sense for tag in sample_senses.tag(text)]


def test_downloads(bench):
    bench("write", name="bass", id="bass#1", field="definition", text="=1+1 <low>", was="")
    row = bench("lines", name="bass", selection={"sense": "bass#1"})["lines"][0]["row"]
    assert bench("quote", name="bass", id="bass#1", row=row)["senses"][0]["lines"][0]["chosen"]
    assert b"=1+1 &lt;low&gt;" in bench.download("entry_file", format="tei", name="bass")
    rows = table(bench.download("entry_file", format="csv"))
    assert {row["lemma"] for row in rows} == {"bass", "crane"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    assert b"<svg" in bench.download("picture_file", format="svg", name="bass", view="by genre")
    assert table(bench.download("sketch_file", format="csv", name="bass"))
    assert table(bench.download("changes_file", format="csv", name="bass", by="genre"))
    assert b"<mark" in bench.download("tags_file", format="html", text="A bass swam.")


def test_messages_name_the_controls_of_the_page_and_no_flags(bench):
    assert bench("look_up", typed="moles")["notes"] == ["'moles' is read as a form of 'mole'."]
    with pytest.raises(bench.Refused, match=r"^The filter takes .* given 'news'\.$"):
        bench("lines", name="bass", selection={"where": ["news"]})
    with pytest.raises(bench.Refused, match=r"no field 'colour'\.$"):
        bench("picture", name="bass", view="by colour")
