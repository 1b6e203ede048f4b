"""`search`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer
lazy from rich.text import Text

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, terminal
from senseinduce.runtime.process import load_numba_alone
from senseinduce.runtime.reporting import counted, note
lazy from senseinduce.io.outputs import TABLES, Output
lazy from senseinduce.io.writing import write_table
lazy from senseinduce.runtime.reporting import printable
lazy from senseinduce.senses.display import concordance_line
lazy from senseinduce.workflows.search import Results

app = Typer()


@app.command()
def search(
    index: Annotated[Path, Argument(help="An index, a corpus or a table of usages.")],
    query: Annotated[
        str,
        Argument(help='A word of the inventory, any that must be near it, and "exact phrases".'),
    ],
    senses: Annotated[
        Path, Option("--senses", metavar="SENSES", help="An inventory, as `induce -o` saves it.")
    ],
    sense: Annotated[
        str | None, Option(metavar="ID", help="Keep to the sense with this id or label.")
    ] = None,
    about: Annotated[
        str | None, Option(metavar="TEXT", help="Keep to the sense that best fits this field.")
    ] = None,
    sort: Annotated[
        str, Option(metavar="ORDER", help="confidence, left, right or corpus.")
    ] = "confidence",
    page: Annotated[int, Option(min=1, metavar="N", help="Which page of each sense.")] = 1,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", min=1, metavar="N", help="Lines a page: 10; in a file, all."),
    ] = None,
    threshold: Annotated[float, Option(metavar="P", help="No sense below this confidence.")] = 0.0,
    where: options.Where = None,
    sample: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Tag only N hits, evenly spread; with 0, all of them."),
    ] = None,
    expand: Annotated[
        bool, Option("--expand", help="Print the query with clue words, for another engine.")
    ] = False,
    output: Annotated[
        Path | None, options.output("OUT", ".csv, .tsv, .xlsx, .jsonl or .parquet.")
    ] = None,
    replace: options.Replace = False,
    json: options.Json = False,
) -> None:
    """Print a word's concordance, grouped by sense or kept to one."""
    table = Output(output, TABLES, [index], replace=replace)
    load_numba_alone()
    is_glance = sample is None and not output and (expand or not json)
    results = si.search(
        index,
        query,
        senses,
        sense=sense,
        about=about,
        sort=sort,
        threshold=threshold,
        where=where,
        sample="auto" if is_glance else sample or None,
    )
    size = limit or 10
    shown = slice((page - 1) * size, page * size)
    if output:
        write_table(results.rows(shown if limit or page > 1 else slice(None)), table)
    if expand:
        _print_queries(results.expanded(), json)
    elif json:
        counts = [{"sense": g.sense and g.sense.id, "hits": len(g)} for g in results.groups]
        print_json({"senses": counts, "hits": list(results.rows(shown))})
    elif not output:
        _print_groups(results, shown)
    if results.tagged < results.found and not expand:
        note(
            f"These are from an even sample of {results.tagged:,} of the {results.found:,} hits. "
            "To tag all of them, give --sample 0."
        )
    most = max(map(len, results.groups), default=0)
    pages = -(-most // size)
    if not (most or expand):
        note("No hits.")
    elif most <= shown.start and not expand:
        note(f"There is no page {page:,}: the last is {pages:,}.")
    elif most > size and not (expand or output):
        note(f"Page {page:,} of {pages:,}. Turn with --page, or write all with -o.")


def _print_queries(queries: dict[str, str], json: bool) -> None:
    if json:
        print_json(queries)
    for id, query in {} if json else queries.items():
        print(query if len(queries) == 1 else f"{id}\t{query}")


def _print_groups(results: Results, shown: slice) -> None:
    console, width = terminal()
    for group in filter(len, results.groups):
        id, label = (group.sense.id, group.sense.label) if group.sense else ("no sense", "")
        hits = f"  {counted(len(group), 'hit')}  "
        if results.tagged < results.found:
            estimate = float(f"{len(group) * results.found / results.tagged:.2g}")
            hits = f"  about {estimate:,.0f} hits  "
        text = Text.assemble((printable(id), "cyan"), hits, (printable(label), "bold"), "\n")
        for line, confidence in group.lines(shown):
            text.append(f"  {confidence:.2f} ", "dim").append(concordance_line(line, width - 7))
            text.append("\n")
        console.print(text)
