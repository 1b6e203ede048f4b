from dataclasses import replace

import pytest

import senseinduce as si

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def test_a_click_on_a_period_shows_its_lines_as_text(visit, sample_index, hostile_texts, tmp_path):
    changes = si.change(sample_index, "bass", by="year", periods="2015..2019,2020..2024")
    first, *others = changes[0].senses
    hostile = " ".join(hostile_texts[:3])
    line = si.Example(f"bass {hostile}", 0, 4, hostile)
    first = replace(first, label=hostile, lines=first.lines | {"2020..2024": (line,)})
    changes = replace(changes, words=(replace(changes[0], senses=(first, *others)),), by=hostile)
    si.write_changes(changes, path := tmp_path / "report.html")

    page = visit(path)
    shown = page.locator("[data-lines]:visible")
    expect(shown).to_contain_text("first found 2015")
    page.click('svg [data-group="1"] rect')
    expect(shown).to_contain_text(f"bass {hostile}")
    page.click('button[data-group="0"]')
    expect(shown).to_contain_text(first.lines["2015..2019"][0].metadata["title"])
    expect(shown).not_to_contain_text(f"bass {hostile}")

    page.set_viewport_size({"width": 360, "height": 700})
    figure = page.locator("figure svg:visible")
    assert figure.evaluate("svg => svg.getScreenCTM().a") >= 1
    assert figure.bounding_box()["width"] <= 360
    page.emulate_media(color_scheme="dark")
    red = figure.locator("rect").first.evaluate("paper => getComputedStyle(paper).fill").split()[1]
    assert float(red) < 0.2
