"""Options that several commands share, and how their text is read."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from senseinduce.methods import METHODS
from senseinduce.runtime.errors import SettingError
lazy from senseinduce.corpus.language import Language
lazy from senseinduce.io.reading import read_lemmas, read_stop_words

Senses = Annotated[Path, Argument(metavar="SENSES", help="An inventory, as `induce -o` saves it.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Examples = Annotated[int, Option(min=0, metavar="N", help="Concordance lines to print a sense.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the dask.distributed cluster there.")
]

Lang = Annotated[
    str | None,
    Option(metavar="CODE", help="The text's language: en (default), de, ru...; und for no lemmas."),
]
KeepCase = Annotated[bool, Option("--keep-case", help="Keep Apple apart from apple.")]
Lemmas = Annotated[
    Path | None, Option(metavar="FILE", help="Your own lemmas: a form, then its lemma, a line.")
]
StopWords = Annotated[Path | None, Option(metavar="FILE", help="Your own stop words, one a line.")]

TextField = Annotated[str, Option(metavar="NAME", help="The column that holds the text.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The files' encoding, such as koi8-r.")
]
Format = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Read as text, jsonl, csv, tsv, xlsx, parquet, conllu, vertical or xml.",
    ),
]

Method = Annotated[str, Option("--method", "-m", metavar="NAME", help=f"{', '.join(METHODS)}.")]
SenseCount = Annotated[int | None, Option("--senses", metavar="N", help="Find exactly N senses.")]
Seed = Annotated[int, Option(metavar="N", help="The seed of sampling and clustering.")]
Background = Annotated[
    Path | None, Option(metavar="INDEX", help="A larger corpus that lends its word space.")
]
Preset = Annotated[
    str, Option(metavar="NAME", help="default, or paper for the published settings.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="A method's setting; see below.")
]
Granularity = Annotated[
    str | None, Option(metavar="LEVEL", help="coarse, normal or fine: cuts of one hierarchy.")
]
Model = Annotated[
    str | None,
    Option(metavar="NAME", help="For substitutes: a masked language model's hub name or folder."),
]
Distill = Annotated[
    bool, Option("--distill", help="For substitutes: teach a tagger that needs no model.")
]
Stability = Annotated[
    bool, Option("--stability", help="Say how well each sense holds over ten resamples.")
]


def method_settings(given: list[str] | None, **shorthands: str | bool | None) -> dict[str, Any]:
    """What --set gives, and the settings that have an option of their own."""
    return dict(pairs("--set", given)) | {
        name: value for name, value in shorthands.items() if value
    }


def conditions(given: list[str] | None) -> dict[str, list[str]]:
    """The values that --where allows for each field."""
    wanted: dict[str, list[str]] = {}
    for field, value in pairs("--where", given):
        wanted.setdefault(field, []).append(value)
    return wanted


def pairs(option: str, given: list[str] | None) -> list[tuple[str, str]]:
    """NAME=VALUE arguments."""
    split = [text.partition("=") for text in given or ()]
    for name, equals, _ in split:
        if not (name and equals):
            raise SettingError(f"{option} takes NAME=VALUE, and was given {name + equals!r}.")
    return [(name.strip(), value.strip()) for name, _, value in split]


def language(
    lang: str | None, keep_case: bool, lemmas: Path | None, stop_words: Path | None
) -> str | Language | None:
    """The user's language settings; only the code where they changed nothing else."""
    if not (keep_case or lemmas or stop_words):
        return lang
    return Language.of(
        lang or "en",
        keep_case,
        read_lemmas(lemmas) if lemmas else None,
        read_stop_words(stop_words) if stop_words else None,
    )
