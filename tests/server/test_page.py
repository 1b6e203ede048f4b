"""The main paths in Chromium. A test fails if its page meets an error or asks another host."""

import pytest

import senseinduce as si

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=alert(1)></script>"


@pytest.fixture
def visit(browser):
    tab = browser.new_page()
    faults, asked, allowed = [], [], []
    tab.on("pageerror", faults.append)
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: asked.append(request.url))

    def open_page(bench, place):
        allowed.append(bench.url)
        tab.goto(f"{bench.url}#{place}")
        return tab

    yield open_page
    tab.close()
    assert not faults
    assert all(url.startswith(tuple(allowed)) for url in asked)


def test_from_a_word_to_its_entry(bench, visit):
    page = visit(bench, "tab=text")
    page.fill("#text", "We caught a bass in the lake.")
    expect(page.locator("#tagged mark")).to_have_text("bass2")
    page.fill("#search", "mol")
    expect(page.locator("#completions li").first).to_contain_text("mole")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".stage svg")).to_be_visible()

    page.press("#sense-2", "Enter")
    page.press("#define-sense", "Enter")
    page.fill("[name=label]", MARKUP)
    page.fill("[name=definition]", "A spot")
    page.keyboard.press("Control+Enter")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("#saved")).to_have_text("Saved")
    assert (bench.stored("mole").senses[1].label, bench.stored("mole").senses[1].definition) == (
        MARKUP,
        "A spot",
    )

    page.keyboard.press("[")
    expect(page.locator("#name-2")).to_have_text(MARKUP)
    page.click("#star-2-1")
    expect(page.locator("#star-2-0")).to_have_text("★")
    page.keyboard.press("u")
    expect(page.locator("#star-2-0")).to_have_text("☆")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="TEI").click()
    assert saving.value.suggested_filename == "mole.tei.xml"

    page.click("#tab-sketch")
    page.locator(".relation a").first.click()
    expect(page.locator(".kwic").first).to_be_visible()
    shown = page.locator(".kwic").all_text_contents()
    page.reload()
    expect(page.locator(".kwic")).to_have_text(shown)
    expect(page.locator("#sense-2")).to_have_attribute("aria-pressed", "true")
    assert not page.locator("#screen img").count()


def test_moving_lines_and_a_round_by_keyboard(bench, visit):
    page = visit(bench, "word=bass&tab=lines&sense=bass%231")
    expect(page.locator(".kwic")).to_have_count(25)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator(".passage mark")).to_be_visible()
    page.keyboard.press("2")
    expect(page.locator(".pending")).to_contain_text("1 line")
    page.keyboard.press("n")
    expect(page.locator("#count")).to_have_text("26–38 of 38 lines")

    page.click("#tab-label")
    expect(page.locator("#answer")).to_be_focused()
    page.keyboard.type("zither\n")
    expect(page.locator("#verdict")).to_contain_text("is new")
    page.keyboard.type("121")
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#learned")).to_contain_text("has learned")
    assert sorted(line.clues for line in bench.stored("bass").labels) == [(), (), (), ("zither",)]


def test_cancelling_and_the_edits_of_a_command(bench, visit, stalled):
    page = visit(bench, "word=mole")
    expect(page.locator(".task")).to_contain_text("Reading: ")
    page.evaluate("location.hash = 'word=bass&tab=change&by=genre'")
    expect(page.locator(".stage")).to_contain_text("no sense changed")
    page.locator("#tray").get_by_text("Cancel").click()
    assert stalled.wait(30)

    si.edit(bench.folder, "rename", "bass#1", "theirs").save(bench.folder)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#sense-1")).to_contain_text("theirs")


def test_corpus_text_stays_text_on_a_phone(serving, visit):
    texts = [f"{MARKUP} a bass {'x' * 80}{n} {MARKUP}" for n in range(3)]
    bench = serving(
        [si.Document(text, f"{MARKUP}{n}", {MARKUP: MARKUP}) for n, text in enumerate(texts)]
    )
    page = visit(bench, "word=bass")
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator(".kwic").first.click()
    expect(page.locator(".wider").first).to_contain_text(f"{MARKUP}: {MARKUP}")
    assert not page.locator("#screen img").count()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
