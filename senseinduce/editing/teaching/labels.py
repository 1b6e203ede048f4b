"""A user's labelled usages: in a file, and as a word keeps them."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from senseinduce.corpus.concordance import Example
from senseinduce.corpus.offsets import checked_labels
from senseinduce.io.frames import Tabular, as_frame
from senseinduce.io.given import is_collection, tidied
from senseinduce.io.labelling import GOLD_COLUMNS, from_rows, heaviest, item_name, read_labelled
from senseinduce.io.memory import Table, plain, wrong_type
from senseinduce.io.outputs import Output
from senseinduce.io.reading import read_rows, read_usages
from senseinduce.io.records import Usage, word_class
from senseinduce.io.tables import as_text, is_blank
from senseinduce.io.writing import write_table
from senseinduce.runtime.errors import InputError, refuse
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import option, printable
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.texts import locate_usages
from senseinduce.senses.word import Word

Labels = PathLike | Tabular | Iterable[tuple[Usage, str] | Mapping[str, Any]]

_MARKED = re.compile(r"\[\[(?!\[)(.+?)\]\]")
_MISREAD_MARK = "ï»¿rank"  # a sheet's first column, where its byte-order mark went unheeded


@dataclass(frozen=True)
class Annotation:
    where: str  # as in "labels.csv, line 3"
    line: Example
    sense: str  # as the user wrote it
    row: Mapping[str, Any] = field(default_factory=dict, compare=False)


def marked_text(line: Example) -> str:
    """One cell that says where its word is. Offsets would not outlast a spreadsheet's changes."""
    parts = line.text[: line.start], line.text[line.start : line.end], line.text[line.end :]
    before, word, after = (re.sub(r"\[(?=\[)", "[ ", printable(part)) for part in parts)
    return f"{before}[[{word}]]{after}".strip()


def sheet_line(row: Mapping[str, Any]) -> Example:
    """The line of a row that `suggest` gave."""
    usage = _unmarked(Usage(row["lemma"], row["text"]))
    return Example(usage.text, usage.start or 0, usage.end or 0, row["document"])


def write_sheet(rows: list[dict[str, Any]], output: Output) -> None:
    """Excel reads a CSV file as UTF-8 only if it opens with a byte-order mark."""
    if output.extension == ".csv" and not output.compression:
        rows = [{f"\ufeff{n}" if n == "rank" else n: v for n, v in row.items()} for row in rows]
    write_table(rows, output)


def read_labels(
    labels: Labels, inventory: Inventory, only: Word | None = None
) -> dict[str, list[Annotation]]:
    """Each word's labels, or those of `only`. A usage that cannot be found is an error."""
    if isinstance(labels, str | os.PathLike):
        given = list(_read(Path(labels)))
    elif frame := as_frame(labels):
        given = list(_read(frame))
    elif not is_collection(labels):
        raise wrong_type("`labels`", labels, "a path, a data frame, or a list of rows or of pairs")
    else:
        given = [(f"Label {n}", *_pair(label, n)) for n, label in enumerate(cast(Any, labels), 1)]
    usages = [replace(_unmarked(usage), place=where) for where, usage, _ in given]
    are_used = (
        sense and (not only or inventory.name_of(usage.lemma, word_class(usage.pos)) == only.name)
        for _, usage, sense in given
    )
    usages = checked_labels(usages, are_used, inventory.language, inventory.forms_of)
    rows = [(u.place, u, sense) for u, (*_, sense) in zip(usages, given, strict=True) if sense]
    if not rows:
        name = labels if isinstance(labels, str | os.PathLike) else "What was given"
        raise InputError(f"{name} holds no labelled usage. Fill in the column 'sense'.")
    usages = [usage for _, usage, _ in rows]
    index, words, located = locate_usages(usages, inventory)
    is_found = located.firsts >= 0
    present = located[is_found]
    spans = zip(*index.shard(0).spans(present.firsts, present.lasts), strict=True)

    found: dict[str, list[Annotation]] = {}
    problems = []
    for (where, _, sense), usage, word, is_there in zip(rows, usages, words, is_found, strict=True):
        _, start, end = map(int, next(spans)) if is_there else (0, 0, 0)
        if only and not (word and word.name == only.name):
            continue
        if not word:
            problems.append(f"{where}: {usage.lemma!r} is not in this inventory.")
        elif not is_there:
            problems.append(f"{where}: {usage.lemma!r} is not in the text. Mark it as [[word]].")
        else:
            line = Example(usage.text, start, end, str(usage.row.get("document") or usage.id))
            found.setdefault(word.name, []).append(Annotation(where, line, sense, usage.row))
    advice = f"To teach one word alone, add {option('word')}."
    refuse(problems, advice * (None in words and not only))
    return found


