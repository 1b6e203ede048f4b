import io
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from senseinduce.cli import main

ROOT = Path(__file__).parents[1]
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("SENSEINDUCE_SHARED", ROOT.parent / "shared")).absolute()
    if not (folder / "data").is_dir():
        pytest.skip(f"needs real data: {folder} is absent (set SENSEINDUCE_SHARED)")
    return folder


@pytest.fixture
def run(capfd, monkeypatch):
    """The command line, in this process."""

    def command(*arguments, stdin=None):
        if stdin is not None:
            data = stdin if isinstance(stdin, bytes) else stdin.encode()
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        capfd.readouterr()
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        out, err = capfd.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return command


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (chromium := os.environ.get("CHROMIUM") or shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH, or its path in CHROMIUM")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)
