"""`demo`, which runs the real pipeline on the bundled sample; `index` and `info`."""

import shlex
from pathlib import Path
from typing import Annotated, Any
lazy from importlib.resources import as_file, files

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, print_words
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.process import keep_freed_memory, load_numba_alone
from senseinduce.runtime.reporting import counted, note, printable
lazy from senseinduce.corpus.inputs import check_settings
lazy from senseinduce.io.outputs import PICTURES, Output

app = Typer()

_WORDS = ["bass", "crane", "bank", "mole", "spring", "pitch"]
_SENTENCES = [
    "We caught a bass in the weeds at the edge of the lake.",
    "She plays bass in a band with a drummer and a guitarist.",
    "The operator swung the crane and lifted the steel onto the site.",
    "A flock of cranes flew over the marsh.",
]


@app.command()
def demo(
    output: Annotated[Path, options.output("FOLDER", "Where to keep what it makes.")] = Path(
        "senseinduce-demo"
    ),
    replace: options.Replace = False,
) -> None:
    """Index a small sample, find the senses of six words, tag new sentences, and draw them."""
    explorer = output / "explorer.html"
    Output(explorer, PICTURES, replace=replace)  # a refusal comes before the work
    with as_file(files("senseinduce.corpora") / "sample.jsonl") as sample:
        index = si.Index.build(sample, output / "sample.index", replace=replace)
    print(f"The sample: {index.vocabulary.tokens:,} words of model-written prose.\n")
    senses = si.induce(index, _WORDS)
    senses.save(output / "senses", replace=replace)
    print_words(senses.values(), examples=2, found_by=senses.found_by())
    print("\nNew sentences, tagged:\n")
    for sentence in _SENTENCES:
        for tag in senses.tag(sentence):
            print(f"  {sentence}\n    {tag.sense} ({tag.label}), confidence {tag.confidence:.2f}")
    print(f"\nTry more:\n\n  senseinduce induce {output / 'sample.index'} mole --method all")
    print(f'  echo "The bank raised its interest rate." | senseinduce tag {output / "senses"} -')
    serving = shlex.join([str(output / "sample.index"), "--senses", str(output / "senses")])
    print(f"\nLook up and edit any word, in the workbench:\n\n  senseinduce serve {serving}")
    si.visualise(senses, explorer, replace=replace)
    print(f"\nSee the senses: open this file in a browser.\n\n  {explorer.absolute()}")


@app.command()
@options.taking(language=options.language, reading=options.reading)
def index(
    output: Annotated[Path, options.output("INDEX", "The folder to write.")],
    corpus: Annotated[
        list[Path] | None,
        Argument(help="Files, folders, or - for standard input. Leave out to add only metadata."),
    ] = None,
    append: Annotated[
        bool, Option("--append", help="Add to that index, under its own language settings.")
    ] = False,
    replace: options.Replace = False,
    parse: Annotated[
        str | None,
        Option(
            metavar="MODEL",
            help="Add parts of speech and dependency arcs with this spaCy model, such as "
            "en_core_web_sm. Slow; needs the parse extra.",
        ),
    ] = None,
    metadata: Annotated[
        Path | None, Option(metavar="TABLE", help="Join this table's fields, by file or by id.")
    ] = None,
    path_fields: Annotated[
        str | None,
        Option(metavar="PATTERN", help="Read fields from paths, as in '{genre}/{year}_*'."),
    ] = None,
    date_format: Annotated[
        list[str] | None,
        Option(metavar="[FIELD=]FORMAT", help="How ambiguous dates are written, as in %d/%m/%Y."),
    ] = None,
    scheduler: options.Scheduler = None,
    *,
    reading: options.Keywords,
    language: options.Languages,
) -> None:
    """Index a corpus once, so that any word's senses come back at once."""
    if append and replace:
        raise SettingError("--append keeps what the index holds, and --replace drops it. Give one.")
    added: options.Keywords = {
        "metadata": metadata,
        "path_fields": path_fields,
        "date_format": date_format,
    }
    if not corpus or (any(added.values()) and corpus == [output]):
        if replace or parse or not any(added.values()):
            raise SettingError("Give the CORPUS to index: files, folders, or - for standard input.")
        stored = si.Index.open(output)
        check_settings(stored, language(stored.language.code))
        note(f"The fields of {output} are now: {', '.join(stored.add_metadata(**added).fields)}.")
        return
    reading |= added
    keep_freed_memory()
    load_numba_alone()
    earlier = si.Index.open(output) if append else None
    code = earlier.language.code if earlier else "en"
    lang = language(code) or code
    with si.scheduler(scheduler):
        if earlier:
            check_settings(earlier, lang)
            built = earlier.append(corpus, parse=parse, **reading)
        else:
            built = si.Index.build(
                corpus, output, lang=lang, parse=parse, replace=replace, **reading
            )
    words, documents = built.vocabulary.tokens, built.documents
    if earlier:
        grown = _size(words - earlier.vocabulary.tokens, documents - earlier.documents)
        note(f"Added {grown} to {output}, which now holds {_size(words, documents)}.")
    else:
        note(f"Indexed {_size(words, documents)} into {output}.")


def _size(words: int, documents: int) -> str:
    return f"{counted(words, 'word')} in {counted(documents, 'document')}"


@app.command()
def info(
    index: Annotated[Path, Argument(help="An index.")],
    word: Annotated[str | None, Argument(help="Describe this word's forms instead.")] = None,
    json: options.Json = False,
) -> None:
    """Describe an index, or a word's forms in it."""
    facts = si.info(index, word)
    if json:
        print_json(facts)
        return
    fields = facts.pop("fields", {})
    facts |= {f"field {name}": _field(about) for name, about in fields.items()}
    width = max(map(len, facts))
    for name, value in facts.items():
        if shown := printable(_shown(value)):
            name = name if name.startswith("field ") else name.replace("_", " ")
            print(f"{printable(name):<{width}}  {shown}")


def _field(about: dict[str, Any]) -> str:
    kind = f"{about['type']}s, " * (about["type"] != "text")
    if about["range"]:
        kind = "{}s from {} to {}, ".format(about["type"], *about["range"])
    if about["distinct"] is None:
        return f"{kind}in {about['documents']:,} documents, with many values"
    commonest = {value[:30]: count for value, count in about["commonest"].items()}
    more = ", ..." * (about["distinct"] > len(commonest))
    return f"{kind}{counted(about['distinct'], 'value')}: {_shown(commonest)}{more}"


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{name} ({count:,})" for name, count in value.items())
    if isinstance(value, list):
        return ", ".join(value)
    return f"{value:,}" if isinstance(value, int) else str(value)
