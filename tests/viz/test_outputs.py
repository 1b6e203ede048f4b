import csv
import json
import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg

import senseinduce as si
from senseinduce.senses.sense import Match
from senseinduce.viz.colours import colours_of
from senseinduce.workflows.show import sense_rows
from senseinduce.workflows.viz import draw, visualise


def with_words(word, *words):
    return replace(word, graph=replace(word.graph, words=(*words, *word.graph.words[len(words) :])))


@pytest.mark.parametrize(
    ("extension", "opening"),
    [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"), ("html", b"<!doctype")],
)
def test_the_same_inventory_gives_the_same_file(
    run, saved, sample_senses, tmp_path, extension, opening
):
    first, second = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    assert run("viz", saved, "moles", "-o", first).code == 0
    visualise(sample_senses, second, "mole")
    assert first.read_bytes().startswith(opening)
    assert first.read_bytes() == second.read_bytes()


def test_a_pdf_has_a_page_and_a_figure_a_panel_for_each_word(sample_senses, tmp_path):
    visualise(sample_senses, tmp_path / "x.pdf", view="map")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "x.pdf").read_bytes())) == 3
    assert len(draw(sample_senses).axes) == 3


def test_labels_do_not_overlap_as_matplotlib_sets_them(sample_senses, caplog):
    figure = draw(with_words(sample_senses["mole"], "ёжик", "žluťoučký", "crème brûlée"))
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert len(boxes) > 30
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert not caplog.text


def test_a_script_with_no_font_gets_advice(sample_senses, monkeypatch, caplog, recwarn):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    draw(with_words(sample_senses["mole"], "土竜", "छछूंदर"))._repr_png_()
    assert caplog.text.count("fonts-noto-cjk") == caplog.text.count("Noto Sans Devanagari") == 1
    assert not recwarn.list


def test_corpus_text_stays_text_in_figures(hostile, hostile_texts, tmp_path):
    visualise(hostile, tmp_path / "x.svg", "mole")
    shown = set(ElementTree.parse(tmp_path / "x.svg").getroot().itertext())
    assert set(hostile_texts[:4]) <= shown
    assert draw(with_words(hostile["mole"], r"$\frac{$"))._repr_png_()


def test_corpus_text_stays_text_in_spreadsheets(run, hostile, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    hostile.save(tmp_path / "senses")
    for name in ("x.xlsx", "x.csv"):
        assert run("show", tmp_path / "senses", "mole", "-o", tmp_path / name).code == 0
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "x.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=1+1")} == {"s"}
    with (tmp_path / "x.csv").open(encoding="utf-8", newline="") as file:
        row = next(csv.DictReader(file))
    assert row["label"] == row["source_1"] == "'=1+1"
    assert row["example_1"].startswith("'=1+1 [mole] </script>")


