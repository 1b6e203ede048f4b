"""Reading a labelling from whatever holds it: a key file, XML with its key, or a table."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from senseinduce.io.labelling import (
    Answer,
    Labelling,
    answer_of,
    collect,
    item_name,
    read_key,
    regroup,
)
from senseinduce.io.reading import read_rows, read_usages
from senseinduce.io.records import Usage
from senseinduce.io.tables import as_text, is_blank, roles
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note

Row = Mapping[str, Any]

# A clustered table keeps its gold column beside ours, so each side looks for its own first.
# `sense` among the predictions stands for ours, even where that has become `predicted_sense`.
GOLD_COLUMNS = ("senses", "gold_sense_id", "sense", "label")
PREDICTION_COLUMNS = ("sense", "predict_sense_id", "senses", "label")


def read_gold(path: PathLike, column: str | None = None, **reading: Any) -> Labelling:
    """Read gold labels. Usages that have none are left out."""
    gold = labelled(_read(Path(path), (column,) if column else GOLD_COLUMNS, **reading))
    _note_lookalikes(gold, path)
    return gold


def _note_lookalikes(gold: Labelling, path: PathLike) -> None:
    """Bass and bass may be meant apart, but are more often a slip that changes the score."""
    for names in (gold, *({s for a in answers.values() for s in a} for answers in gold.values())):
        firsts: dict[str, str] = {}
        for name in sorted(names):
            first = firsts.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
            if first != name:
                note(f"{path} has both {first!r} and {name!r}, which are scored as different.")
                return


def read_labelled(
    path: PathLike, key: PathLike | None = None, **reading: Any
) -> tuple[list[Usage], Labelling]:
    """Usages and their gold labels, which are in the same table, in `key`, or beside the XML."""
    usages = list(read_usages(path, **reading))
    if key is None and _is_xml(Path(path)):
        key = _key_beside(Path(path))
    if key is None:
        place = str(path)
        column = _column({name for usage in usages for name in usage.row}, GOLD_COLUMNS, place)
        gold = collect(
            (
                place,
                item_name(usage.lemma, usage.pos),
                str(usage.id),
                _weights(usage.row.get(column), f"{place}, id {usage.id}"),
            )
            for usage in usages
        )
    else:
        words = _unlabelled(usages, str(path))
        answers = regroup(read_gold(key), words)
        gold = {item: {i: answers.get(item, {}).get(i, {}) for i in words[item]} for item in words}
    if not (gold := labelled(gold)):
        raise InputError(f"No usage in {path} has a label{f' in {key}' if key else ''}.")
    return usages, gold


def read_predictions(path: PathLike, column: str | None = None, **reading: Any) -> Labelling:
    """Read a system's answers, abstentions included."""
    return _read(Path(path), (column,) if column else PREDICTION_COLUMNS, **reading)


def labelled(labelling: Labelling) -> Labelling:
    """The labelling without its abstentions."""
    return {
        item: kept
        for item, answers in labelling.items()
        if (kept := {instance: answer for instance, answer in answers.items() if answer})
    }


def is_key_file(path: PathLike) -> bool:
    """Whether the name is a key file's: `gold.key`, `gold.key.txt`, `answers.txt.gz`."""
    suffixes = [s for s in Path(path).suffixes if s not in {".gz", ".bz2", ".xz", ".zst"}]
    return bool(suffixes) and suffixes[-1].lower() in {".key", ".txt"}


def from_rows(rows: Iterable[tuple[str, Row]], columns: tuple[str, ...]) -> Labelling:
    """Gather (place, row) pairs, taking the answers from the first of `columns` that they have."""
    rows = [(place, row) for place, row in rows if not all(map(is_blank, row.values()))]
    if not rows:
        return {}
    present = {name for _, row in rows for name in row}
    column = _column(present, columns, rows[0][0])
    # Our scores are about our sense, and say nothing of a user's own column.
    is_ours = column == _ours("sense", present) and columns != GOLD_COLUMNS
    return collect(_answers(rows, column, _ours("scores", present) if is_ours else None))


