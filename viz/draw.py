"""Redraw the gallery: python viz/draw.py WIKIPEDIA_INDEX STATE_OF_THE_UNION

Wikipedia's pictures hold single words only. Those that show text are of the bundled sample.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import senseinduce as si

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "corpora" / "sample.jsonl"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

# The file's name: its word, its view, and the options of `induce`.
PICTURES = {
    "jaguar": ("jaguar", "graph", {}),
    "pitch": ("pitch", "graph", {}),
    "one-sense": ("helicopter", "graph", {}),
    "ten-senses": ("line", "graph", {"senses": 10}),
    "dendrogram": ("crane", "dendrogram", {}),
    "map": ("pitch", "map", {}),
    "hyperlex": ("spring", "tree", {"method": "hyperlex"}),
    "lin-tree": ("java", "tree", {"method": "lin-tree"}),
    "whispers": ("cell", "network", {"method": "whispers"}),
}


def screenshot(senses, word):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        si.visualise(senses, path := Path(folder) / "explorer.html")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 780})
        page.goto(f"{path.as_uri()}#{word}")
        page.wait_for_selector("#stage svg")
        page.screenshot(path=HERE / "explorer.png")


def main(path, addresses):
    si.write_changes(si.change(addresses, "security", by="year"), HERE / "change.svg", replace=True)
    index = si.Index.open(path)
    for name, (word, view, options) in PICTURES.items():
        senses = si.induce(index, word, **{"method": "usage-graph"} | options)
        si.visualise(senses, HERE / f"{name}.svg", view=view)
    sample = si.induce(
        SAMPLE, ["bank", "bass", "crane", "mole", "pitch", "spring"], method="usage-graph"
    )
    si.visualise(sample, HERE / "shares.svg", "mole", by="genre")
    screenshot(sample, "mole")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
