"""`wsd`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.wordnet import Measure, WordNetFolder
lazy from senseinduce.io.outputs import TABLES, check_output
lazy from senseinduce.io.reading import read_stop_words
lazy from senseinduce.workflows.wsd import write_senses

app = Typer()


@app.command()
def wsd(
    inputs: Annotated[
        list[str], Argument(help="Raw or tagged text, all-words XML, a table of usages, or -.")
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="OUT", help=".jsonl, .csv, .tsv, .xlsx, .parquet or .key."
        ),
    ] = None,
    method: Annotated[
        str,
        Option(
            "--method",
            "-m",
            metavar="NAME",
            help="blend (the default), first-sense, random, lesk, simplified-lesk, extended-lesk, "
            "senserelate, density, selectional or pagerank.",
        ),
    ] = "blend",
    measure: Measure = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Content words to look at, counting the target.")
    ] = None,
    index: Annotated[
        Path | None,
        Option("--index", metavar="INDEX", help="For selectional: a parsed corpus to learn from."),
    ] = None,
    backoff: Annotated[
        bool, Option(help="With no evidence take the first sense, or else abstain.")
    ] = True,
    parse: Annotated[
        str | None, Option(metavar="MODEL", help="Tag and parse the text with this spaCy model.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the random method.")] = 0,
    stop_words: options.StopWords = None,
    wordnet: WordNetFolder = None,
    text_field: options.TextField = "text",
    encoding: options.Encoding = None,
    format: options.Format = None,
) -> None:
    """Tag every content word of English text with a WordNet sense, with no corpus."""
    check_output(output, TABLES, inputs)
    tags = si.wsd(
        inputs,
        method=method,
        measure=measure,
        window=window,
        index=index,
        seed=seed,
        backoff=backoff,
        parse=parse,
        stop_words=read_stop_words(stop_words) if stop_words else None,
        wordnet=wordnet,
        text_field=text_field,
        encoding=encoding,
        format=format,
    )
    write_senses(tags, output)