def _ours(name: str, present: set[str]) -> str:
    """What `write_tags` last called a column, which it prefixes where a table has the name."""
    while f"predicted_{name}" in present:
        name = f"predicted_{name}"
    return name


def _column(present: set[str], columns: tuple[str, ...], place: str) -> str:
    """The first of `columns` that a table has, in any letter case."""
    ours = _ours("sense", present)
    if columns == PREDICTION_COLUMNS:
        columns = (ours, *columns[1:])
    elif columns == GOLD_COLUMNS and "predicted_label" in present:  # `label` is the user's
        columns = tuple(name for name in columns if name != ours)
    spelled = {name.strip().lower(): name for name in sorted(present)} | {n: n for n in present}
    if column := next((spelled[name] for name in columns if name in spelled), None):
        return column
    raise InputError(
        f"{place}: no field holds the senses. Expected one of {', '.join(columns)}; "
        f"found {', '.join(sorted(present))}."
    )


def _read(path: Path, columns: tuple[str, ...], **reading: Any) -> Labelling:
    if is_key_file(path) and not reading.get("format"):
        return read_key(path)
    if _is_xml(path):
        return read_labelled(path)[1]
    return from_rows(read_rows(path, **reading), columns)


def _is_xml(path: Path) -> bool:
    return path.suffix.lower() == ".xml"


def _key_beside(path: Path) -> Path:
    """The key file that goes with an XML file: `X.gold.key.txt` for `X.data.xml`."""
    stem = path.stem.removesuffix(".data")
    keys = [path.with_name(stem + ending) for ending in (".gold.key.txt", ".key.txt", ".key")]
    if key := next((key for key in keys if key.exists()), None):
        return key
    raise InputError(f"{path} has no key. Put it beside the file, as {keys[0].name}.")


def _unlabelled(usages: list[Usage], place: str) -> Labelling:
    return collect((place, item_name(u.lemma, u.pos), str(u.id), {}) for u in usages)


def _answers(
    rows: list[tuple[str, Row]], column: str, weights: str | None
) -> Iterator[tuple[str, str, str, Answer]]:
    are_named = any(not is_blank(row.get(roles(tuple(row)).get("lemma", ""))) for _, row in rows)
    for number, (place, row) in enumerate(rows, 1):
        names = roles(tuple(row))
        lemma, pos, instance = (
            _name(row[names[role]]) if role in names else "" for role in ("lemma", "pos", "id")
        )
        answer = _weights(row.get(column), f"{place}, field {column!r}")
        if answer and are_named and not lemma:
            raise InputError(f"{place}: the lemma is missing. Give it in every row, or in none.")
        if weights and len(answer) == 1:
            scores = _weights(row.get(weights), f"{place}, field {weights!r}")
            answer = answer_of(next(iter(answer)), scores)
        yield place, item_name(lemma, pos), instance or str(number), answer


def _name(cell: Any) -> str:
    return normalize("NFC", as_text(cell).strip())


def _weights(cell: Any, place: str) -> Answer:
    """A cell as an answer: a label, a list of labels, or labels with weights; or JSON of those."""
    try:
        if isinstance(cell, str) and cell.startswith(("{", "[")):
            cell = json.loads(cell)
        if not isinstance(cell, dict):
            cell = dict.fromkeys(cell if isinstance(cell, list) else [cell], 1.0)
        weights = {
            _name(sense): float(weight)
            for sense, weight in cell.items()
            if weight and not is_blank(sense)
        }
        if all(0 < weight < math.inf for weight in weights.values()):
            return weights
    except TypeError, ValueError, OverflowError, RecursionError:
        pass
    raise InputError(
        f'{place}: expected a sense, or senses with weights from 0 up such as {{"fish": 0.8}}, '
        f"but found {cell!r:.80}."
    )
