"""Which senses a gold standard or a system gives to each usage, and the key files that say so."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

from senseinduce.io.reading import read_lines
from senseinduce.runtime.errors import InputError
from senseinduce.runtime.files import PathLike, replacing

Answer = dict[str, float]  # sense -> positive weight; empty for an abstention
Labelling = dict[str, dict[str, Answer]]  # item, such as "bass.n" -> instance id -> answer
# The digit after the % is the part of speech; 5 marks an adjective that is another's satellite.
POS_OF_DIGIT = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_KEY = re.compile(r"([^%\s]+)%([1-5]):\d\d:\d\d:")


def item_name(lemma: str, pos: str = "") -> str:
    """What key files call a word: `bass.n`, or `bass` without a part of speech."""
    return f"{lemma}.{pos}" if lemma and pos else lemma


def heaviest(answer: Answer) -> str | None:
    """The answer's one sense, for the metrics that allow only one. The first wins a tie."""
    return max(answer, key=answer.__getitem__, default=None)


def answer_of(sense: str | None, scores: Answer | None = None) -> Answer:
    """A tag as an answer: weighted by `scores`, with `sense` as the heaviest whatever they say."""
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


def _has_unique_ids(labelling: Labelling) -> bool:
    return len(set().union(*labelling.values())) == sum(map(len, labelling.values()))


def read_key(path: PathLike) -> Labelling:
    """Read a key file. All-words keys, whose lines are `id sense-key ...`, are read too."""
    return collect(_answers(Path(path)))


def write_key(labelling: Labelling, path: PathLike, *, items: bool = True) -> None:
    """Write a key file, or without `items` an all-words one, which gives no weights.

    Abstentions get no line, as the official scorers expect, and blanks become underscores.
    """
    with replacing(Path(path)) as draft, draft.open("w", encoding="utf-8") as out:
        for item, answers in labelling.items():
            for instance, answer in answers.items():
                if answer and items:
                    print(_field(item), _field(instance), *_weighted(answer), file=out)
                elif answer:
                    top = max(answer.values())
                    best = (sense for sense, weight in answer.items() if weight == top)
                    print(_field(instance), *map(_field, best), file=out)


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


def parse_key(key: str) -> tuple[str, str] | None:
    """The lemma and the part of speech in a sense key, or None for any other string."""
    found = _KEY.match(key)
    return (found[1], POS_OF_DIGIT[found[2]]) if found else None
