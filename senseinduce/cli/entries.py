"""`sketch` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer
lazy from rich.cells import cell_len
lazy from rich.text import Text

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, terminal
from senseinduce.runtime.reporting import counted, note, printable
lazy from senseinduce.analysis.sketch import Collocation, Sketch
lazy from senseinduce.io.outputs import TABLES, Output
lazy from senseinduce.io.writing import write_table
lazy from senseinduce.senses.display import concordance_line

app = Typer()


@app.command()
def sketch(
    senses: options.Senses,
    word: Annotated[str, Argument(help="A word of the inventory.")],
    index: Annotated[
        Path, Option(metavar="INDEX", help="An index, a corpus or a table of usages.")
    ],
    sense: Annotated[
        str | None, Option(metavar="ID", help="Keep to the sense with this id or label.")
    ] = None,
    limit: Annotated[
        int, Option("--limit", "-n", min=1, metavar="N", help="Collocations a relation.")
    ] = 8,
    min_count: Annotated[int, Option(min=1, metavar="N", help="Leave out rarer ones.")] = 2,
    lines: Annotated[
        str | None, Option(metavar="COLLOCATE", help="Print all the lines of this collocate.")
    ] = None,
    where: options.Where = None,
    output: Annotated[
        Path | None, options.output("TABLE", "Write a row a collocation: .csv, .xlsx and more.")
    ] = None,
    replace: options.Replace = False,
    json: options.Json = False,
) -> None:
    """Print each sense's typical collocations, by grammatical relation."""
    table = Output(output, TABLES, [index], replace=replace)
    found = si.sketch(
        senses, word, index, sense=sense, limit=limit, min_count=min_count, where=where
    )
    if lines is not None:
        found = found.only(lines)
    if output:
        write_table(found.rows(with_lines=lines is not None), table)
    if json:
        print_json(found.as_dict(with_lines=lines is not None))
    elif not output:
        _print_sketch(found, with_lines=lines is not None)
        if lines is None:
            source = "the parse" if found.is_parsed else "position, as the index has no parse"
            note(f"Relations are from {source}. --lines COLLOCATE prints a collocation's lines.")


@app.command()
def export(
    senses: options.Senses,
    words: Annotated[list[str] | None, Argument(help="Write only these.")] = None,
    format: Annotated[
        str, Option(metavar="NAME", help="tei (TEI Lex-0), dmlex (DMLex) or lmf (WN-LMF).")
    ] = "tei",
    output: Annotated[Path | None, options.output("OUT", "An XML file.")] = None,
    examples: Annotated[
        int, Option(min=0, metavar="N", help="Examples of a sense that has no chosen ones.")
    ] = 3,
    title: Annotated[str | None, Option(metavar="TEXT", help="The dictionary's title.")] = None,
    license: Annotated[str | None, Option(metavar="TEXT", help="Its licence.")] = None,
    replace: options.Replace = False,
) -> None:
    """Write senses as dictionary entries: TEI Lex-0, DMLex or WN-LMF."""
    si.export(
        senses,
        output or "-",
        words,
        format=format,
        examples=examples,
        title=title,
        license=license,
        replace=replace,
    )
    if output:
        note(f"Wrote {output}.")


def _print_sketch(sketch: Sketch, with_lines: bool) -> None:
    console, width = terminal()
    for each in sketch.senses:
        id, label = printable(each.sense.id), printable(each.sense.label)
        size = f"  {counted(each.count, 'occurrence')}  "
        text = Text.assemble((id, "cyan"), size, (label, "bold"), "\n")
        if not each.relations:
            text.append("  No collocation occurs often enough.\n", "dim")
        column = max((cell_len(c.collocate) for c in each.collocations), default=0)
        for relation, collocations in each.relations.items():
            text.append(f"  {printable(relation)}\n", "bold")
            for collocation in collocations:
                text.append(_row(collocation, column))
                for line in collocation.lines() if with_lines else ():
                    text.append("    ").append(concordance_line(line, width - 4)).append("\n")
        console.print(text)


def _row(collocation: Collocation, column: int) -> Text:
    collocate = printable(collocation.collocate)
    padding = " " * (column - cell_len(collocate))
    figures = f"{padding} {collocation.score:5.1f} {collocation.count:6,}  "
    return Text.assemble("    ", collocate, (figures, "dim"), collocation.phrase, "\n")
