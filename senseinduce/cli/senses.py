"""`show`, `tag` and `viz`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, print_words
from senseinduce.runtime.process import load_numba_alone
from senseinduce.runtime.reporting import note
lazy from senseinduce.io.outputs import TABLES, Output
lazy from senseinduce.io.writing import write_table
lazy from senseinduce.workflows.show import sense_rows
lazy from senseinduce.workflows.tag import no_place_for_fields

app = Typer()


@app.command()
def show(
    senses: options.Senses,
    words: Annotated[list[str] | None, Argument(help="Show only these.")] = None,
    output: Annotated[
        Path | None, options.output("TABLE", "Write a row a sense: .csv, .xlsx and more.")
    ] = None,
    replace: options.Replace = False,
    examples: options.Examples = 3,
    json: options.Json = False,
) -> None:
    """Print saved senses, or write them as a table."""
    inventory = si.Inventory.open(senses)
    chosen = (inventory[word] for word in words or inventory)
    if output:
        write_table(sense_rows(chosen, examples), Output(output, TABLES, replace=replace))
    if json:
        print_json(inventory.as_dict(words))
    elif not output:
        print_words(chosen, examples, inventory.found_by(words))


@app.command()
@options.taking(reading=options.reading)
def tag(
    senses: options.Senses,
    inputs: Annotated[list[Path], Argument(help="Usages, running text, an index, or -.")],
    output: Annotated[
        Path | None,
        options.output(
            "OUT",
            ".jsonl, .csv, .tsv, .xlsx, .parquet, .key; .html for coloured text; "
            ".txt for sentences with tokens like bass#2.",
        ),
    ] = None,
    words: Annotated[
        list[str] | None,
        Option("--word", metavar="WORD", help="Tag only this word. Repeat it for more."),
    ] = None,
    fields: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Add these fields of each tag's document, or all."),
    ] = None,
    replace: options.Replace = False,
    scheduler: options.Scheduler = None,
    threshold: Annotated[float, Option(metavar="P", help="Abstain below this confidence.")] = 0.0,
    *,
    reading: options.Keywords,
) -> None:
    """Tag each occurrence of the inventory's words with its sense."""
    inventory = si.Inventory.open(senses)
    if words:
        inventory = inventory.only(words)
    is_page = output and output.suffix.lower() == ".html"
    if fields and is_page:
        raise no_place_for_fields(".html")
    if fields:
        reading["fields"] = [name.strip() for each in fields for name in each.split(",")]
    load_numba_alone()
    with si.scheduler(scheduler):
        write = si.highlight if is_page else si.tag_corpus
        write(inventory, inputs, output or "-", threshold=threshold, replace=replace, **reading)


@app.command()
def viz(
    senses: options.Senses,
    output: Annotated[Path, options.output("FILE", ".html, .png, .svg, .pdf, .graphml or .gexf.")],
    words: Annotated[list[str] | None, Argument(help="Draw only these.")] = None,
    view: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="graph (default), tree, network, dendrogram, map, shares or wordnet; "
            "or method, for the one that explains the method.",
        ),
    ] = None,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Show the senses' shares by this metadata field.")
    ] = None,
    dpi: Annotated[int, Option(metavar="N", help="Dots to an inch, in a PNG.")] = 150,
    replace: options.Replace = False,
) -> None:
    """Draw senses, or write a page to explore them in."""
    si.visualise(senses, output, words, view=view, by=by, dpi=dpi, replace=replace)
    note(f"Wrote {output}.")
