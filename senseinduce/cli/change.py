"""`change`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, terminal
from senseinduce.runtime.reporting import note
lazy from senseinduce.io.outputs import CHANGES, Output

app = Typer()


@app.command()
@options.taking(reading=options.reading)
def change(
    source: Annotated[str, Argument(help="An index, a corpus or a table of usages.")],
    words: Annotated[
        list[str] | None,
        Argument(help="By default all of a table's, or those of a corpus that changed most."),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Compare by this field: year, date, genre...")
    ] = None,
    periods: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Its ranges or values to compare: 1790..1899,1945..2021."),
    ] = None,
    against: Annotated[
        str | None, Option(metavar="OTHER", help="Compare with another index, corpus or table.")
    ] = None,
    follow: Annotated[
        Path | None, Option(metavar="SENSES", help="Count these senses, in place of new ones.")
    ] = None,
    forms: options.Forms = None,
    top: Annotated[
        int | None, Option(metavar="N", help="How many words to list: 30 of a corpus.")
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="Screen a corpus's N most frequent words: 2,000.")
    ] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="Most usages of a word to read from each group.")
    ] = None,
    output: Annotated[
        Path | None,
        options.output("OUT", "A report (.html), a figure (.png, .svg, .pdf) or .csv, .xlsx..."),
    ] = None,
    replace: options.Replace = False,
    json: options.Json = False,
    method: options.Method = None,
    senses: Annotated[int | None, Option(metavar="N", help="Find exactly N senses.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A method's setting, as for `induce`."),
    ] = None,
    background: options.Background = None,
    seed: options.Seed = 0,
    lang: options.Lang = None,
    *,
    reading: options.Keywords,
) -> None:
    """Show how senses change over time, between genres, or between corpora."""
    file = Output(output, CHANGES, [source, against, background], replace=replace)
    changes = si.change(
        source,
        words or None,
        by=by,
        periods=",".join(periods) if periods else None,
        against=against,
        follow=follow,
        forms=options.forms(forms),
        top=top,
        limit=limit,
        sample=sample,
        method=method,
        senses=senses,
        seed=seed,
        background=background,
        lang=lang,
        settings=dict(options.pairs("--set", settings)),
        **reading,
    )
    if output:
        si.write_changes(changes, file)
    if json:
        print_json(changes.as_dict())
    elif changes and not output:
        console, width = terminal()
        console.print(changes.as_text(width))
    if not changes:
        note("No word has enough usages in two groups to be compared.")
