"""The explorer of a 1,000-word inventory: its size, and how soon a browser shows it."""

import os
import shutil
import time

import numpy as np
from playwright.sync_api import sync_playwright

import senseinduce as si
from benchmarks.harness import WORK, product, table, wikipedia

WORDS = 1000
SENSES, PAGE = WORK / "explorer.senses", WORK / "explorer.html"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
HEADER = ["", "Measured", "Target"]


def inventory():
    """The commonest content words, under the default settings."""
    index = wikipedia()
    ids = np.argsort(-index.vocabulary.word_counts.astype(np.int64), kind="stable")[: 2 * WORDS]
    words = [index.vocabulary.words[id] for id in ids[index.vocabulary.is_content[ids]]]
    found = si.induce(index, words[: WORDS + 20], method="usage-graph")  # some are one word
    return si.Inventory.of(list(found.values())[:WORDS], found.language, found.provenance)


def seconds_in_browser(name):
    """Until the first picture is shown, and then until that of a word that was searched for is."""
    with sync_playwright() as driver:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = driver.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        start = time.perf_counter()
        page.goto(PAGE.as_uri())
        page.wait_for_selector("#stage svg")
        opened = time.perf_counter()
        page.fill("#search", name)
        page.keyboard.press("Enter")
        page.wait_for_selector(f'#name:text-is("{name}")')
        return opened - start, time.perf_counter() - opened


def speed(name):
    PAGE.unlink(missing_ok=True)
    run = product("viz", SENSES, "-o", PAGE)
    opening, searching = seconds_in_browser(name)
    return [
        ["Writing it", f"{run.seconds:.0f} s", "-"],
        ["Opening it in Chromium, to the first picture", f"{opening:.2f} s", "at once"],
        ["Searching for its last word, to that picture", f"{searching:.2f} s", "-"],
    ]


def main():
    WORK.mkdir(parents=True, exist_ok=True)
    senses = inventory()
    senses.save(SENSES)
    times = speed(list(senses)[-1])
    size = ["Size", f"{PAGE.stat().st_size / 1e6:.1f} MB", "under 25 MB"]
    count = sum(len(word.senses) for word in senses.values())
    table(f"An explorer of {len(senses):,} words and {count:,} senses", HEADER, [size, *times])


if __name__ == "__main__":
    main()
