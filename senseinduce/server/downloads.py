"""Files for the browser to save. A call writes one as the commands do, and gives its ticket."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from senseinduce.io.outputs import TABLES, Output
from senseinduce.io.records import Document
from senseinduce.io.writing import Rows, write_table
from senseinduce.server.reading import Selection, Short, compared, sketched, tagged
from senseinduce.server.workbench import Workbench
from senseinduce.workflows.change import write_changes
from senseinduce.workflows.export import export
from senseinduce.workflows.search import hit_row
from senseinduce.workflows.show import sense_rows
from senseinduce.workflows.tag import highlight, write_tags
from senseinduce.workflows.viz import visualise

type Table = Literal["csv", "xlsx", "jsonl"]
type Figure = Literal["svg", "png", "pdf"]
type Dictionary = Literal["tei", "dmlex", "lmf"]


def entry_file(bench: Workbench, format: Dictionary | Table, name: str | None = None) -> str:
    """Of one word, or of all that are saved."""
    senses = bench.inventory() if name is None else bench.holding(name).only([name])
    if format in ("tei", "dmlex", "lmf"):
        return _ticket(bench, "xml", lambda path: export(senses, path, format=format))
    return _table(bench, format, sense_rows(senses.values()))


def picture_file(bench: Workbench, format: Figure | Literal["html"], name: str, view: str) -> str:
    kind, _, field = view.partition(" ")
    shown, by = (None, field) if kind == "by" else (view, None)
    senses = bench.holding(name)
    return _ticket(bench, format, lambda path: visualise(senses, path, [name], view=shown, by=by))


def lines_file(bench: Workbench, format: Table, name: str, selection: Selection) -> str:
    word = (inventory := bench.holding(name))[name]
    query, space = selection.query(bench, name), inventory.origin(word).space
    lines = bench.concordance(word.target).everything(word, space, query)
    senses = [*word.senses, None]
    rows = (hit_row(word, senses[x.sense], x.example, x.confidence) for x in lines)
    return _table(bench, format, rows)


def sketch_file(bench: Workbench, format: Table, name: str, whole: bool = False) -> str:
    return _table(bench, format, sketched(bench, name, whole)[0].rows())


def changes_file(
    bench: Workbench,
    format: Table | Figure | Literal["html"],
    name: str,
    by: Short,
    periods: Short = "",
) -> str:
    changes = compared(bench, name, by, periods)
    return _ticket(bench, format, lambda path: write_changes(changes, path))


def tags_file(bench: Workbench, format: Table | Literal["html"], text: str) -> str:
    if format == "html":
        document = Document(text, "Pasted text")
        return _ticket(bench, format, lambda path: highlight(bench.inventory(), document, path))
    return _ticket(bench, format, lambda path: write_tags(tagged(bench, text), path))


def _table(bench: Workbench, format: str, rows: Rows) -> str:
    return _ticket(bench, format, lambda path: write_table(rows, Output(path, TABLES)))


def _ticket(bench: Workbench, extension: str, write: Callable[[Path], object]) -> str:
    ticket = f"{secrets.token_hex(8)}.{extension}"
    write(file := bench.scratch.path / ticket)
    bench.downloads[ticket] = file
    return ticket


CALLS = entry_file, picture_file, lines_file, sketch_file, changes_file, tags_file
