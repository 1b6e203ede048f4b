import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from senseinduce.cli import main

ROOT = Path(__file__).parents[1]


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
