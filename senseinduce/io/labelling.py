"""Which senses a gold standard or a system gives to each usage: in key files, XML or tables."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from unicodedata import normalize

from senseinduce.io.files import extensions, find_files
from senseinduce.io.frames import Tabular
from senseinduce.io.given import path_or_table
from senseinduce.io.memory import Table
from senseinduce.io.outputs import KEYS, Output
from senseinduce.io.reading import read_lines, read_rows, read_usages
from senseinduce.io.records import Usage
from senseinduce.io.tables import as_text, is_blank, is_graph_table, roles
from senseinduce.io.usage_graphs import NOISE, clusters_of, split_lemma
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note

Answer = dict[str, float]  # sense -> positive weight; empty for an abstention
Labelling = dict[str, dict[str, Answer]]  # item, such as "bass.n" -> instance id -> answer
# The digit after the % is the part of speech; 5 marks an adjective that is another's satellite.
POS_OF_DIGIT = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_KEY = re.compile(r"([^%\s]+)%([1-5]):\d\d:\d\d:")
Row = Mapping[str, Any]

# A clustered table keeps its gold column beside ours, so each side looks for its own first.
# `sense` among the predictions stands for ours, even where that has become `predicted_sense`.
GOLD_COLUMNS = ("senses", "gold_sense_id", "sense", "label", "cluster")
PREDICTION_COLUMNS = ("sense", "predict_sense_id", "senses", "label", "cluster")


def item_name(lemma: str, pos: str = "") -> str:
    """Return what key files call the word `lemma`, whose part of speech is `pos`.

    >>> item_name("bass", "n"), item_name("bass")
    ('bass.n', 'bass')
    """
    return f"{lemma}.{pos}" if lemma and pos else lemma


def heaviest(answer: Answer) -> str | None:
    """The answer's one sense, for the metrics that allow only one. The first wins a tie."""
    return max(answer, key=answer.__getitem__, default=None)


def answer_of(sense: str | None, scores: Answer | None = None) -> Answer:
    """Return a tag as an answer: weighted by `scores`, with `sense` heaviest whatever they say.

    >>> answer_of("fish", {"fish": 0.4, "music": 0.6})
    {'fish': 0.6, 'music': 0.6}
    """
    if sense is None:
        return {}
    others = {name: weight for name, weight in (scores or {}).items() if weight > 0}
    top = max(others.values(), default=1.0)
    others.pop(sense, None)
    return {sense: top, **others}


def collect(answers: Iterable[tuple[str, str, str, Answer]]) -> Labelling:
    """Gather (place, item, id, answer) into a labelling. An id may repeat, but not disagree."""
    labelling: Labelling = {}
    for place, item, instance, answer in answers:
        if labelling.setdefault(item, {}).setdefault(instance, answer) != answer:
            raise InputError(
                f"{place}: the id {instance!r} already has another answer. "
                "Give each usage of a word its own id."
            )
    return labelling


def regroup(predictions: Labelling, gold: Labelling) -> Labelling:
    """File the predictions under the gold standard's items.

    Systems name items in their own way, or not at all. Where ids are unique, the id alone says
    which usage is meant; where each word numbers its own, the lemma has to agree as well.
    """
    by_id = _has_unique_ids(gold) and _has_unique_ids(predictions)

    def address(item: str, instance: str) -> tuple[str, str]:
        return "" if by_id else (item.rpartition(".")[0] or item).casefold(), instance

    homes = {address(item, instance): item for item in gold for instance in gold[item]}
    regrouped: Labelling = {}
    for item, answers in predictions.items():
        for instance, answer in answers.items():
            settled = item in gold and not by_id
            home = item if settled else homes.get(address(item, instance), item)
            regrouped.setdefault(home, {})[instance] = answer
    return regrouped


