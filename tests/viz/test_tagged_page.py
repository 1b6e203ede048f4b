import pytest

import senseinduce as si
from senseinduce.viz.text import direction_of

ARABIC = "قال الصياد: اصطدت سمكة bass كبيرة في البحيرة، ثم عدت إلى البيت."
TEXT = (
    f"He caught a bass in the lake.\n\n{ARABIC}\n\n    A verse, indented,\n    about a bass.\n\n"
    "Item\tCount\nbass\t\t10\u00a0000 \u2067שלום!\u2069\u200e\n"
)
LEFT_OF = """(wanted) => {
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(wanted));
    const range = new Range(), at = texts.currentNode.data.indexOf(wanted);
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + wanted.length);
    return range.getBoundingClientRect().x;
}"""


@pytest.mark.parametrize(
    ("line", "direction"),
    [
        (ARABIC, "rtl"),
        ("Bass هو نوع من السمك يعيش في البحيرة", "rtl"),
        ("قال bass", "rtl"),
        ("\u200fa bass guitar", "rtl"),
        ("Ça va, سمكة", "ltr"),
        ("12 – 3", None),
    ],
)
def test_a_line_runs_in_its_own_direction(line, direction):
    assert direction_of(line) == direction


def test_paragraphs_keep_their_direction_and_spacing(visit, run, saved, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    assert run("tag", saved, tmp_path / "in.txt", "-o", tmp_path / "x.html").code == 0
    page = visit(tmp_path / "x.html")
    assert "".join(page.locator("article p").all_text_contents()) == TEXT
    first, second, margin, verse, count, number = (
        page.evaluate(LEFT_OF, text) for text in ("قال", "كبيرة", "He", "A verse", "Count", "10")
    )
    assert first > second and verse > margin + 10 and number > count


def hint_box(page):
    """Scripts cannot measure a pseudo-element, but the browser's inspector can."""
    inspector = page.context.new_cdp_session(page)
    focused = inspector.send("Runtime.evaluate", {"expression": "document.activeElement"})
    node = inspector.send("DOM.describeNode", {"objectId": focused["result"]["objectId"]})["node"]
    hint = {"backendNodeId": node["pseudoElements"][0]["backendNodeId"]}
    left, top, _, _, right, bottom, _, _ = inspector.send("DOM.getBoxModel", hint)["model"][
        "border"
    ]
    return left, top, right, bottom


def test_hints_are_whole_at_the_edges_of_the_window(visit, sample_senses, tmp_path):
    lines = ["Bass swim in the lake near a boat.", ARABIC.replace("قال", "bass")] * 3
    si.highlight(sample_senses, si.Document("\n\n\n".join(lines), "x"), tmp_path / "x.html")
    page = visit(tmp_path / "x.html")
    for width, height in (900, 220), (340, 400):
        page.set_viewport_size({"width": width, "height": height})
        for mark in page.locator("article mark").all()[:5]:
            mark.evaluate("mark => { mark.focus(); mark.scrollIntoView(false); scrollBy(0, -110) }")
            for _ in range(2):  # the browser moves a hint only in the frame after a scroll
                page.evaluate("new Promise(requestAnimationFrame)")
            left, top, right, bottom = hint_box(page)
            assert 0 <= left < right <= width and 0 <= top < bottom <= height