def identity(line: Example) -> tuple[str, str]:
    """What two rows share if they are one usage."""
    return " ".join(line.text[: line.start].split()), " ".join(line.text[line.start :].split())


def _pair(label: Any, number: int) -> tuple[Usage, str | None]:
    if not isinstance(label, Mapping):
        match label:
            case Usage() as usage, sense:
                return tidied(usage), as_text(plain(sense))
        raise wrong_type(f"Label {number}", label, "a dict, or a pair of a `Usage` and a sense")
    label = plain(label)
    if missing := {"lemma", "text", "sense"} - label.keys():
        raise InputError(f"Label {number} has no {min(missing)!r}. Give rows as `suggest` does.")
    lemma, text, pos, sense = (as_text(label.get(n)) for n in ("lemma", "text", "pos", "sense"))
    return tidied(Usage(lemma, text, "", pos, label.get("start"), label.get("end"), label)), sense


def _read(path: Path | Table) -> Iterator[tuple[str, Usage, str | None]]:
    if isinstance(path, Path) and path.suffix.lower() == ".xml":
        usages, gold = read_labelled(path)
        for usage in usages:
            answer = gold.get(item_name(usage.lemma, usage.pos), {}).get(str(usage.id), {})
            yield f"{path}, id {usage.id}", usage, heaviest(answer)
        return
    rows = [(where, row) for where, row in read_rows(path) if not all(map(is_blank, row.values()))]
    # A spreadsheet may have made dates of the user's ids, so rows go by their numbers.
    numbered = ((where, row | {"id": number}) for number, (where, row) in enumerate(rows))
    by_word = from_rows(numbered, GOLD_COLUMNS)
    senses = {
        int(n): heaviest(answer) for answers in by_word.values() for n, answer in answers.items()
    }
    placed, problems = {usage.place: usage for usage in read_usages(path)}, []
    for number, (where, row) in enumerate(rows):
        sense = senses[number]
        if where in placed and (usage := placed[where]).text:
            if _MISREAD_MARK in row:
                cells = {name: _mended(as_text(cell)) for name, cell in row.items()}
                usage = replace(
                    usage, lemma=_mended(usage.lemma), text=_mended(usage.text), row=cells
                )
                sense = sense and _mended(sense)
            yield where, usage, sense
        elif sense:
            problems.append(f"{where}: there is a label, but no text for it.")
    refuse(problems)


def _mended(cell: str) -> str:
    """The text that a spreadsheet misread as Windows-1252 or Latin-1; or what was typed there."""
    plain = cell.translate({0xF100 + byte: byte for byte in range(256)})  # LibreOffice's stand-ins
    try:
        return b"".join(c.encode("cp1252" if c > "\xff" else "latin-1") for c in plain).decode()
    except UnicodeError:
        return cell


def _unmarked(usage: Usage) -> Usage:
    """The usage with offsets in place of its brackets, if it has one pair."""
    if usage.start is not None or len(marks := list(_MARKED.finditer(usage.text))) != 1:
        return usage
    [mark] = marks
    text = usage.text[: mark.start()] + mark[1] + usage.text[mark.end() :]
    start, end = mark.start(), mark.start() + len(mark[1])
    return replace(usage, text=text, start=start, end=end, misplaced="")
