"""The explorer's address, search and keys, and its pictures on screens of any size."""

from dataclasses import replace

import pytest

import senseinduce as si
from senseinduce.senses.sense import Match

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

LABELS = ["music, instrument", "music, voice", "draw up: draft, write, set; (a person's name)"]
LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("#stage text")]
    .map((text) => text.getAttribute("font-size") * text.getScreenCTM().a))"""
OVERFLOW = "Math.max(...[stage, document.documentElement].map(e => e.scrollWidth - e.clientWidth))"
FOCUS_IS_SEEN = """() => {
    const focused = document.activeElement;
    const box = (focused.querySelector("g > text") ?? focused).getBoundingClientRect();
    const seen = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return focused.id === "stage" || focused.contains(seen);
}"""


@pytest.fixture(scope="module")
def path(sample_senses, tmp_path_factory):
    """*mole* has long labels, an entry, and two senses with one synset; *run* has *ran*."""
    mole, bass, crane = (sample_senses[name] for name in ("mole", "bass", "crane"))
    shared, own = Match("mole%1", "the shared gloss " * 9, 0.5), Match("mole%2", "its own", 0.3)
    first, second, third = (
        replace(sense, label=label, wordnet=match)
        for sense, label, match in zip(mole.senses, LABELS, (shared, shared, own), strict=True)
    )
    first = replace(first, definition="<b>Defined</b>", note="One\nTwo", chosen=first.examples[-1:])
    mole = replace(mole, senses=(first, second, replace(third, parent=first.id)), unseen=())
    sense = replace(bass.senses[0], id="run#1", label="jog", clues=("marathon",), related=())
    target = replace(bass.target, lemma="run")
    run = replace(si.edit(sample_senses, "merge", "bass#1", "bass#2")["bass"], target=target)
    run = replace(run, forms={"ran": 9}, senses=(replace(sense, clusters=run.senses[0].clusters),))
    words = [crane, replace(bass, forms={"bass": 9, "basses": 1}), mole, run]
    path = tmp_path_factory.mktemp("explorer") / "x.html"
    si.visualise(si.Inventory.of(words, sample_senses.language, {}), path)
    return path


def go(page, fragment):
    page.evaluate("fragment => { location.hash = fragment }", fragment)


def test_the_address_holds_the_sense_and_the_view(visit, path):
    page = visit(path, "#mole")
    pressed = page.locator("[aria-pressed=true]")
    page.click('h2 button[value="mole#2"]')
    expect(pressed).to_contain_text(["graph", "music, voice"])
    page.get_by_role("button", name="map", exact=True).click()
    page.reload()
    expect(pressed).to_contain_text(["map", "music, voice"])
    page.locator("#words a", has_text="crane").click()
    expect(pressed).to_have_text(["map"])
    for shown in ["map", "music, voice"], ["graph", "music, voice"], ["graph"]:
        page.go_back()
        expect(pressed).to_have_count(len(shown))
        expect(pressed).to_contain_text(shown)


def test_an_address_gives_its_word_or_says_that_it_is_absent(visit, path):
    page = visit(path, "#jaguar")
    expect(page.locator("main")).to_contain_text("“jaguar” is not in this page")
    for fragment, name in {
        "Bass": "bass",
        "ran": "run",
        "basses": "bass",
        "mole#2": "mole",
    }.items():
        go(page, fragment)
        expect(page.locator("#name")).to_have_text(name)
    expect(page.locator("#shown")).to_contain_text("of mole#2")
    for fragment in "cran", "100%", "marathon":
        go(page, fragment)
        expect(page.locator("#missing")).to_contain_text(f"“{fragment}” is not")
        expect(page.locator("#stage")).to_be_hidden()
    page.click("#missing a")
    expect(page.locator("#name")).to_have_text("run")
    go(page, "bass?view=none&sense=bass%2399")
    expect(page.locator("[aria-pressed=true]")).to_have_text(["graph"])
    assert page.evaluate(SMALLEST_TEXT) >= 9.99


def test_search_puts_a_form_an_id_or_a_clue_first(visit, path):
    page = visit(path)
    for query, sense in {"ran": "", "Mole#2": "mole#2", "marathon": "run#1"}.items():
        page.fill("#search", query)
        page.keyboard.press("Enter")
        expect(page.locator("#name")).to_have_text(sense.partition("#")[0] or "run")
        expect(page.locator("#shown")).to_contain_text(sense or "Click a sense")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_view_can_be_read_with_its_whole_names(visit, path, screen):
    page = visit(path, "#mole", viewport=screen)
    expect(page.locator("#views button")).to_contain_text(["map", "wordnet", "by genre"])
    for view in page.locator("#views button").all_inner_texts():
        go(page, f"mole?view={view}")
        expect(page.locator("#views [aria-pressed=true]")).to_have_text(view)
        assert page.evaluate(SMALLEST_TEXT) >= 9.99 and page.evaluate(OVERFLOW) == 0, view
        shown = " ".join(page.locator("#stage text").all_text_contents())
        assert all(label in shown for label in LABELS), view


def test_fit_goes_between_tiles_and_the_whole_picture(visit, path):
    page = visit(path, "#mole", viewport=PHONE)
    for pictures in 1, 4:
        page.click("#fit")
        expect(page.locator("#stage svg")).to_have_count(pictures)


def test_a_click_on_a_name_picks_its_sense_and_lights_its_gloss(visit, path):
    page = visit(path, "#mole?view=map")
    for number, label in enumerate(LABELS[:2], 1):
        page.locator("#stage text", has_text=label).click()
        expect(page.locator("#shown")).to_contain_text(f"lines of mole#{number}")
        assert "clue" not in page.url
    go(page, "mole?view=wordnet")
    for label in LABELS[:2]:
        page.locator("#stage text", has_text=label).click()
        expect(page.locator("h2 [aria-pressed=true]")).to_contain_text(label)
        expect(page.locator("#stage g", has_text="shared gloss")).not_to_contain_class("dim")
        expect(page.locator("#stage g", has_text="its own")).to_contain_class("dim")
    page.set_viewport_size({"width": 1280, "height": 260})
    go(page, "mole?view=wordnet&sense=mole%233")
    expect(page.locator("#stage g", has_text="its own")).to_be_in_viewport()


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_few_tabs_reach_the_senses_and_the_focus_stays_in_view(visit, path, screen):
    def press(key):
        page.keyboard.press(key)
        for _ in range(2):  # a choice goes through the address, and is drawn in a later frame
            page.evaluate("new Promise(requestAnimationFrame)")

    page = visit(path, "#mole", viewport=screen)
    expect(page.locator("#name")).to_have_text("mole")
    in_picture = ["+"] * 4 + ["ArrowDown"] * 3 + ["ArrowRight", "Enter", "ArrowUp", "Escape"]
    for key in ["Tab"] * 4 + in_picture + ["Tab"] * 2:
        press(key)
        assert page.evaluate(FOCUS_IS_SEEN), key
    expect(page.locator("h2 button").first).to_be_focused()
    for key in "Tab", "Tab", "Enter":
        press(key)
    expect(page.locator("h2 [aria-pressed=true]")).to_be_focused()
    assert page.evaluate(FOCUS_IS_SEEN)
    for key in "Shift+Tab", "Enter":  # Show all
        press(key)
    expect(page.locator("#clear")).to_be_hidden()
    expect(page.locator('h2 button[value="mole#2"]')).to_be_focused()
    assert page.evaluate(FOCUS_IS_SEEN)


def test_an_entry_shows_its_definition_note_chosen_lines_and_subsenses(visit, path, sample_senses):
    page = visit(path, "#mole")
    expect(page.locator("h2 small")).to_have_text(["mole#1", "mole#3", "mole#2"])
    expect(page.locator(".definition")).to_have_text("<b>Defined</b>")
    assert page.locator(".about").first.inner_text() == "Note One\nTwo"
    expect(page.locator(".line").first).to_contain_text(
        sample_senses["mole"].senses[0].examples[-1].text
    )
    expect(page.locator(".subsense")).to_contain_text("Subsense of mole#1")
    page.click('h2 button[value="mole#1"]')
    expect(page.locator("h2 small")).to_have_text(["mole#1", "mole#3"])
