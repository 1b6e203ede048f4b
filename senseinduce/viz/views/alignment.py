"""Induced senses beside the WordNet senses that they match, or in a narrow scene above them."""

from collections.abc import Sequence

from senseinduce.senses.sense import Match, Sense
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, RULE, TEXT, colours_of
from senseinduce.viz.scene import NARROW, SMALL, Box, Curve, Label, Scene, ShapeGroup
from senseinduce.viz.views.parts import (
    LEADING,
    MOST_SENSES,
    captioned,
    footnote,
    height_of,
    hint_of,
    link,
    moved,
    paragraph,
    sense_name,
    summary,
)

_UNSEEN = 4
_SENSE, _SPAN, _SYNSET = 210, 84, 330  # the widths of the columns
_INDENT = 44  # of a synset in a narrow scene
_PADDING, _GAP = 9, 10


def alignment(word: Word, is_narrow: bool = False) -> Scene:
    scene = Scene(f"{word.name} and WordNet", colours_of(word), is_narrow)
    matches: dict[str, list[Sense]] = {}
    for sense in word.senses[:MOST_SENSES]:
        matches.setdefault(sense.wordnet.key if sense.wordnet else "", []).append(sense)
    unmatched = matches.pop("", [])
    left = _INDENT if is_narrow else _SENSE + _SPAN
    if not is_narrow:
        scene.add(
            Label(0, -14, "Induced", 11, MUTED, True), Label(left, -14, "WordNet", 11, MUTED, True)
        )
    y = 0.0
    for senses in matches.values():
        y = (_add_stacked if is_narrow else _add_side_by_side)(scene, senses, y) + 1.6 * _GAP
    for sense in unmatched:
        scene.groups.append(card := _sense_card(scene, sense, y))
        middle = _bottom(card) + 12 if is_narrow else (y + _bottom(card)) / 2
        x = _INDENT if is_narrow else _SENSE + 8
        scene.add(Label(x, middle, "candidate new sense", SMALL, MUTED), sense=sense.id)
        y = scene.bounds[3] + _GAP
    if unseen := word.unseen:  # in rows of their own, or they would read as the new senses' matches
        scene.add(Label(left, y + 10, "Matched by no induced sense", 11, MUTED, True))
        y += 24
        for synset in unseen[:_UNSEEN]:
            scene.groups.append(card := _synset_card(scene, synset, [], y))
            y = _bottom(card) + _GAP
        if rest := unseen[_UNSEEN:]:
            scene.add(Label(left + _PADDING, y + 4, f"and {len(rest)} more", SMALL, MUTED))
    if word.senses[MOST_SENSES:]:
        footnote(scene, summary(word))
    return captioned(scene, word, "its senses and WordNet's; a link is as thick as its fit")


def _add_side_by_side(scene: Scene, senses: list[Sense], top: float) -> float:
    """Senses that match one synset. Returns where they end."""
    synset = _match(senses[0])
    stack = sum(_bottom(_sense_card(scene, sense, 0)) + _GAP for sense in senses) - _GAP
    height = _bottom(_synset_card(scene, synset, senses, 0))
    middle = top + max(stack, height) / 2
    y = middle - stack / 2
    for sense in senses:
        card = _sense_card(scene, sense, y)
        level, colour = (y + _bottom(card)) / 2, scene.colours[sense.id].solid
        scene.add(
            link((_SENSE, level), (_SENSE + _SPAN, middle), colour, _thickness(sense)),
            Label(
                _SENSE + 6, level + (13 if middle < level - 1 else -13), _fit(sense), SMALL, MUTED
            ),
            sense=sense.id,
        )
        scene.groups.append(card)
        y = _bottom(card) + _GAP
    scene.groups.append(_synset_card(scene, synset, senses, middle - height / 2))
    return 2 * middle - top


def _add_stacked(scene: Scene, senses: list[Sense], y: float) -> float:
    """As above, but each sense has the synset under it."""
    for sense in senses:
        card, colour = _sense_card(scene, sense, y), scene.colours[sense.id].solid
        x, top = _INDENT + 16, _bottom(card)
        scene.add(
            Curve("ML", [(x, top), (x, top + 22)], None, colour, _thickness(sense)),
            Label(x + 12, top + 11, _fit(sense), SMALL, MUTED),
            sense=sense.id,
        )
        scene.groups += [card, _synset_card(scene, _match(sense), [sense], top + 22)]
        y = _bottom(scene.groups[-1]) + _GAP
    return y


def _sense_card(scene: Scene, sense: Sense, top: float) -> ShapeGroup:
    colour, width = scene.colours[sense.id], NARROW if scene.is_narrow else _SENSE
    lines = sense_name(scene, sense, 0, 0, width - 2 * _PADDING)
    shapes = _card(lines, 0, top, width, colour.tint, colour.solid)
    return ShapeGroup(shapes, sense.id, hint=hint_of(sense))


def _synset_card(scene: Scene, synset: Match, senses: list[Sense], top: float) -> ShapeGroup:
    ids = [sense.id for sense in senses]
    left, width = (_INDENT, NARROW - _INDENT) if scene.is_narrow else (_SENSE + _SPAN, _SYNSET)
    colour = scene.colours[ids[0] if len(ids) == 1 else None]
    key = Label(0, 0, synset.key, SMALL, colour.ink if ids else MUTED, True)
    lines = paragraph(key, width - 2 * _PADDING, most=2)
    gloss = Label(0, height_of(lines) + 1, synset.gloss, 11, TEXT if ids else MUTED)
    lines += paragraph(gloss, width - 2 * _PADDING, most=4)
    shapes = _card(lines, left, top, width, colour.tint, colour.solid if ids else RULE)
    return ShapeGroup(shapes, next(iter(ids), None), hint=synset.gloss, shared_by=ids)


def _card(
    lines: Sequence[Label], left: float, top: float, width: float, fill: str, stroke: str
) -> list[Box | Label]:
    box = Box(left, top, width, height_of(lines) + 2 * _PADDING, fill, stroke, 8)
    return [box, *moved(lines, left + _PADDING, top + _PADDING + LEADING * lines[0].size / 2)]


def _bottom(card: ShapeGroup) -> float:
    return card.shapes[0].bounds[3]


def _match(sense: Sense) -> Match:
    assert sense.wordnet
    return sense.wordnet


def _fit(sense: Sense) -> str:
    return f"{_match(sense).score:.2f}"


def _thickness(sense: Sense) -> float:
    return 1.5 + 7 * min(max(_match(sense).score, 0), 1)
