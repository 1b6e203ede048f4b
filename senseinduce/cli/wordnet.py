"""`map` and `wsd`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, print_words
from senseinduce.disambiguation import DEFAULT, METHODS
from senseinduce.runtime.reporting import note
lazy from senseinduce.io.outputs import TAGS, Output
lazy from senseinduce.io.reading import read_stop_words
lazy from senseinduce.runtime.store import INVENTORY, check_store_output
lazy from senseinduce.wordnet.alignment import THRESHOLD
lazy from senseinduce.workflows import map as mapping
lazy from senseinduce.workflows.wsd import write_senses

app = Typer()

*_others, _last = (name + " (the default)" * (name == DEFAULT) for name in METHODS)
_METHODS = f"{', '.join(_others)} or {_last}. Several, joined by commas, vote."
WordNetFolder = Annotated[
    Path | None,
    Option(metavar="DIR", help="WordNet's folder or zip; else WNSEARCHDIR, or the usual places."),
]
Measure = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The relatedness of synsets: path, sussna, leacock-chodorow, wu-palmer, resnik, "
        "jiang-conrath, lin, hirst-st-onge, gloss-overlap or gloss-vectors.",
    ),
]
Key = Annotated[
    Path | None, Option(metavar="FILE", help="The usages' labels, where they are in a key file.")
]


@app.command("map")
def map_senses(
    senses: options.Senses,
    words: Annotated[list[str] | None, Argument(help="Map only these.")] = None,
    output: Annotated[
        Path | None, options.output("SENSES", "Save here, and leave SENSES as it is.")
    ] = None,
    replace: options.ReplaceSenses = False,
    wordnet: WordNetFolder = None,
    labels: Annotated[
        Path | None, Option(metavar="USAGES", help="Labelled usages, which overrule the glosses.")
    ] = None,
    key: Key = None,
    index: Annotated[
        Path | None,
        Option("--index", metavar="INDEX", help="Compare glosses in this index's word space."),
    ] = None,
    threshold: Annotated[
        float | None, Option(metavar="FIT", help="A lower fit, from 0 to 1, is no match.")
    ] = None,
    measure: Measure = None,
    examples: options.Examples = 0,
    json: options.Json = False,
) -> None:
    """Match senses to WordNet's, and list those that either side lacks."""
    if output:
        check_store_output(output, INVENTORY)
    inventory = mapping.map_senses(
        senses,
        words,
        wordnet=wordnet,
        labels=labels,
        key=key,
        index=index,
        threshold=THRESHOLD if threshold is None else threshold,
        measure=measure,
    )
    inventory.save(output or senses, replace=replace)
    mapped = [inventory[word] for word in words or inventory]
    if json:
        print_json(inventory.as_dict(words))
    else:
        print_words(mapped, examples)
    matched = [sense.wordnet is not None for word in mapped for sense in word.senses]
    note(
        f"Senses matched: {sum(matched):,}. Candidate new senses: {matched.count(False):,}. "
        f"Saved in {output or senses}."
    )


@app.command()
@options.taking(reading=options.reading)
def wsd(
    inputs: Annotated[
        list[Path], Argument(help="Raw or tagged text, all-words XML, a table of usages, or -.")
    ],
    output: Annotated[
        Path | None, options.output("OUT", ".jsonl, .csv, .tsv, .xlsx, .parquet or .key.")
    ] = None,
    method: Annotated[str, Option("--method", "-m", metavar="NAME", help=_METHODS)] = DEFAULT,
    measure: Measure = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Content words to look at, counting the target.")
    ] = None,
    index: Annotated[
        Path | None,
        Option("--index", metavar="INDEX", help="What compounds or selectional learns from."),
    ] = None,
    backoff: Annotated[
        bool, Option(help="With no evidence take the first sense, or else abstain.")
    ] = True,
    parse: Annotated[
        str | None, Option(metavar="MODEL", help="Tag and parse the text with this spaCy model.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of the random method.")] = 0,
    replace: options.Replace = False,
    stop_words: options.StopWords = None,
    wordnet: WordNetFolder = None,
    *,
    reading: options.Keywords,
) -> None:
    """Tag every content word of English text with a WordNet sense, with no corpus."""
    table = Output(output, TAGS, [*inputs, stop_words, wordnet], replace=replace)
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
        **reading,
    )
    write_senses(tags, table)
