"""Results on stdout."""

import shutil
import sys
from collections.abc import Iterable
from typing import Any

lazy import orjson
lazy from rich.console import Console

from senseinduce.runtime.reporting import printable
lazy from senseinduce.senses.word import Word


def print_json(value: Any) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_INDENT_2) + b"\n")


def terminal() -> tuple[Console, int]:
    """Where to print styled text, and how wide a line may be."""
    return Console(soft_wrap=True), min(shutil.get_terminal_size((110, 24)).columns, 140)


def print_words(words: Iterable[Word], examples: int, origin: str = "") -> None:
    console, width = terminal()
    for word in words:
        console.print(word.as_text(width, examples))
    if origin:
        console.print(f"Found by {printable(origin)}.", style="dim", markup=False, highlight=False)
