"""Senses as text for a terminal."""

from collections.abc import Sequence
from textwrap import wrap

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from senseinduce.corpus.concordance import Example
from senseinduce.runtime.reporting import listener, option, printable
from senseinduce.senses.sense import Match, Sense

_SHOWN_WORDS = 10
_SOURCE_WIDTH = 20
_SHOWN_UNSEEN = 12
_GUESS = 0.35  # a match that fits less is about as often wrong as right


def sense_text(sense: Sense, is_mapped: bool, width: int, examples: int, depth: int) -> Text:
    """A subsense is indented by its `depth`. Chosen examples are always shown."""
    indent = "  " * depth
    lines = _sense_text(sense, is_mapped, width - len(indent), examples).split()
    return Text.assemble(*(Text.assemble(indent, line, "\n") for line in lines))


def _sense_text(sense: Sense, is_mapped: bool, width: int, examples: int) -> Text:
    share = f"{sense.share:.0%}" if sense.share >= 0.01 else "<1%"
    text = Text.assemble("  ", (printable(sense.id), "cyan"), f"  {share}  ")
    text.append(printable(sense.label), "bold")
    stability = "" if sense.stability is None else f"  (stability {sense.stability:.2f})"
    text.append(f"{stability}\n", "dim")
    for heading, written in (("means", sense.definition), ("note", sense.note)):
        if written:
            text.append(f"    {heading:<9}", "dim").append(_wrapped(written, 13, width) + "\n")
    for heading, words in (("clues", sense.clues), ("related", sense.related)):
        shown = list(words[:_SHOWN_WORDS])
        while len(shown) > 3 and cell_len(", ".join(shown)) > width - 13:
            shown.pop()
        if shown:
            text.append(f"    {heading:<9}", "dim").append(printable(", ".join(shown)) + "\n")
    if sense.class_name:
        text.append(f"    {'class':<9}", "dim").append(printable(sense.class_name) + "\n")
    if is_mapped:
        text.append(f"    {'wordnet':<9}", "dim").append(_match(sense, width - 13)).append("\n")
    for number, example in enumerate(sense.best_examples[: max(examples, len(sense.chosen))], 1):
        text.append(_example_text(example, number, number <= len(sense.chosen), width))
    return text


def unseen_text(unseen: Sequence[Match], width: int) -> Text:
    text = Text.assemble(("\n  WordNet senses that none of these matches\n", "bold"))
    for match in unseen[:_SHOWN_UNSEEN]:
        text.append(f"    {_entry(match, width - 4)}\n")
    if rest := unseen[_SHOWN_UNSEEN:]:
        lister = option("json") if listener.get().flags else "as_dict()"
        text.append(f"    and {len(rest)} more, which {lister} lists\n", "dim")
    return text


def concordance_line(example: Example, width: int) -> Text:
    """The example with its word at a fixed column, and its source at the end. No word is cut."""
    room = max(width - _SOURCE_WIDTH - 2, 40)
    before = printable(example.text[: example.start])
    word = printable(example.text[example.start : example.end])
    after = printable(example.text[example.end :])
    left = room // 2 - 4
    before = _within(before[::-1], left)[::-1]
    right = max(room - left - cell_len(word), 1)
    return Text.assemble(
        " " * (left - cell_len(before)) + before,
        (word, "bold reverse"),
        set_cell_size(_within(after, right), right),
        ("  " + _source(example, _SOURCE_WIDTH), "dim"),
    )


def support_of(sense: Sense, match: Match) -> str:
    """How far to trust a sense's match in WordNet."""
    if sense.label_shares:
        return f"{match.score:.0%} of its labels"
    return f"fit {match.score:.2f}" + ", a guess" * (match.score < _GUESS)


def _example_text(example: Example, number: int, is_chosen: bool, width: int) -> Text:
    """The whole sentence and its source, on as many lines as they take."""
    text = Text.assemble(
        printable(example.text[: example.start]),
        (printable(example.text[example.start : example.end]), "bold reverse"),
        printable(example.text[example.end :]),
    )
    if source := _source(example, _SOURCE_WIDTH * 2):
        text.append(f"  ({source})", "dim")
    lines = text.wrap(Console(), max(width - 8, 20))
    for line in lines:
        line.rstrip()
    mark = f"{'*' * is_chosen}{number}."
    return Text.assemble((f"{mark:>7} ", "dim"), Text(f"\n{' ' * 8}").join(lines), "\n")


def _source(example: Example, width: int) -> str:
    name, page = map(printable, example.source)
    return _within(name, max(width - cell_len(page), 1)) + page


def _within(text: str, cells: int) -> str:
    """As much as fits, up to a space and with dots. Unspaced scripts may end anywhere."""
    if cell_len(text) <= cells:
        return text
    kept = set_cell_size(text, cells - 1)
    if text[len(kept) : len(kept) + 1] != " " and cell_len(kept[-2:].strip()[-1:]) < 2:
        kept = kept.rsplit(" ", 1)[0]
    return f"{kept.rstrip()}…"


def _wrapped(text: str, indent: int, width: int) -> str:
    paragraphs = map(printable, text.splitlines())
    lines = (line for paragraph in paragraphs for line in wrap(paragraph, max(width - indent, 20)))
    return f"\n{' ' * indent}".join(lines)


def _match(sense: Sense, width: int) -> Text:
    if not sense.wordnet:
        return Text("no match: a candidate new sense", "yellow")
    support = support_of(sense, sense.wordnet)
    entry = _entry(sense.wordnet, width - len(support) - 3)
    return Text.assemble((entry, "green"), (f" ({support})", "dim"))


def _entry(synset: Match, width: int) -> str:
    line = printable(synset.key) + "  " + printable(synset.gloss)
    return _within(line.rstrip(), max(width, 43))
