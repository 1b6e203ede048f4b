"""Induced senses beside the WordNet senses that they match."""

import textwrap

from senseinduce.senses.sense import Match, Sense
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, RULE, TEXT, colours_of
from senseinduce.viz.scene import Box, Label, Scene, width_of
from senseinduce.viz.text import clean, short
from senseinduce.viz.views.parts import MOST_SENSES, captioned, hint_of, link, sense_name

_UNSEEN = 4
_ROW, _CARD, _SPAN = 52, 44, 130
_GLOSS_CHARACTERS = 62


def alignment(word: Word) -> Scene:
    scene = Scene(f"{word.name} and WordNet", colours_of(word))
    matches: dict[str, list[Sense]] = {}
    for sense in word.senses[:MOST_SENSES]:
        matches.setdefault(sense.wordnet.key if sense.wordnet else "", []).append(sense)
    unmatched = matches.pop("", [])
    unseen = word.unseen or ()
    synsets = [*(s.wordnet for s in word.senses if s.wordnet), *unseen[:_UNSEEN]]
    lines = [line for synset in synsets for line in (*_gloss(synset), short(synset.key, 50))]
    left = max(-sense_name(scene, sense, -12, 0, "end").bounds[0] for sense in word.senses) + 12
    right = max((width_of(line, 9.5) for line in lines), default=180) + 24

    scene.add(
        Label(-left, -36, "Induced", 10, MUTED, True), Label(_SPAN, -36, "WordNet", 10, MUTED, True)
    )
    y = 0.0
    for senses in matches.values():
        middle = y + _ROW * (len(senses) - 1) / 2
        for sense in senses:
            assert sense.wordnet
            colour, score = scene.colours[sense.id], sense.wordnet.score
            scene.add(
                link((0, y), (_SPAN, middle), colour.solid, 1.5 + 7 * min(max(score, 0), 1)),
                Label(8, y + (13 if middle < y else -13), f"{score:.2f}", 9, MUTED),
                sense=sense.id,
            )
            _add_sense(scene, sense, left, y)
            y += _ROW
        assert senses[0].wordnet
        _add_synset(scene, senses[0].wordnet, senses[0].id, right, middle)
    for sense in unmatched:
        _add_sense(scene, sense, left, y)
        scene.add(Label(8, y, "candidate new sense", 9, MUTED), sense=sense.id)
        y += _ROW
    if unseen:  # in rows of their own, or they would read as the matches of the new senses
        scene.add(Label(_SPAN, y - 10, "Matched by no induced sense", 10, MUTED, True))
        y += 26
    for row, synset in enumerate(unseen[:_UNSEEN]):
        _add_synset(scene, synset, None, right, y + _ROW * row)
    if rest := unseen[_UNSEEN:]:
        scene.add(Label(_SPAN + 12, y + _ROW * _UNSEEN - 16, f"and {len(rest)} more", 9, MUTED))
    return captioned(scene, word, "its senses beside WordNet's; a link is as thick as its fit")


def _add_sense(scene: Scene, sense: Sense, width: float, y: float) -> None:
    colour = scene.colours[sense.id]
    scene.add(
        Box(-width, y - 17, width, 34, colour.tint, colour.solid, 8),
        sense_name(scene, sense, 12 - width, y),
        sense=sense.id,
        hint=hint_of(sense),
    )


def _add_synset(scene: Scene, synset: Match, id: str | None, width: float, y: float) -> None:
    colour, gloss = scene.colours[id], _gloss(synset)
    top = y - 6 * len(gloss)
    scene.add(
        Box(_SPAN, y - _CARD / 2, width, _CARD, colour.tint, colour.solid if id else RULE, 8),
        Label(_SPAN + 12, top, short(synset.key, 50), 8, colour.ink if id else MUTED, True),
        *(
            Label(_SPAN + 12, top + 12 * row, line, 9.5, TEXT if id else MUTED)
            for row, line in enumerate(gloss, 1)
        ),
        sense=id,
        hint=synset.gloss,
    )


def _gloss(synset: Match) -> list[str]:
    return textwrap.wrap(clean(synset.gloss), _GLOSS_CHARACTERS, max_lines=2, placeholder=" …")