def test_the_table_has_a_row_for_each_sense(run, saved, sample_senses, tmp_path):
    assert run("show", saved, "-o", tmp_path / "x.csv", "--examples", 2).out == ""
    with (tmp_path / "x.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    senses = [sense for word in sample_senses.values() for sense in word.senses]
    assert [(row["sense"], row["label"]) for row in rows] == [(s.id, s.label) for s in senses]
    assert rows[0]["source_2"] == senses[0].examples[1].document and "example_3" not in rows[0]


def test_exports_carry_sense_weight_colour_and_position(sample_senses, hostile, tmp_path):
    word = sample_senses["mole"]
    sense, hub = word.senses[0], "mole/" + word.graph.words[word.graph.hubs[0]]
    visualise(sample_senses, tmp_path / "x.graphml")
    visualise(sample_senses, tmp_path / "x.gexf")
    graphml, gexf = nx.read_graphml(tmp_path / "x.graphml"), nx.read_gexf(tmp_path / "x.gexf")
    for graph in (graphml, gexf):
        assert len(graph) == sum(len(each.graph.words) + 1 for each in sample_senses.values())
        node = graph.nodes[hub]
        assert (node["sense"], node["weight"], node["role"]) == (sense.id, 1, "hub")
        assert graph.edges["mole", hub]["weight"] == pytest.approx(sense.share)
        assert node["color"] == colours_of(word)[sense.id].solid
    drawn = ElementTree.parse(tmp_path / "x.gexf").find(f".//{{*}}node[@id='{hub}']")
    assert "#" + bytes(int(drawn.find("{*}color").get(c)) for c in "rgb").hex() == node["color"]
    assert float(drawn.find("{*}position").get("x")) == node["x"] == graphml.nodes[hub]["x"]
    visualise(hostile, tmp_path / "y.graphml")
    assert "mole/</script>" in nx.read_graphml(tmp_path / "y.graphml")


@pytest.mark.parametrize("name", ["x.png", "x.html", "x.gexf"])
def test_a_word_without_senses_is_drawn_with_the_reason(sample_senses, tmp_path, name):
    rare = si.Word(sample_senses["mole"].target, 2, {"mole": 2}, notes=("too little evidence",))
    visualise(si.Inventory.of([rare], sample_senses.language, {}), tmp_path / name)
    assert (tmp_path / name).stat().st_size
    assert "too little evidence" in rare._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "x.jpg"], ".html, .png"),
        (["zebra", "-o", "x.png"], "not in this inventory"),
        (["-o", "x.png", "--view", "pie"], "The views are"),
        (["-o", "x.pdf", "--view", "tree"], "hyperlex"),
        (["-o", "x.html", "--view", "wordnet"], "senseinduce map"),
        (["-o", "x.png", "--view", "shares"], "genre"),
        (["-o", "x.png", "--by", "colour"], "genre"),
        (["-o", "x.png", "--by", "year", "--view", "map"], "Leave one out"),
        (["-o", "x.gexf", "--view", "map"], "Leave out"),
        (["-o", "x.png", "--dpi", "0"], "from 30"),
    ],
)
def test_a_mistake_is_one_message_and_leaves_no_file(
    run, saved, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    result = run("viz", saved, *arguments)
    assert result.code == 1 and message in result.err and result.err.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_tagged_text_marks_what_tag_answers_for_any_input(
    run, saved, sample_path, sample_senses, tmp_path
):
    def marks(source):
        assert run("tag", saved, source, "-o", tmp_path / "x.html").code == 0
        body = (tmp_path / "x.html").read_text("utf-8").partition("<aside>")[0]
        return re.findall(r'data-number="([^"]+)"[^>]*>([^<]+)</mark>', body)

    index = si.Index.build(sample_path, tmp_path / "index")
    numbers = [(tag.sense or "?").rpartition("#")[2] for tag in sample_senses.tag(index)]
    assert [number for number, _ in marks(sample_path)] == numbers
    assert marks(tmp_path / "index") == marks(sample_path)

    usages = [
        ("mole", "Moles dig."),
        ("zebra", "A zebra."),
        ("crane", "None."),
        ("bass", "A bass."),
    ]
    rows = (json.dumps({"lemma": lemma, "text": text}) + "\n" for lemma, text in usages)
    (tmp_path / "usages.jsonl").write_text("".join(rows))
    assert [text for _, text in marks(tmp_path / "usages.jsonl")] == ["Moles", "bass"]


def test_tagged_text_does_not_replace_its_input(run, saved, tmp_path):
    (page := tmp_path / "x.html").write_text("A mole.")
    assert "also an input" in run("tag", saved, page, "-o", page).err
    assert page.read_text() == "A mole."


def test_the_demo_ends_with_its_explorer(run, tmp_path):
    last = run("demo", "-o", tmp_path).out.splitlines()[-1].strip()
    assert last == str(tmp_path / "explorer.html")
    assert '"name":"pitch"' in (tmp_path / "explorer.html").read_text("utf-8")


@pytest.mark.parametrize("extension", ["png", "svg", "pdf", "html", "graphml", "gexf"])
def test_only_our_own_pictures_are_replaced(run, saved, tmp_path, extension):
    (path := tmp_path / f"x.{extension}").write_text("my thesis")
    assert "would be lost" in run("viz", saved, "bass", "-o", path).err
    assert path.read_text() == "my thesis"
    path.unlink()
    assert run("viz", saved, "bass", "-o", path).code == 0
    first = path.read_bytes()
    assert run("viz", saved, "crane", "-o", path).code == 0
    assert path.read_bytes() != first


def test_a_word_that_lacks_the_others_view_is_drawn_as_its_graph(sample_senses, caplog):
    mapped = replace(sample_senses["bass"], unseen=())
    titles = [axes.get_label() for axes in draw([mapped, sample_senses["mole"]], "wordnet").axes]
    assert titles == ["bass and WordNet", "The senses of mole"]
    assert "drawn as the graph: mole" in caplog.text


def test_a_weak_match_is_not_shown_as_a_fact(sample_senses):
    word = sample_senses["bass"]
    senses = (replace(word.senses[0], wordnet=Match("a%1", "a gloss", 0.2)), *word.senses[1:])
    mapped = replace(word, senses=senses, unseen=())
    assert "a gloss (a%1; fit 0.20, a guess)" in mapped._repr_html_()
    assert "a candidate new sense" in mapped._repr_html_()
    assert [row["fit"] for row in sense_rows([mapped])][:2] == [0.2, None]


def test_an_open_index_is_highlighted(sample_senses, tmp_path):
    index = si.Index.build([si.Document("We caught a bass in the lake.", "d")])
    si.highlight(sample_senses, index, tmp_path / "page.html")
    assert ">bass</mark> in the lake" in (tmp_path / "page.html").read_text()
