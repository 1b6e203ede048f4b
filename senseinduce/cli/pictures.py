"""`viz`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from senseinduce.cli import options
from senseinduce.runtime.reporting import note
lazy from senseinduce.workflows.viz import visualise

app = Typer()


@app.command()
def viz(
    senses: options.Senses,
    output: Annotated[
        Path,
        Option(
            "--output", "-o", metavar="FILE", help=".html, .png, .svg, .pdf, .graphml or .gexf."
        ),
    ],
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
) -> None:
    """Draw senses, or write a page to explore them in."""
    visualise(senses, output, words, view=view, by=by, dpi=dpi)
    note(f"Wrote {output}.")
