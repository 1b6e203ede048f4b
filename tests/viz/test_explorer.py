import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import senseinduce as si
from senseinduce.viz import explorer
from senseinduce.workflows.viz import visualise

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


@pytest.fixture(scope="module")
def path(saved):
    visualise(saved, saved.with_name("explorer.html"))
    return saved.with_name("explorer.html")


def box_of(page):
    return page.locator("#stage svg").bounding_box()


def test_search_finds_words_by_name_form_and_label(visit, path, sample_senses):
    page = visit(path)
    listed = page.locator("#words a")
    expect(listed).to_have_text(["bass", "crane", "mole"])
    for query in ("CRA", "cranes", sample_senses["crane"].senses[0].label):
        page.fill("#search", query)
        expect(listed).to_contain_text(["crane"])
        expect(listed).to_have_count(1)
    page.fill("#search", "crane")
    listed.click()
    expect(page.locator("#name")).to_have_text("crane")
    assert page.url.endswith("#crane")
    page.fill("#search", "zebra")
    expect(page.locator("#about")).to_have_text("No word matches")


def test_a_sense_filters_the_lines_which_show_source_and_deciding_words(visit, path, sample_senses):
    sense = sample_senses["mole"].senses[1]
    page = visit(path, "#mole")
    page.locator("#stage text", has_text=sense.label).click()
    expect(page.locator(".line")).to_have_count(len(sense.examples))
    first, example = page.locator(".line").first, sense.examples[0]
    expect(first).to_contain_text(example.text)
    expect(first).to_contain_text(example.metadata["title"])
    expect(first).to_contain_text("decided by " + ", ".join(example.clues))
    expect(page.locator(f'.dim[data-sense="{sense.id}"]')).to_have_count(0)
    assert page.locator(".dim").count()
    page.click("#clear")
    expect(page.locator("#senses section")).to_have_count(len(sample_senses["mole"].senses))


def test_a_node_filters_to_the_lines_that_hold_it(visit, path, sample_senses):
    graph = sample_senses["mole"].graph
    page = visit(path, "#mole")
    for hub in (graph.words[place] for place in graph.hubs):
        page.hover(f'[data-word="{hub}"]')
        expect(page.locator("#hint")).to_contain_text(f"{hub}: a hub")
        page.click(f'[data-word="{hub}"]')
        expect(page.locator("#shown")).to_contain_text(f"with “{hub}”")
        assert page.locator(".line").count() >= page.locator(".line:has(.chosen)").count() > 0
        assert all(hub[:-2] in line.lower() for line in page.locator(".line").all_inner_texts())


def test_pan_and_zoom(visit, path):
    page = visit(path)
    whole = box_of(page)
    page.mouse.move(550, 350)
    page.mouse.wheel(0, -300)
    expect(page.locator("#stage")).to_contain_class("zoomed")
    zoomed = box_of(page)
    assert zoomed["width"] > 1.5 * whole["width"]
    page.mouse.down()
    page.mouse.move(650, 350)
    page.mouse.up()
    assert box_of(page)["x"] == pytest.approx(zoomed["x"] + 100, abs=1)
    expect(page.locator("#clear")).to_be_hidden()  # a drag chose nothing
    page.click("#fit")
    assert box_of(page) == whole


def test_keyboard_alone(visit, path):
    page = visit(path)
    expect(page.locator("#name")).to_have_text("bass")
    page.keyboard.press("/")
    page.keyboard.type("mol")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#name")).to_have_text("mole")
    for key in "Tab", "Tab", "ArrowDown", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#shown")).to_contain_text("with “")
    width = box_of(page)["width"]
    page.keyboard.press("+")
    assert box_of(page)["width"] > width
    page.keyboard.press("Escape")
    expect(page.locator(".dim")).to_have_count(0)


def test_other_views_and_saving(visit, path, sample_senses):
    page = visit(path, "#mole", color_scheme="dark")
    page.get_by_role("button", name="by genre").click()
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "mole-by-genre.svg"
    texts = "".join(ElementTree.parse(download.value.path()).getroot().itertext())
    assert "essay" in texts and sample_senses["mole"].senses[0].label in texts


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_narrow_screens_in_both_themes(visit, path, scheme):
    page = visit(path, color_scheme=scheme, viewport={"width": 340, "height": 700})
    expect(page.locator("#stage svg").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    paper = page.evaluate("getComputedStyle(document.querySelector('svg rect')).fill")
    assert (float(re.search(r"[\d.]+", paper)[0]) > 0.5) == (scheme == "light")


def test_corpus_text_stays_text(visit, hostile, hostile_texts, tmp_path):
    visualise(hostile, tmp_path / "x.html")
    page = visit(tmp_path / "x.html")
    page.locator("#words a").last.click()
    expect(page.locator("#name")).to_have_text("</script> & $x$ +100%")
    for text in hostile_texts[:4]:
        expect(page.locator(".line").first).to_contain_text(text)
        expect(page.locator(".about").first).to_contain_text(text)  # the gloss
        expect(page.locator("#stage")).to_contain_text(text)
    for button in page.locator("#views button").all():
        button.click()
        expect(page.locator("#stage svg").first).to_be_visible()
    assert page.locator("img, parsererror").count() == 0
    assert page.locator("script").count() == 2


def test_a_long_list_keeps_to_its_size_by_dropping_lines(
    visit, sample_senses, tmp_path, monkeypatch
):
    word = sample_senses["mole"]
    copies = [replace(word, target=replace(word.target, lemma=f"w{n}")) for n in range(30)]
    many = si.Inventory.of(copies, sample_senses.language, {})
    monkeypatch.setattr(explorer, "_WORDS_WITH_EVERY_VIEW", 10)
    monkeypatch.setattr(explorer, "_BYTES", 30 * 10_000)
    visualise(many, tmp_path / "x.html")
    assert (tmp_path / "x.html").stat().st_size < 30 * 10_000 + 50_000
    page = visit(tmp_path / "x.html", "#w29")
    page.locator("h2 button").first.click()
    expect(page.locator("#clear")).to_be_visible()
    assert 0 < page.locator(".line").count() < len(word.senses[0].examples)


def test_tagged_text_is_the_text_with_marks(visit, run, saved, hostile_texts, tmp_path):
    text = f"😀 A mole dug a tunnel in the soil. {' '.join(hostile_texts[:4])}\n\nShe plays bass."
    (tmp_path / "in.txt").write_text(text, encoding="utf-8")
    assert run("tag", saved, tmp_path / "in.txt", "-o", tmp_path / "x.html").code == 0
    page = visit(tmp_path / "x.html")
    assert page.locator("article p").text_content() == text
    expect(page.locator("article mark")).to_have_text(["mole", "bass"])
    assert page.locator("img, script").count() == 0


def test_notebook_display_stays_text(visit, hostile, hostile_texts, tmp_path):
    html = hostile._repr_html_() + hostile["mole"]._repr_html_()
    assert "$x$" not in re.sub(r'"[^"]*"', "", html)  # MathJax would set it as mathematics
    (tmp_path / "x.html").write_text(f'<meta charset="utf-8">{html}', encoding="utf-8")
    page = visit(tmp_path / "x.html")
    for text in hostile_texts[:4]:
        expect(page.locator("table").last).to_contain_text(text)
    assert page.locator("img, script").count() == 0
