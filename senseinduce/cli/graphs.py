"""`graph`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.runtime.reporting import note
lazy from senseinduce.io.outputs import GRAPHS, Output
lazy from senseinduce.workflows.graph import graph as build

app = Typer()


@app.command()
def graph(
    index: Annotated[str, Argument(help="An index, or a corpus file or folder, or -.")],
    output: Annotated[
        Path, options.output("FILE", ".graphml, .gexf, or an edge list: .csv, .tsv.")
    ],
    word: Annotated[str | None, Argument(help="Keep to the graph around this word.")] = None,
    kind: Annotated[
        str, Option(metavar="NAME", help="cooccurrence, coordination, dependency or thesaurus.")
    ] = "cooccurrence",
    scope: Annotated[
        str | None,
        Option(metavar="NAME", help="Where words co-occur: window, sentence (default), paragraph."),
    ] = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Words on each side (default 5). Implies that scope.")
    ] = None,
    weight: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="hyperlex (a distance), dice, pmi, log-likelihood or count; "
            "for a thesaurus, cosine or lin.",
        ),
    ] = None,
    min_count: Annotated[
        int | None, Option(metavar="N", help="Leave out the pairs seen fewer times.")
    ] = None,
    size: Annotated[
        int | None,
        Option(metavar="N", help="Most words, in any kind but a thesaurus (1000)."),
    ] = None,
    neighbours: Annotated[
        int | None, Option(metavar="N", help="Nearest words of each word in a thesaurus (10).")
    ] = None,
    lang: options.Lang = None,
    replace: options.Replace = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Write a graph of words, for Gephi, networkx or igraph."""
    Output(output, GRAPHS, [index], replace=replace)  # a refusal comes before the work
    with si.scheduler(scheduler):
        built = build(
            index,
            word,
            kind=kind.replace("-", ""),
            lang=lang,
            scope=scope,
            window=window,
            weight=weight,
            min_count=min_count,
            size=size,
            neighbours=neighbours,
        )
    built.save(output, replace=replace)
    note(f"Wrote {built.summary} to {output}.")
