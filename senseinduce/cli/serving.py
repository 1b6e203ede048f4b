"""`serve`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options

app = Typer()


@app.command()
@options.taking(language=options.language, reading=options.reading)
def serve(
    source: Annotated[Path, Argument(help="An index, or a corpus file or folder.")],
    senses: Annotated[
        Path | None,
        Option(
            "--senses",
            metavar="SENSES",
            help="The inventory to work in. By default, wiki.senses beside wiki.index.",
        ),
    ] = None,
    port: Annotated[int, Option(metavar="N", help="On 127.0.0.1; 0 is any that is free.")] = 0,
    browser: Annotated[bool, Option(help="Open the link in the default browser.")] = True,
    method: options.Method = None,
    background: options.Background = None,
    seed: options.Seed = 0,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A method's setting, as for `induce`."),
    ] = None,
    *,
    reading: options.Keywords,
    language: options.Languages,
) -> None:
    """Open the workbench: find, read, edit and export senses in a browser."""
    si.serve(
        source,
        senses,
        port=port,
        browser=browser,
        on_start=lambda url: print(url, flush=True),
        method=method,
        background=background,
        seed=seed,
        settings=dict(options.pairs("--set", settings)),
        lang=language("en"),
        **reading,
    )
