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
from senseinduce.viz.scene import NARROW, SMALL, Box, Dots, Label, Scene, Shape, width_of
from senseinduce.viz.text import clean, percent, short
from senseinduce.viz.views.parts import (
    MOST_SENSES,
    badge,
    captioned,
    footnote,
    height_of,
    hint_of,
    legend,
    moved,
    paragraph,
    sense_name,
    summary,
)

_ROWS = 20
_ROW, _WIDTH, _NAMES = 26, 420, 140  # of the bars, and of the values beside them
_NAME = 190  # the width of a sense's name on the map
_MOST_NAMES = 6  # more would cover the dots
_SIZE = np.array([560, 420])
_MOST_DOTS = 3000


def shares(word: Word, by: str, is_narrow: bool = False) -> Scene:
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

    scene = Scene(f"The senses of {word.name} by {by}", colours_of(word), is_narrow)
    legend(word.senses[:MOST_SENSES], scene, 0, 0)
    y = scene.bounds[3] + 26
    left = 0 if is_narrow else min(max(width_of(clean(name), 11) for name in names), _NAMES) + 10
    for name, tally in zip(names, counts.tolist(), strict=True):
        total = counted(sum(tally), "usage")
        if is_narrow:
            lines = paragraph(Label(0, y, name, 11), NARROW - 90, most=3)
            scene.add(*lines, Label(NARROW, y, total, SMALL, MUTED, anchor="end"))
            y += height_of(lines) + 6
            _add_bar(scene, word, name, tally, 0, y, NARROW)
            y += _ROW
        else:
            lines = paragraph(Label(left - 10, y, name, 11, anchor="end"), _NAMES, most=3)
            scene.add(*lines, Label(left + _WIDTH + 8, y, total, SMALL, MUTED))
            _add_bar(scene, word, name, tally, left, y, _WIDTH)
            y += _ROW + height_of(lines[1:])
    if rest := word.senses[MOST_SENSES:]:
        footnote(scene, f"In pale grey: the smallest {counted(len(rest), 'sense')}")
    return captioned(scene, word, f"shares of its sampled usages by {short(by)}")


def _add_bar(
    scene: Scene, word: Word, name: str, tally: list[int], x: float, y: float, length: float
) -> None:
    total = sum(tally)
    for rank, (sense, count) in enumerate(zip(word.senses, tally, strict=True)):
        if count:
            colour = scene.colours[sense.id if rank < MOST_SENSES else None]
            width = length * count / total
            share = percent(count / total)
            figure = [Label(x + width / 2, y, share, SMALL, colour.on_solid, anchor="middle")]
            scene.add(
                Box(x, y - 10.5, width, 21, colour.solid, PAPER),
                *figure * (width > 30),
                sense=sense.id,
                hint=f"{name}: {count:,} of {total:,} are {sense.id} ({sense.label})",
            )
            x += width


def usage_map(word: Word, is_narrow: bool = False) -> Scene:
    assert word.usages
    senses = word.senses[:MOST_SENSES]
    labels = word.sense_of(word.usages.clusters[:_MOST_DOTS])
    is_shown = (labels >= 0) & (labels < len(senses))
    points, labels = word.usages.points[:_MOST_DOTS][is_shown].astype(float), labels[is_shown]
    points -= points.min(axis=0)
    size = np.array([NARROW - 22] * 2) if is_narrow else _SIZE
    points *= (size / np.maximum(points.max(axis=0), 1)).min()

    scene = Scene(f"The usages of {word.name}", colours_of(word), is_narrow)
    radius = float(np.clip(60 / len(points) ** 0.45, 2, 5)) * (0.7 if is_narrow else 1)
    groups = [(sense, points[labels == number]) for number, sense in enumerate(senses)]
    groups = [(sense, members) for sense, members in groups if len(members)]
    for sense, members in groups:
        dots = Dots(members, radius, scene.colours[sense.id].solid, 0.55)
        scene.add(dots, sense=sense.id, hint=hint_of(sense))
    is_numbered = is_narrow or len(senses) > _MOST_NAMES
    taken: list[tuple[Array, Array]] = []
    for sense, members in groups:
        name = sense_name(scene, sense, 0, 0, _NAME, "middle")
        widest = max(width_of(line.text, line.size, True) for line in name)
        extent = np.array([22, 18] if is_numbered else [widest + 14, height_of(name) + 7])
        spot = np.median(members, axis=0) - [0, (extent[1] / 2 + 16) * (len(members) < 200)]
        spot[0] = np.clip(spot[0], extent[0] / 2 - 11, size[0] + 11 - extent[0] / 2)
        while any((np.abs(spot - at) < (extent + other) / 2 + 2).all() for at, other in taken):
            spot[1] += 4
        taken.append((spot, extent))
        (x, y), (width, height), colour = spot.tolist(), extent.tolist(), scene.colours[sense.id]
        card = Box(x - width / 2, y - height / 2, width, height, colour.tint, colour.solid, 8)
        named: list[Shape] = [card, *moved(name, x, y - height_of(name[1:]) / 2)]
        shapes = badge(scene, sense, x, y) if is_numbered else named
        scene.add(*shapes, sense=sense.id, hint=hint_of(sense))
    placed = {sense.id for sense, _ in groups}
    left, _, _, bottom = scene.bounds
    legend([s for s in senses if is_numbered or s.id not in placed], scene, left, bottom + 18)
    if word.senses[MOST_SENSES:]:
        footnote(scene, summary(word))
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
