"""`discover`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer
lazy from rich.text import Text

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, terminal
from senseinduce.methods import COUNTS
from senseinduce.runtime.reporting import note
lazy from senseinduce.runtime.reporting import printable
lazy from senseinduce.workflows.discover import Finding

app = Typer()

_SHOWN_SENSES = 4
_SHOWN_CLUES = 7


@app.command()
@options.taking(reading=options.reading)
def discover(
    source: Annotated[str, Argument(help="An index, a corpus, or senses from `induce --all`.")],
    top: Annotated[int, Option(metavar="N", help="How many words to list.")] = 30,
    limit: Annotated[
        int | None,
        Option(
            metavar="N", help="Look at the N most frequent words: 5,000 of a corpus by default."
        ),
    ] = None,
    contrast: Annotated[
        tuple[str, str, str] | None,
        Option(metavar="FIELD A B", help="List the words whose senses differ between A and B."),
    ] = None,
    output: Annotated[
        Path | None, options.output("SENSES", "Save all the senses in this folder.")
    ] = None,
    replace: options.ReplaceSenses = False,
    method: options.Method = None,
    background: options.Background = None,
    seed: options.Seed = 0,
    json: options.Json = False,
    scheduler: options.Scheduler = None,
    lang: options.Lang = None,
    *,
    reading: options.Keywords,
) -> None:
    """Rank the words that are most clearly ambiguous."""
    inducing: dict[str, Any] = {
        "method": (contrast or method != COUNTS) and method,
        "background": background,
        "seed": seed,
        "lang": lang,
    }
    given = {name: value for name, value in inducing.items() if value} | reading
    with si.scheduler(scheduler):
        findings = si.discover(
            source, top=top, limit=limit, contrast=contrast, save=output, replace=replace, **given
        )
    if json:
        print_json({"words": [finding.as_dict() for finding in findings]})
    else:
        console, _ = terminal()
        for rank, finding in enumerate(findings, 1):
            console.print(_as_text(rank, finding))
    if not findings:
        note("No word has two senses" + " and usages under both values" * bool(contrast) + ".")
    elif contrast and findings[-1].evidence.changed is None and findings[-1].evidence.score <= 0:
        note("A score of 0 or less is a difference that chance could make.")
    if output:
        note(f"Saved in {output}.")


def _as_text(rank: int, finding: Finding) -> Text:
    """The word, then the senses that earned its score and the commonest of the others."""
    word, evidence = finding.word, finding.evidence
    text = Text.assemble(f"{rank}. ", (printable(word.name), "bold"))
    sampled = "".join(f", {n:,} sampled in {value}" for value, n in evidence.usages.items())
    text.append(printable(f" (score {evidence.score:.2f}; {word.count:,} occurrences{sampled})"))
    text.append(" no sense differs by more than chance" * (evidence.changed is False), "dim")
    senses = sorted(word.senses, key=lambda sense: sense.id not in evidence.senses)
    for sense in senses[:_SHOWN_SENSES]:
        shares = [f"{printable(v)} {side[sense.id]:4.0%}" for v, side in evidence.shares.items()]
        text.append("\n    ").append(printable(sense.id), "cyan")
        text.append(f"  {'  '.join(shares) or f'{sense.share:4.0%}'}  ")
        clues = printable(", ".join(sense.clues[:_SHOWN_CLUES]) or sense.label)
        text.append(clues, "bold" if sense.id in evidence.senses else "")
    if rest := senses[_SHOWN_SENSES:]:
        text.append(f"\n    and {len(rest)} more", "dim")
    return text