def read_key(path: PathLike) -> Labelling:
    """Return the labelling in the key file at `path`: `item id sense`, or `id sense-key` a line.

    >>> write_key({"bass.n": {"1": {"fish": 1}}}, "gold.key")
    >>> read_key("gold.key")
    {'bass.n': {'1': {'fish': 1.0}}}
    """
    return collect(_answers(Path(path)))


def write_key(
    labelling: Labelling, path: PathLike, *, items: bool = True, replace: bool = False
) -> None:
    """Write a key file, with blanks as underscores.

    Args:
        labelling: Its abstentions get no line, as the official scorers expect.
        path: The file.
        items: False writes an all-words key, which gives no items and no weights.
        replace: Overwrites a file that is not an unchanged output of senseinduce.

    >>> write_key({"bass.n": {"1": {"fish": 0.8, "music": 0.2}}}, "answers.key")
    """
    write_answers(labelling, Output(path, KEYS, replace=replace), items)


def write_answers(labelling: Labelling, output: Output, items: bool = True) -> None:
    with output.draft() as draft, draft.open("w", encoding="utf-8") as out:
        for item, answers in labelling.items():
            for instance, answer in answers.items():
                if answer and items:
                    print(_field(item), _field(instance), *_weighted(answer), file=out)
                elif answer:
                    top = max(answer.values())
                    best = (sense for sense, weight in answer.items() if weight == top)
                    print(_field(instance), *map(_field, best), file=out)


def parse_key(key: str) -> tuple[str, str] | None:
    """The lemma and the part of speech in a sense key, or None for any other string."""
    found = _KEY.match(key)
    return (found[1], POS_OF_DIGIT[found[2]]) if found else None


def read_gold(
    path: PathLike | Tabular | Table, column: str | None = None, **reading: Any
) -> Labelling:
    """Return gold labels. Usages that have none are left out.

    Args:
        path: A key file, a table or a data frame, XML with its key beside it, or word usage graphs.
        column: The table's column of senses, where it has none of the usual names.
        **reading: `encoding` and `format`, as in `Index.build`.

    >>> _ = Path("gold.csv").write_text("lemma,id,sense\\nbass,1,fish")
    >>> read_gold("gold.csv")
    {'bass': {'1': {'fish': 1.0}}}
    """
    source = path_or_table(path, "The gold standard", column or "sense")
    gold = labelled(_read(source, (column,) if column else GOLD_COLUMNS, **reading))
    _note_lookalikes(gold, source)
    return gold


def read_labelled(
    path: PathLike | Tabular | Table, key: PathLike | None = None, **reading: Any
) -> tuple[list[Usage], Labelling]:
    """Return usages and their gold labels.

    Args:
        path: A table or a data frame of usages, XML, or word usage graphs.
        key: The key file, unless the labels are in the table or beside the XML.
        **reading: `text_field`, `encoding` and `format`, as in `Index.build`.

    >>> _ = Path("gold.csv").write_text("lemma,text,sense\\nbass,A bass swam.,fish")
    >>> usages, gold = read_labelled("gold.csv")
    """
    path = path_or_table(path, "What holds the labels", reading.get("text_field", "text"))
    usages = list(read_usages(path, **reading))
    if key is None and isinstance(path, Path) and path.suffix.lower() == ".xml":
        key = _key_beside(path)
    present = {name for usage in usages for name in usage.row}
    if key is None and isinstance(path, Path) and _has_clusters_apart(present):
        gold = _of_graphs(path)
    elif key is None:
        column = _column(present, GOLD_COLUMNS, str(path))
        weights = [weights_in(u.row.get(column), f"{path}, id {u.id}") for u in usages]
        gold = _of_usages(usages, weights, path)
    else:
        words = _of_usages(usages, [{}] * len(usages), path)
        answers = regroup(read_gold(key), words)
        gold = {item: {i: answers.get(item, {}).get(i, {}) for i in words[item]} for item in words}
    if not (gold := labelled(gold)):
        raise InputError(f"No usage in {path} has a label{f' in {key}' if key else ''}.")
    return usages, gold


