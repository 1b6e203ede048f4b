"""Words and inventories as Jupyter shows them: plain HTML and SVG, with no script."""

from itertools import islice

from senseinduce.corpus.concordance import Example
from senseinduce.runtime.reporting import counted
from senseinduce.senses.inventory import Inventory
from senseinduce.senses.sense import Sense
from senseinduce.senses.word import Word
from senseinduce.viz.colours import MUTED, PAPER, RULE, TEXT, Colour, colours_of
from senseinduce.viz.scene import svg_of
from senseinduce.viz.text import as_markup, match_of, percent, sides_of, source_of
from senseinduce.viz.views import scene_of

_EXAMPLES = 2
_DRAWN_WORDS, _LISTED_WORDS, _NAMED_SENSES = 8, 40, 4
_CELL = f"text-align:left;vertical-align:top;padding:6px 10px;border-top:1px solid {RULE}"


def word_html(word: Word) -> str:
    return _card(_word(word))


def inventory_html(inventory: Inventory) -> str:
    """A line for each word, which in a small inventory unfolds to the word's picture."""
    method = as_markup(" · ".join(inventory.methods(inventory)))
    parts = [f"<b>{counted(len(inventory), 'word')}</b> {_quiet(method)}"]
    for row, word in enumerate(islice(inventory.values(), _LISTED_WORDS)):
        colours = colours_of(word)
        chips = (_chip(sense, colours[sense.id]) for sense in word.senses[:_NAMED_SENSES])
        senses = " ".join(chips) or _quiet("too little evidence")
        more = len(word.senses) - _NAMED_SENSES
        line = f"<b>{as_markup(word.name)}</b> {senses} {_quiet(f'and {more} more') * (more > 0)}"
        if len(inventory) <= _DRAWN_WORDS:
            summary = f'<summary style="cursor:pointer;display:list-item">{line}</summary>'
            line = f"<details{' open' * (row == 0)}>{summary}{_word(word)}</details>"
        parts.append(f'<div style="{_CELL}">{line}</div>')
    if len(inventory) > _LISTED_WORDS:
        parts.append(_quiet(f"and {len(inventory) - _LISTED_WORDS:,} more"))
    return _card("".join(parts))


def _word(word: Word) -> str:
    scene = scene_of(word)
    picture = svg_of(scene, "display:block;margin:auto;max-width:100%;height:auto")
    notes = "".join(f"<div>{_quiet(as_markup(note))}</div>" for note in word.notes if word.senses)
    style = "border-collapse:collapse;color:inherit;table-layout:auto;font-size:13px"
    rows = "".join(_row(sense, scene.colours[sense.id], word.is_mapped) for sense in word.senses)
    return f'{picture}{notes}<table style="{style}">{rows}</table>'


def _row(sense: Sense, colour: Colour, is_mapped: bool) -> str:
    about = as_markup(f"{sense.id}: {match_of(sense)}" if is_mapped else sense.id)
    lines = "".join(_line(example, colour) for example in sense.best_examples[:_EXAMPLES])
    return (
        f'<tr style="background:none"><td style="{_CELL}">{_chip(sense, colour)}<br>'
        f'{_quiet(about)}</td><td style="{_CELL}">{lines}</td></tr>'
    )


def _chip(sense: Sense, colour: Colour) -> str:
    style = f"background:{colour.tint};color:{colour.ink};border-radius:9px;padding:1px 8px"
    text = f"<b>{as_markup(percent(sense.share))}</b> {as_markup(sense.label)}"
    return f'<span style="{style};white-space:nowrap">{text}</span>'


def _line(example: Example, colour: Colour) -> str:
    before, word, after = map(as_markup, sides_of(example))
    word = f'<b style="color:{colour.ink}">{word}</b>'
    source = _quiet(as_markup(source_of(example)))
    return f'<div style="margin-bottom:5px">{before}{word}{after} {source}</div>'


def _quiet(markup: str) -> str:
    return f'<small style="color:{MUTED}">{markup}</small>'


def _card(markup: str) -> str:
    """On its own paper, so that it reads in any theme."""
    style = f"background:{PAPER};color:{TEXT};padding:10px;border-radius:8px;line-height:1.6"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{markup}</div>'
