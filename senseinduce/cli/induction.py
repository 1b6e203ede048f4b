"""`induce` and `cluster`."""

import shutil
from pathlib import Path
from typing import Annotated, Any
lazy from statistics import fmean

from typer import Argument, Context, Option, Typer
from typer.core import TyperCommand
lazy from rich.table import Column, Table
lazy from rich.text import Text

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, print_words
from senseinduce.methods import COUNTS, METHODS
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.process import without
from senseinduce.runtime.reporting import counted, note
lazy from senseinduce.cli.console import SafeConsole
lazy from senseinduce.cli.first_run import compiling_ahead
lazy from senseinduce.io.outputs import TAGS, Output
lazy from senseinduce.runtime.reporting import printable
lazy from senseinduce.senses.inventory import check_inventory_output
lazy from senseinduce.senses.word import Word
lazy from senseinduce.workflows.compare import compare
lazy from senseinduce.workflows.tag import write_as_table

app = Typer()

_SHOWN_SENSES = 12
_PLOTTING = "matplotlib"  # igraph imports pyplot if it can, in most of a second


class ListsSettings(TyperCommand):
    """Ends its help with every method's settings, which are loaded only then."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        for name, method in METHODS.items():
            with formatter.section(f"Settings of {name} (--set NAME=VALUE)"):
                formatter.write_text((method.__doc__ or "").partition("\n")[0])
                formatter.write_dl(method.explained())


@app.command(cls=ListsSettings)
@options.taking(inducing=options.induction, language=options.language, reading=options.reading)
def induce(
    source: Annotated[str, Argument(help="An index, or a corpus file or folder, or -.")],
    words: Annotated[
        list[str] | None, Argument(help='Lemmas, forms, "phrases", or bank.n.')
    ] = None,
    everything: Annotated[
        bool, Option("--all", help="Every content word. Run it again to resume it.")
    ] = False,
    limit: Annotated[
        int | None, Option(metavar="N", help="With --all: only the N most frequent.")
    ] = None,
    output: Annotated[
        Path | None, options.output("SENSES", "Save the senses in this folder, or add them to it.")
    ] = None,
    replace: options.ReplaceSenses = False,
    method: Annotated[
        str | None,
        Option(
            "--method",
            "-m",
            metavar="NAME",
            help=f"{', '.join(METHODS)}; or all, to compare those that count. "
            f"The default is {options.DEFAULT_METHOD}; with --all, {COUNTS}.",
        ),
    ] = None,
    where: options.Where = None,
    forms: options.Forms = None,
    keep: Annotated[
        Path | None, Option(metavar="SENSES", help="Carry over the ids and the edits of these.")
    ] = None,
    examples: options.Examples = 3,
    json: options.Json = False,
    scheduler: options.Scheduler = None,
    *,
    reading: options.Keywords,
    language: options.Languages,
    inducing: options.Keywords,
) -> None:
    """Find the senses of words."""
    if everything and (words or forms):
        raise SettingError("--all takes every content word. Leave out the words and --forms.")
    if everything and not output:
        raise SettingError("--all finds too much to print. Add -o SENSES, a folder to save it in.")
    if not everything and not words:
        raise SettingError("Name at least one word, or add --all for every content word.")
    if not everything and limit is not None:
        raise SettingError("--limit counts the words of --all. Leave it out when you name words.")
    if (output or keep) and method == "all":
        raise SettingError(
            "A word is saved with one method's senses. Leave out -o and --keep, or pick a method."
        )
    earlier = si.Inventory.open(keep) if keep else None
    if output:
        check_inventory_output(output, () if keep else words or (), replace=replace)
    asked: dict[str, Any] = inducing | reading
    asked |= {"lang": language("en"), "where": where}
    if earlier is not None:
        asked["keep"] = earlier
    with si.scheduler(scheduler), compiling_ahead(), without(_PLOTTING):
        if everything and output:
            inventory = si.induce_all(
                source, output, limit=limit, replace=replace, method=method, **asked
            )
        elif method == "all":
            _compare(source, words or [], asked | {"forms": options.forms(forms)}, json)
            return
        else:
            inventory = si.induce(
                source, words or [], method=method, forms=options.forms(forms), **asked
            )
            if output:
                inventory.save(output, replace=replace)
    if json:
        print_json(inventory.as_dict())
    elif not everything:
        print_words(inventory.values(), examples, inventory.found_by())
    if everything:
        note(f"Saved {len(inventory):,} words in {output}. Try `senseinduce discover {output}`.")
    elif output:
        note(f"Saved in {output}.")


@app.command(cls=ListsSettings)
@options.taking(inducing=options.induction, language=options.language, reading=options.reading)
def cluster(
    context: Context,
    usages: Annotated[str, Argument(help="A table with a lemma and a text in each row, or -.")],
    output: Annotated[
        Path | None, options.output("OUT", ".jsonl, .csv, .tsv, .xlsx, .parquet or .key.")
    ] = None,
    method: options.Method = None,
    save: Annotated[
        Path | None, Option(metavar="SENSES", help="Also save the senses, to show or tag with.")
    ] = None,
    replace: options.Replace = False,
    *,
    reading: options.Keywords,
    language: options.Languages,
    inducing: options.Keywords,
) -> None:
    """Label a table of usages by sense."""
    used = map(context.params.get, ("usages", "save", "background", "lemmas", "stop_words"))
    table = Output(output, TAGS, used, replace=replace)
    if save:
        check_inventory_output(save, replace=replace)
    asked: dict[str, Any] = inducing | reading
    with compiling_ahead(), without(_PLOTTING):
        tags, inventory = si.cluster(usages, method=method, lang=language("en"), **asked)
        if save:  # first, as it may still be refused
            inventory.save(save, replace=replace)
    write_as_table(tags, table)
    found = len({tag.sense for tag in tags if tag.sense})
    summary = f"Found {counted(found, 'sense')} of {counted(len(inventory), 'word')}"
    note(f"{summary} in {counted(len(tags), 'usage')}, by {inventory.found_by()}.")


def _compare(source: str, words: list[str], asked: dict[str, Any], json: bool) -> None:
    comparison = compare(source, words, **asked)
    if json:
        print_json(comparison.as_dict())
        return
    console = SafeConsole(
        width=max(shutil.get_terminal_size((110, 24)).columns, 80), highlight=False
    )
    for name, agreement in comparison.agreement.items():
        found = {method: senses[name] for method, senses in comparison.inventories.items()}
        count = next(iter(found.values())).count
        console.print(Text.assemble((printable(name), "bold"), f": {count:,} occurrences\n"))
        console.print(_senses_table(found))
        console.print("\nAgreement on the same usages (adjusted Rand: 1 is full, 0 is chance)")
        console.print(_agreement_table(agreement), "")


def _senses_table(words: dict[str, Word]) -> Table:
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


def _agreement_table(agreement: dict[str, dict[str, float | None]]) -> Table:
    numbers = [*map(str, range(1, len(agreement) + 1)), "mean"]
    table = Table(
        "", *(Column(n, justify="right") for n in numbers), box=None, padding=(0, 0, 0, 1)
    )
    for number, (method, row) in enumerate(agreement.items(), 1):
        known = [value for value in row.values() if value is not None]
        values = [*map(row.get, agreement), fmean(known) if known else None]
        table.add_row(f"{number} {method}", *("-" if v is None else f"{v:.2f}" for v in values))
    return table