def read_predictions(
    path: PathLike | Tabular | Table, column: str | None = None, **reading: Any
) -> Labelling:
    """Return a system's answers, abstentions included. The arguments are those of `read_gold`.

    >>> si.write_tags(senses.tag("We caught a bass."), "tags.csv")
    >>> list(read_predictions("tags.csv"))
    ['bass']
    """
    source = path_or_table(path, "What holds the predictions", column or "sense")
    return _read(source, (column,) if column else PREDICTION_COLUMNS, **reading)


def labelled(labelling: Labelling) -> Labelling:
    """The labelling without its abstentions."""
    return {
        item: kept
        for item, answers in labelling.items()
        if (kept := {instance: answer for instance, answer in answers.items() if answer})
    }


def is_key_file(path: PathLike) -> bool:
    """Whether the name is a key file's: `gold.key`, `gold.key.txt`, `answers.txt.gz`."""
    return extensions(Path(path))[0] in (".key", ".txt")


def from_rows(rows: Iterable[tuple[str, Row]], columns: tuple[str, ...]) -> Labelling:
    """Gather (place, row) pairs, taking the answers from the first of `columns` that they have."""
    rows = [(place, row) for place, row in rows if not all(map(is_blank, row.values()))]
    if not rows:
        return {}
    present = {name for _, row in rows for name in row}
    column = _column(present, columns, rows[0][0])
    # Our scores are about our sense, and say nothing of a user's own column.
    is_ours = column == our_column("sense", present) and columns != GOLD_COLUMNS
    return collect(_table_answers(rows, column, our_column("scores", present) if is_ours else None))


def _has_unique_ids(labelling: Labelling) -> bool:
    return len(set().union(*labelling.values())) == sum(map(len, labelling.values()))


def _answers(path: Path) -> Iterator[tuple[str, str, str, Answer]]:
    for number, line in enumerate(read_lines(path), 1):
        place = f"{path}, line {number}"
        fields = normalize("NFC", line).partition("!!")[0].split()  # !! opens a comment
        if not fields:
            continue
        if len(fields) == 1:
            raise InputError(f"{place}: expected `item id sense`, but found only {fields[0]!r}.")
        if word := parse_key(fields[1]):
            fields.insert(0, item_name(*word))
        weights = (_sense_and_weight(field, place) for field in fields[2:])
        yield place, fields[0], fields[1], {sense: weight for sense, weight in weights if weight}


def _sense_and_weight(field: str, place: str) -> tuple[str, float]:
    sense, _, suffix = field.rpartition("/")
    try:
        weight = float(suffix.replace(",", "."))
    except ValueError:
        return field, 1.0  # a label may hold a slash
    if not sense:
        return field, 1.0
    if not 0 <= weight < math.inf:
        raise InputError(f"{place}: the weight in {field!r} must be a number from 0 up.")
    return sense, weight


def _weighted(answer: Answer) -> list[str]:
    if set(answer.values()) == {1} and not any("/" in sense for sense in answer):
        return [_field(sense) for sense in answer]
    return [f"{_field(sense)}/{weight:.12g}" for sense, weight in answer.items()]


def _field(text: str) -> str:
    return re.sub(r"\s", "_", text) or "_"


def _note_lookalikes(gold: Labelling, path: Path | Table) -> None:
    """Bass and bass may be meant apart, but are more often a slip that changes the score."""
    for names in (gold, *({s for a in answers.values() for s in a} for answers in gold.values())):
        firsts: dict[str, str] = {}
        for name in sorted(names):
            first = firsts.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
            if first != name:
                note(f"{path} has both {first!r} and {name!r}, which are scored as different.")
                return


def our_column(name: str, present: set[str]) -> str:
    """What `write_tags` last called a column, which it prefixes where a table has the name."""
    while f"predicted_{name}" in present:
        name = f"predicted_{name}"
    return name


