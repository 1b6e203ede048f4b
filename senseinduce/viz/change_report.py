"""The report of `change`: one page, in which a click on a period shows its lines."""

from collections.abc import Iterator
from pathlib import Path

from senseinduce.analysis.change.results import Changes, SenseChange, WordChange, date_of
from senseinduce.corpus.concordance import Example
from senseinduce.runtime.reporting import counted, listed
from senseinduce.viz.colours import colours_for
from senseinduce.viz.page import asset, opening
from senseinduce.viz.scene import svg_of
from senseinduce.viz.text import as_markup, direction_of, sides_of, source_of
from senseinduce.viz.timeline import timeline


def write_report(changes: Changes, path: Path) -> None:
    title = f"Senses by {changes.by}" if changes.by else " against ".join(changes.groups[::-1])
    script = asset("change.js")
    with path.open("w", encoding="utf-8") as page:
        page.write(opening(title, asset("change.css"), script))
        page.write(f"<nav><h1>{as_markup(title)}</h1><ol>")
        for rank, word in enumerate(changes):
            score = "–" if word.score is None else f"{word.score:.2f}"
            name = (
                f"<{(tag := 'b' if word.changed else 'span')}>{as_markup(word.word.name)}</{tag}>"
            )
            page.write(f'<li><a href="#w{rank}">{name}<small>{score}</small></a></li>')
        tested = f"Of {counted(changes.tested, 'word')} compared. In bold, a sense changed."
        page.write(f"</ol><p><small>{tested}</small></p>")
        for status, names in changes.left_out.items():
            page.write(
                f"<p><small>Not compared ({status}): {as_markup(listed(names))}.</small></p>"
            )
        page.write("</nav>\n<main>\n")
        for rank, word in enumerate(changes):
            page.write(f'<section id="w{rank}">{"".join(_word(word, changes))}</section>\n')
        page.write(f"</main>\n<script>{script}</script>\n</html>\n")


def _word(word: WordChange, changes: Changes) -> Iterator[str]:
    colours = colours_for(sense.id for sense in word.senses)
    classes = {id: colour.css_class for id, colour in colours.items()}
    wide, narrow = (svg_of(timeline(word, changes.is_ordered, is_so)) for is_so in (False, True))
    yield f'<figure><div class="wide">{wide}</div>'
    yield f'<div class="narrow"><h2>{as_markup(word.word.name)}</h2>{narrow}</div>'
    yield from (f"<p><small>{as_markup(note)}</small></p>" for note in word.notes)
    yield "</figure>"
    if not word.senses:
        return
    yield '<div class="lines"><div class="groups">'
    views = {"first": "First found" if changes.is_ordered else "Examples"}
    for key, name in (views | dict(enumerate(changes.groups))).items():
        yield f'<button data-group="{key}" aria-pressed="{str(key == "first").lower()}">'
        yield f"{as_markup(name)}</button>"
    yield '</div><div data-lines="first">'
    for sense in word.senses:
        for about, line in sense.attestations.items():
            yield _sense(sense, classes[sense.id], about, [line])
    yield "</div>"
    for key, group in enumerate(changes.groups):
        read = f"{word.sampled[group]:,} of {counted(word.counts[group], 'usage')} read."
        yield f'<div data-lines="{key}" hidden><p><small>{read}</small></p>'
        for sense in sorted(word.senses, key=lambda sense: -(sense.shares[group] or 0)):
            if (share := sense.shares[group]) and (bounds := sense.intervals[group]):
                about = f"{share:.0%} ({bounds[0]:.0%} to {bounds[1]:.0%})"
                yield _sense(sense, classes[sense.id], about, list(sense.lines[group]))
        yield "</div>"
    yield "</div>"


def _sense(sense: SenseChange, css_class: str, about: str, lines: list[Example]) -> str:
    heading = f"<h2>{as_markup(sense.label)} <small>{as_markup(about)}</small></h2>"
    return f'<div class="{css_class}">{heading}<ul>{"".join(map(_line, lines))}</ul></div>'


def _line(line: Example) -> str:
    before, word, after = map(as_markup, sides_of(line))
    source = as_markup(", ".join(filter(None, [source_of(line), date_of(line)])))
    text = f'{before}<mark>{word}</mark>{after} <small dir="auto">{source}</small>'
    return f'<li dir="{direction_of(line.text) or "auto"}">{text}</li>'
