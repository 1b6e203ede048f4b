"""The methods side by side in a terminal."""

import shutil
from statistics import fmean

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from senseinduce.runtime.reporting import printable
from senseinduce.senses.word import Word
from senseinduce.workflows.compare import Comparison

_SHOWN_SENSES = 12


def print_comparison(comparison: Comparison) -> None:
    console = Console(width=max(shutil.get_terminal_size((110, 24)).columns, 80), highlight=False)
    for name, agreement in comparison.agreement.items():
        words = {method: senses[name] for method, senses in comparison.inventories.items()}
        count = next(iter(words.values())).count
        console.print(Text.assemble((printable(name), "bold"), f": {count:,} occurrences\n"))
        console.print(_senses(words))
        console.print("\nAgreement on the same usages (adjusted Rand: 1 is full, 0 is chance)")
        console.print(_agreement(agreement), "")


def _senses(words: dict[str, Word]) -> Table:
    table = Table("method", Column("senses", justify="right"), "share and clues", box=None)
    for method, word in words.items():
        shown = [
            Text.assemble((f"{sense.share:.0%} ", "cyan"), printable(sense.label))
            for sense in word.senses[:_SHOWN_SENSES]
        ]
        if len(word.senses) > _SHOWN_SENSES:
            shown.append(Text(f"and {len(word.senses) - _SHOWN_SENSES} more"))
        if len(word.senses) < 2:
            shown += [Text(printable(note), "yellow") for note in word.notes]
        table.add_row(method, str(len(word.senses)), Text(" | ", "dim").join(shown))
    return table


def _agreement(agreement: dict[str, dict[str, float | None]]) -> Table:
    numbers = [*map(str, range(1, len(agreement) + 1)), "mean"]
    table = Table(
        "", *(Column(n, justify="right") for n in numbers), box=None, padding=(0, 0, 0, 1)
    )
    for number, (method, row) in enumerate(agreement.items(), 1):
        known = [value for value in row.values() if value is not None]
        values = [*map(row.get, agreement), fmean(known) if known else None]
        table.add_row(f"{number} {method}", *("-" if v is None else f"{v:.2f}" for v in values))
    return table
