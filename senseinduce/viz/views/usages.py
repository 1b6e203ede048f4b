"""Views of the sampled usages: the senses' shares by a metadata field, and a map of dots."""

import numpy as np

from senseinduce.analysis.shares import fields_of, senses_by_value
from senseinduce.corpus.fields import Field, field_of
from senseinduce.corpus.values import Date, fold
from senseinduce.runtime.arrays import Array
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import counted, option
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, PAPER, colours_of
from senseinduce.viz.scene import Box, Dots, Label, Scene
from senseinduce.viz.text import percent, short
from senseinduce.viz.views.parts import MOST_SENSES, Pill, captioned, hint_of, legend

_ROWS = 20
_ROW, _WIDTH = 26, 420
_SIZE = np.array([560, 420])
_MOST_DOTS = 3000


def shares(word: Word, by: str) -> Scene:
    if not word.usages:
        raise SettingError(
            f"{word.name!r} keeps no usages to count by {by!r}. Leave out {option('by')}."
        )
    fields = fields_of(word)
    is_by_document = fold(by) == "document" and "document" not in map(fold, fields)
    field = field_of("id" if is_by_document else by, word.documents)
    if not any(field.counts):
        raise SettingError(
            f"The documents of {word.name!r} have no field {by!r}. "
            f"Give {option('by')} one of: {', '.join([*fields, 'document'])}."
        )
    by_value = {v: tally.sum(axis=1) for v, tally in senses_by_value(word, field.name).items()}
    row_of = _rows(field, {v: int(tally.sum()) for v, tally in by_value.items() if tally.any()})
    names = list(dict.fromkeys(row_of.values()))
    counts = np.zeros((len(names), len(word.senses)), int)
    for value, name in row_of.items():
        counts[names.index(name)] += by_value[value].astype(int)

    scene = Scene(f"The senses of {word.name} by {by}", colours_of(word))
    for row, (name, tally) in enumerate(zip(names, counts.tolist(), strict=True)):
        x, y, total = 0.0, _ROW * row, sum(tally)
        scene.add(
            Label(-10, y, short(name), 11, anchor="end"),
            Label(_WIDTH + 8, y, counted(total, "usage"), 9, MUTED),
        )
        for sense, count in zip(word.senses, tally, strict=True):
            if count:
                colour, width = scene.colours[sense.id], _WIDTH * count / total
                share = percent(count / total)
                figure = [Label(x + width / 2, y, share, 9, colour.on_solid, anchor="middle")]
                scene.add(
                    Box(x, y - 10.5, width, 21, colour.solid, PAPER),
                    *figure * (width > 28),
                    sense=sense.id,
                    hint=f"{name}: {count:,} of {total:,} are {sense.id} ({sense.label})",
                )
                x += width
    legend(word.senses[:MOST_SENSES], scene, scene.bounds[2] + 26, 0)
    return captioned(scene, word, f"shares of its sampled usages by {short(by)}")


def usage_map(word: Word) -> Scene:
    assert word.usages
    senses = word.senses[:MOST_SENSES]
    labels = word.sense_of(word.usages.clusters[:_MOST_DOTS])
    is_shown = (labels >= 0) & (labels < len(senses))
    points, labels = word.usages.points[:_MOST_DOTS][is_shown].astype(float), labels[is_shown]
    points -= points.min(axis=0)
    points *= (_SIZE / np.maximum(points.max(axis=0), 1)).min()

    scene = Scene(f"The usages of {word.name}", colours_of(word))
    radius = float(np.clip(60 / len(points) ** 0.45, 2, 5))
    groups = [(sense, points[labels == number]) for number, sense in enumerate(senses)]
    groups = [(sense, members) for sense, members in groups if len(members)]
    for sense, members in groups:
        dots = Dots(members, radius, scene.colours[sense.id].solid, 0.55)
        scene.add(dots, sense=sense.id, hint=hint_of(sense))
    taken: list[tuple[Array, Array]] = []
    for sense, members in groups:
        pill = Pill(sense.label.split(", ")[0], 11, is_hub=True)
        extent = np.array(pill.extent)
        spot = np.median(members, axis=0) - [0, 1.4 * extent[1] * (len(members) < 200)]
        while any((np.abs(spot - at) < (extent + size) / 2 + 2).all() for at, size in taken):
            spot[1] += 4
        taken.append((spot, extent))
        pill.add_to(scene, spot[0], spot[1], sense, hint_of(sense))
    legend(senses, scene, scene.bounds[2] + 30, 10)
    subject = f"{counted(len(points), 'usage')}, placed by their clusters and their words"
    return captioned(scene, word, subject)


def _rows(field: Field, counts: dict[str, int]) -> dict[str, str]:
    """Each value's row, in order: numbers and dates rising, in ranges if many; others by count."""
    values = {text: field.value(text) for text in sorted(counts, key=lambda t: (-counts[t], t))}
    dates = {text: value for text, value in values.items() if isinstance(value, Date)}
    numbers = {text: value for text, value in values.items() if isinstance(value, int | float)}
    days = {text: str(dates[text]) for text in sorted(dates, key=dates.__getitem__)}
    length = next((n for n in (10, 7) if len({day[:n] for day in days.values()}) <= _ROWS), 4)
    periods = _ranges(list(dict.fromkeys(day[:length] for day in days.values())))
    rows = {text: periods[day[:length]] for text, day in days.items()}
    rows |= _ranges(sorted(numbers, key=numbers.__getitem__))
    others = [text for text, value in values.items() if text not in rows and value is not None]
    rows |= {text: text for text in others[:_ROWS]}
    rows |= dict.fromkeys(others[_ROWS:], f"({counted(len(others) - _ROWS, 'other')})")
    return rows | {text: "(none)" for text, value in values.items() if value is None}


def _ranges(rising: list[str]) -> dict[str, str]:
    step = -(-len(rising) // _ROWS) or 1
    runs = [rising[start : start + step] for start in range(0, len(rising), step)]
    return {value: "–".join(dict.fromkeys([run[0], run[-1]])) for run in runs for value in run}