def _column(present: set[str], columns: tuple[str, ...], place: str) -> str:
    """The first of `columns` that a table has, in any letter case."""
    ours = our_column("sense", present)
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


def _read(path: Path | Table, columns: tuple[str, ...], **reading: Any) -> Labelling:
    if isinstance(path, Table):
        return from_rows(path.placed(path.naming_words()), columns)
    if is_key_file(path) and not reading.get("format"):
        return read_key(path)
    if path.suffix.lower() == ".xml":
        return read_labelled(path)[1]
    rows = list(read_rows(path, **reading))
    if columns == GOLD_COLUMNS and rows and _has_clusters_apart(set(rows[0][1])):
        return _of_graphs(path)
    return from_rows(rows, columns)


def _has_clusters_apart(present: set[str]) -> bool:
    has_senses = not {name.strip().lower() for name in present}.isdisjoint(GOLD_COLUMNS)
    return is_graph_table(present) and not has_senses


def _of_graphs(path: Path) -> Labelling:
    """The gold of word usage graphs. A word that has no clusters is unlabelled."""
    gold: Labelling = {}
    for file in find_files([path], None):
        usages = list(read_usages(file))
        for name in {as_text(u.row[roles(tuple(u.row))["lemma"]]).strip() for u in usages}:
            if file.path and (clusters := clusters_of(file.path, name)):
                answers = from_rows(read_rows(clusters), ("cluster",)).get("", {})
                for u in usages:
                    if u.lemma == split_lemma(name)[0] and (answer := answers.get(str(u.id))):
                        gold.setdefault(item_name(u.lemma, u.pos), {})[str(u.id)] = answer
    if not gold:
        raise InputError(
            f"{path} has no gold senses. Those of data/WORD/uses.csv belong in "
            "clusters/opt/WORD.csv, beside the folder data."
        )
    return gold


def _key_beside(path: Path) -> Path:
    """The key file that goes with an XML file: `X.gold.key.txt` for `X.data.xml`."""
    stem = path.stem.removesuffix(".data")
    keys = [path.with_name(stem + ending) for ending in (".gold.key.txt", ".key.txt", ".key")]
    if key := next((key for key in keys if key.exists()), None):
        return key
    raise InputError(f"{path} has no key. Put it beside the file, as {keys[0].name}.")


def _of_usages(usages: list[Usage], answers: list[Answer], path: Path | Table) -> Labelling:
    pairs = zip(usages, answers, strict=True)
    return collect((str(path), item_name(u.lemma, u.pos), str(u.id), a) for u, a in pairs)


def _table_answers(
    rows: list[tuple[str, Row]], column: str, weights: str | None
) -> Iterator[tuple[str, str, str, Answer]]:
    are_named = any(not is_blank(row.get(roles(tuple(row)).get("lemma", ""))) for _, row in rows)
    for number, (place, row) in enumerate(rows, 1):
        names = roles(tuple(row))
        lemma, pos, instance = (
            _name(row[names[role]]) if role in names else "" for role in ("lemma", "pos", "id")
        )
        answer = weights_in(row.get(column), f"{place}, field {column!r}")
        if column.strip().lower() == "cluster":
            answer.pop(NOISE, None)
        if is_graph_table(row):  # its tokens' tags differ, and it is one word
            lemma, pos = split_lemma(lemma)[0], ""
        if answer and are_named and not lemma:
            raise InputError(f"{place}: the lemma is missing. Give it in every row, or in none.")
        if weights and len(answer) == 1:
            scores = weights_in(row.get(weights), f"{place}, field {weights!r}")
            answer = answer_of(next(iter(answer)), scores)
        yield place, item_name(lemma, pos), instance or str(number), answer


def _name(cell: Any) -> str:
    return normalize("NFC", as_text(cell).strip())


def weights_in(cell: Any, place: str) -> Answer:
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
