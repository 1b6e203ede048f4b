"""Options that several commands share, and how their text is read."""

from collections.abc import Callable
from functools import update_wrapper
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from senseinduce.methods import COUNTS, DEFAULT, METHODS
from senseinduce.runtime.errors import SettingError
lazy from senseinduce.corpus.language import Language
lazy from senseinduce.io.reading import read_lemmas, read_stop_words

_FORMATS = (
    "Read as text, pdf, docx, html, epub, jsonl, csv, tsv, xlsx, parquet, conllu, vertical or xml."
)

Senses = Annotated[Path, Argument(metavar="SENSES", help="An inventory, as `induce -o` saves it.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Replace = Annotated[
    bool, Option("--replace", help="Overwrite the output, even if that loses what it holds.")
]
ReplaceSenses = Annotated[
    bool, Option("--replace", help="Drop the words that the output holds, and do not add to them.")
]
Examples = Annotated[int, Option(min=0, metavar="N", help="Examples to print a sense.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the dask.distributed cluster there.")
]

Where = Annotated[
    list[str] | None,
    Option(
        metavar="CONDITION",
        help="Keep to these documents: genre=news, 'year>1945', year=1945..2021, 'file=a*'. "
        "Repeat it for more.",
    ),
]

Forms = Annotated[
    list[str] | None, Option(metavar="[WORD=]A,B", help="Cover exactly these forms of the word.")
]
Lang = Annotated[
    str | None,
    Option(metavar="CODE", help="The text's language: en (default), de, ru...; und for no lemmas."),
]
StopWords = Annotated[Path | None, Option(metavar="FILE", help="Your own stop words, one a line.")]

Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The files' encoding, such as koi8-r.")
]

DEFAULT_METHOD = f"{DEFAULT}, or {COUNTS} where no model can be had"
Method = Annotated[
    str | None, Option("--method", "-m", metavar="NAME", help=f"{', '.join(METHODS)}.")
]
Seed = Annotated[int, Option(metavar="N", help="The seed of sampling and clustering.")]
Background = Annotated[
    Path | None, Option(metavar="INDEX", help="A larger corpus that lends its word space.")
]
Preset = Annotated[
    str, Option(metavar="NAME", help="default, or paper for the published settings.")
]


type Keywords = dict[str, Any]
type Languages = Callable[[str], str | Language | None]


def output(metavar: str, help: str) -> Any:
    return Option("--output", "-o", metavar=metavar, help=help)


def taking[R](**groups: Callable[..., Any]) -> Callable[[Callable[..., R]], Callable[..., R]]:
    """Give a command the options of each group. Its parameter of that name gets their result."""

    def decorate(command: Callable[..., R]) -> Callable[..., R]:
        options = {name: signature(group).parameters for name, group in groups.items()}

        def run(**given: Any) -> R:
            chosen = {name: {key: given.pop(key) for key in options[name]} for name in groups}
            return command(**given, **{name: groups[name](**chosen[name]) for name in groups})

        kept = [each for name, each in signature(command).parameters.items() if name not in groups]
        kept += [each for group in options.values() for each in group.values()]
        vars(update_wrapper(run, command))["__signature__"] = Signature(kept)
        run.__annotations__ = {each.name: each.annotation for each in kept}
        return run

    return decorate


def reading(
    text_field: Annotated[
        str, Option(metavar="NAME", help="The column that holds the text.")
    ] = "text",
    encoding: Encoding = None,
    format: Annotated[str | None, Option(metavar="NAME", help=_FORMATS)] = None,
) -> Keywords:
    """Those that were given."""
    given = {
        "text_field": text_field != "text" and text_field,
        "encoding": encoding,
        "format": format,
    }
    return {name: value for name, value in given.items() if value}


def language(
    lang: Lang = None,
    keep_case: Annotated[bool, Option("--keep-case", help="Keep Apple apart from apple.")] = False,
    lemmas: Annotated[
        Path | None, Option(metavar="FILE", help="Your own lemmas: a form, then its lemma, a line.")
    ] = None,
    stop_words: StopWords = None,
) -> Languages:
    """The user's settings, given the default language; only a code if they changed nothing else."""
    if not (keep_case or lemmas or stop_words):
        return lambda default: lang
    lists = (
        read_lemmas(lemmas) if lemmas else None,
        read_stop_words(stop_words) if stop_words else None,
    )
    return lambda default: Language.of(lang or default, keep_case, *lists)


def induction(
    senses: Annotated[int | None, Option(metavar="N", help="Find exactly N senses.")] = None,
    background: Background = None,
    seed: Seed = 0,
    granularity: Annotated[
        str | None, Option(metavar="LEVEL", help="coarse, normal or fine: cuts of one hierarchy.")
    ] = None,
    stability: Annotated[
        bool, Option("--stability", help="Say how well each sense holds over ten resamples.")
    ] = False,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="Another masked language model: a hub name or a folder."),
    ] = None,
    distill: Annotated[
        bool, Option("--distill", help="Teach a tagger that never needs the language model.")
    ] = False,
    translations: Annotated[
        str | None,
        Option(metavar="FIELD", help="Part and name the senses by the translations in this field."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A method's setting; see below."),
    ] = None,
    preset: Preset = "default",
) -> Keywords:
    shorthands = {"granularity": granularity, "model": model, "distill": distill}
    chosen = dict(pairs("--set", settings)) | {name: v for name, v in shorthands.items() if v}
    plain = {"senses": senses, "background": background, "seed": seed, "stability": stability}
    return plain | {"settings": chosen, "preset": preset, "translations": translations}


def forms(given: list[str] | None) -> list[str] | dict[str, list[str]]:
    def split(text: str) -> list[str]:
        return [form.strip() for form in text.split(",") if form.strip()]

    given = given or []
    if not any("=" in text for text in given):
        return split(",".join(given))
    return {word: split(forms) for word, forms in pairs("--forms", given)}


def pairs(option: str, given: list[str] | None) -> list[tuple[str, str]]:
    """NAME=VALUE arguments."""
    split = [text.partition("=") for text in given or ()]
    for name, equals, _ in split:
        if not (name and equals):
            raise SettingError(f"{option} takes NAME=VALUE, and was given {name + equals!r}.")
    return [(name.strip(), value.strip()) for name, _, value in split]
