"""Results on stdout."""

import shutil
from collections.abc import Iterable
from typing import Any

lazy import orjson

from senseinduce.runtime.reporting import printable
from senseinduce.runtime.terminal import escaped, standard_output
lazy from senseinduce.cli.console import SafeConsole
lazy from senseinduce.senses.word import Word


def print_json(value: Any) -> None:
    text = orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    with standard_output() as stream:
        stream.write(f"{escaped(text)}\n".encode())


def terminal() -> tuple[SafeConsole, int]:
    """Where to print styled text, and how wide a line may be."""
    return SafeConsole(soft_wrap=True), min(shutil.get_terminal_size((110, 24)).columns, 140)


def print_words(words: Iterable[Word], examples: int, found_by: str = "") -> None:
    console, width = terminal()
    for word in words:
        console.print(word.as_text(width, examples))
    if found_by:
        line = f"Found by {printable(found_by)}."
        console.print(line, style="dim", markup=False, highlight=False)
