"""`score` and `benchmark`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json
from senseinduce.cli.wordnet import Key, WordNetFolder
from senseinduce.methods import METHODS
from senseinduce.runtime.errors import SettingError
lazy from senseinduce import evaluation
lazy from senseinduce.runtime.store import is_store
lazy from senseinduce.workflows.score import judge

app = Typer()

_HEADINGS = {
    "ari": "ARI",
    "v_measure": "V-M",
    "paired_f": "Pair F",
    "fuzzy_nmi": "FNMI",
    "fuzzy_bcubed": "FBC",
    "supervised_recall": "Sup R",
    "coverage": "Cover",
}


@app.command()
def score(
    files: Annotated[
        list[Path],
        Argument(metavar="GOLD PREDICTIONS", help="Tables or key files; or inventories alone."),
    ],
    column: Annotated[
        str | None, Option(metavar="NAME", help="The predictions' field, such as wordnet.")
    ] = None,
    gold_column: Annotated[str | None, Option(metavar="NAME", help="The gold field.")] = None,
    splits: Annotated[
        Path | None,
        Option(metavar="DIR", help="mapping.N.key and test.N.key, for supervised recall."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Deals the folds of supervised recall.")] = 0,
    encoding: options.Encoding = None,
    wordnet: WordNetFolder = None,
    json: options.Json = False,
) -> None:
    """Score predictions against gold labels, or inventories against WordNet.

    Given inventories in place of the two files, it prints Pantel and Lin's precision and recall.
    """
    if all(map(is_store, files)):
        _judge(files, wordnet, json)
        return
    if len(files) != 2 or any(map(is_store, files)):
        raise SettingError(
            "Give GOLD and PREDICTIONS, two files such as `tag` and `cluster` write; "
            "or only inventories, to judge them by WordNet."
        )
    figures = evaluation.score(
        *files, splits=splits, column=column, gold_column=gold_column, encoding=encoding, seed=seed
    ).as_dict()
    if json:
        print_json(figures)
        return
    _print_table([[name, _number(value)] for name, value in figures.items()])


def _judge(inventories: list[Path], wordnet: Path | None, json: bool) -> None:
    scores = judge({str(path): path for path in inventories}, wordnet=wordnet)
    if json:
        print_json(
            {"inventories": [{"name": n, **figures._asdict()} for n, figures in scores.items()]}
        )
    else:
        rows = [[name, *map(_number, figures)] for name, figures in scores.items()]
        _print_table([["Inventory", "Precision", "Recall", "F1", "Words"], *rows])


@app.command()
@options.taking(reading=options.reading)
def benchmark(
    source: Annotated[Path, Argument(help="Labelled usages; or an index, for pseudo-words.")],
    methods: Annotated[
        list[str] | None,
        Option("--method", "-m", metavar="A,B", help=f"all, or some of {', '.join(METHODS)}."),
    ] = None,
    key: Key = None,
    index: Annotated[
        Path | None,
        Option("--index", metavar="INDEX", help="Induce from this, and only tag the usages."),
    ] = None,
    background: options.Background = None,
    words: Annotated[
        int | None, Option(metavar="N", help="How many pseudo-words to make; 30 by default.")
    ] = None,
    pseudo: Annotated[
        list[str] | None, Option(metavar="A+B", help="A pseudo-word of your own. Repeat it.")
    ] = None,
    metric: Annotated[str, Option(metavar="NAME", help="The metric to rank by.")] = "ari",
    seed: options.Seed = 0,
    preset: options.Preset = "default",
    lang: options.Lang = None,
    json: options.Json = False,
    *,
    reading: options.Keywords,
) -> None:
    """Compare methods, and the trivial baselines, in one table."""
    if pseudo and words is not None:
        raise SettingError("Give --words for random pseudo-words or --pseudo for yours, not both.")
    results = si.benchmark(
        source,
        [name.strip() for name in ",".join(methods).split(",")] if methods else None,
        key=key,
        index=index,
        background=background,
        pseudo_words=[group.split("+") for group in pseudo] if pseudo else words,
        metric=metric,
        seed=seed,
        preset=preset,
        lang=lang,
        **reading,
    )
    if json:
        print_json({"metric": metric, "results": [result.as_dict() for result in results]})
        return
    counts = results[0].scores.as_dict()
    has_interval = len(results[0].scores.words) > 1  # resampling one word shows no doubt at all
    others = [name for name in _HEADINGS if name != metric]
    header = ["Method", _HEADINGS.get(metric, metric), "95% interval"]
    header += [_HEADINGS[name] for name in others]
    rows = [
        [
            result.name,
            _number(result.scores[metric]),
            " to ".join(map(_number, result.interval or ())) if has_interval else "",
            *(_number(result.scores[name]) for name in others),
            f"{result.scores['senses_per_word']:.1f}",
            *("" if s is None else f"{s:.1f}" for s in (result.seconds, result.preparation)),
        ]
        for result in sorted(results, key=lambda r: (r.seconds is None, -(r.scores[metric] or 0)))
    ]
    _print_table([[*header, "Senses", "Run s", "Setup s"], *rows])
    print(
        f"\nUsages: {counts['usages']:,}. Words: {counts['words']:,}. "
        f"Gold senses a word: {counts['gold_senses_per_word']:.1f}."
    )


def _number(value: float | None) -> str:
    if value is None:
        return "n/a"
    return f"{value:,}" if isinstance(value, int) else f"{value:z.3f}"


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    """Names to the left and figures to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        print("  ".join([name.ljust(first), *map(str.rjust, cells, widths, strict=True)]).rstrip())
