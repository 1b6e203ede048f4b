"""`edit`, `suggest` and `teach`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import senseinduce as si
from senseinduce.cli import options
from senseinduce.cli.printing import print_json, print_words
from senseinduce.runtime.errors import LossError, SettingError, StoreError
from senseinduce.runtime.reporting import note
lazy from senseinduce.editing.history import edit_log
lazy from senseinduce.editing.teaching.labels import write_sheet
lazy from senseinduce.editing.teaching.training import rules
lazy from senseinduce.io.outputs import TABLES, Output
lazy from senseinduce.runtime.reporting import printable
lazy from senseinduce.runtime.store import INVENTORY, check_store_output
lazy from senseinduce.senses.inventory import Inventory
lazy from senseinduce.workflows.teach import only_word

app = Typer()

_Output = Annotated[
    Path | None,
    options.output("SENSES", "Save here, and leave the original as it is."),
]
_SOURCE = "An index, a corpus or a table of usages"


@app.command()
def edit(
    senses: options.Senses,
    action: Annotated[str, Argument(help="One of the edits above.")],
    arguments: Annotated[list[str] | None, Argument(help="Ids, such as bass#2; see above.")] = None,
    index: Annotated[
        Path | None, Option(metavar="INDEX", help=f"{_SOURCE}, for a split's parts or a hit's id.")
    ] = None,
    output: _Output = None,
    replace: options.ReplaceSenses = False,
    examples: options.Examples = 1,
    json: options.Json = False,
) -> None:
    """Regroup, name or define senses, or undo that.

    \b
    merge ID ID...         the first takes in the others
    split ID [PARTS]       the largest part keeps the id
    rename ID NAME
    drop ID...             their usages get no sense
    define ID TEXT         "" removes the definition
    note ID TEXT
    choose ID EXAMPLE...   its number in `show`, a sentence, or a hit's id
    unchoose ID NUMBER...
    nest ID PARENT         make it a subsense
    unnest ID
    undo                   take back the last edit or teaching
    log                    list what can be undone
    """
    inventory = _opened(senses, output)
    log = edit_log(inventory)
    if action == "log":
        if json:
            print_json(log)
        for number, entry in enumerate([] if json else log, 1):
            print(printable(f"{number}. {entry['edit']} [{', '.join(entry['words'])}]"))
        return
    edited = si.edit(inventory, action, *arguments or (), index=index)
    entry = log[-1] if action == "undo" else edit_log(edited)[-1]
    edited.save(output or senses, replace=replace)
    _print_saved(edited, entry["words"], output or senses, examples, json)
    if action == "undo":
        note(f"Undone: {printable(entry['edit'])}.")


@app.command()
def suggest(
    senses: options.Senses,
    index: Annotated[Path, Option(metavar="INDEX", help=f"{_SOURCE}, to pick from.")],
    words: Annotated[list[str] | None, Argument(help="Only for these.")] = None,
    output: Annotated[Path | None, options.output("SHEET", ".xlsx, .csv, .tsv or .jsonl.")] = None,
    count: Annotated[int, Option("--count", "-n", metavar="N", help="Usages a word.")] = 10,
    replace: options.Replace = False,
    seed: options.Seed = 0,
) -> None:
    """Write a sheet of the usages most worth labelling, for `teach`."""
    sheet = Output(output, TABLES, [index], replace=replace)
    rows = si.suggest(senses, words, index=index, count=count, seed=seed)
    write_sheet(rows, sheet)
    if output:
        note(f"Wrote {len(rows):,} usages to {output}. Correct the column 'sense', then `teach`.")


@app.command()
def teach(
    senses: options.Senses,
    lessons: Annotated[
        list[str] | None,
        Argument(metavar="[LABELS] [NAME=WORD,WORD]...", help="Labelled usages, or seed words."),
    ] = None,
    index: Annotated[
        Path | None, Option(metavar="INDEX", help=f"{_SOURCE}, for the labels to spread to.")
    ] = None,
    word: Annotated[str | None, Option("--word", metavar="WORD", help="Teach only this.")] = None,
    learner: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="maxent (at first), list, bayes, neighbours, tree, network or decomposable.",
        ),
    ] = None,
    new: Annotated[bool, Option("--new", help="An unknown name adds a sense.")] = False,
    replace: Annotated[bool, Option("--replace", help="Keep only the senses named.")] = False,
    bootstrap: Annotated[
        bool, Option("--bootstrap", help="Spread labels by Yarowsky's algorithm, as seeds are.")
    ] = False,
    rules: Annotated[
        int, Option(min=0, metavar="N", help="Print the first N rules of a decision list.")
    ] = 0,
    output: _Output = None,
    seed: options.Seed = 0,
    examples: options.Examples = 1,
    json: options.Json = False,
) -> None:
    """Improve the tagger from labelled usages or seed words."""
    inventory = _opened(senses, output)
    if rules and not lessons:
        _print_rules(inventory, [only_word(inventory, word).name], rules, json)
        return
    if rules and learner not in (None, "list"):
        raise SettingError(f"Only a decision list has rules, and the learner is {learner!r}.")
    files = [text for text in lessons or () if "=" not in text or Path(text).exists()]
    if len(files) > 1:
        raise SettingError(f"Give one file of labels at a time, not {' and '.join(files[:2])}.")
    seeds: dict[str, list[str]] = {}
    for name, words in options.pairs("A seed", [t for t in lessons or () if t not in files]):
        seeds.setdefault(name, []).extend(filter(None, map(str.strip, words.split(","))))
    taught = si.teach(
        inventory,
        files[0] if files else None,
        seeds=seeds,
        word=word,
        index=index,
        learner="list" if rules else learner,
        new=new,
        replace=replace,
        bootstrap=bootstrap,
        seed=seed,
    )
    names = edit_log(taught)[-1]["words"]
    try:
        taught.save(output or senses)
    except LossError as error:  # its remedy would be --replace, which here means something else
        raise StoreError(f"{error.loss} Choose another output path.") from error
    _print_saved(taught, [] if rules else names, output or senses, examples, json)
    if rules:
        _print_rules(taught, names, rules, json)


def _opened(senses: Path, output: Path | None) -> Inventory:
    if output:
        check_store_output(output, INVENTORY)
    return si.Inventory.open(senses)


def _print_saved(
    inventory: Inventory, names: list[str], path: Path, examples: int, json: bool
) -> None:
    if json and names:
        print_json(inventory.as_dict(names))
    else:
        print_words((inventory[name] for name in names), examples)
    note(f"Saved in {path}.")


def _print_rules(inventory: Inventory, names: list[str], most: int, json: bool) -> None:
    lists = {name: rules(inventory[name])[:most] for name in names}
    if json:
        print_json(lists)
        return
    for name, ranked in lists.items():
        print(f"{printable(name)}: the first rule that fits decides")
        for rule in ranked:
            verdict = f"{rule['sense']} ({rule['label']})" if rule["sense"] else "no sense"
            test = f"{rule['word']} {rule['place']}"
            print(f"  {rule['strength']:5.2f}  {printable(test):<32} {printable(verdict)}")
