"""XML as a stream of events. Nothing outside the file is ever opened."""

from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from typing import Literal, NamedTuple, NoReturn
from xml.parsers import expat

from senseinduce.io.source import Source

_DEPTH_LIMIT = 1000
_MARKUP_LIMIT = 16_000_000  # expat parses an unfinished tag afresh with every block


class Event(NamedTuple):
    kind: Literal["start", "text", "end"]
    value: str  # the tag without its prefix, or the text
    attributes: dict[str, str]
    line: int


def xml_events(source: Source) -> Iterator[Event]:
    if not source.head.strip():
        return
    parser = expat.ParserCreate("utf-8")  # what `source` gives, whatever the file declares
    parser.buffer_text = True
    parser.UseForeignDTD(True)  # so that &eacute; comes to `named_character`, and is no error
    events: list[Event] = []
    depth = 0

    def refuse(message: str) -> NoReturn:
        raise source.error(parser.CurrentLineNumber, message)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > _DEPTH_LIMIT:
            refuse(f"elements are nested over {_DEPTH_LIMIT} deep. Close those left open.")
        events.append(Event("start", tag.rpartition(":")[2], attributes, parser.CurrentLineNumber))

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        events.append(Event("end", tag.rpartition(":")[2], {}, parser.CurrentLineNumber))

    def text(value: str) -> None:
        events.append(Event("text", value, {}, parser.CurrentLineNumber))

    def named_character(name: str, is_parameter: bool) -> None:
        if not is_parameter:
            text(html5.get(f"{name};") or refuse(f"&{name}; is not defined. Write its text."))

    def external(context: object, base: object, address: str | None, public: object) -> NoReturn:
        refuse(f"an entity stands for {address!r}, which is never opened. Write its text.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text
    parser.SkippedEntityHandler = named_character
    parser.ExternalEntityRefHandler = external
    unparsed = 0
    try:
        for number, block in enumerate(filter(None, source.text())):
            parser.Parse(block if number else block.lstrip())
            unparsed = 0 if events else unparsed + len(block)
            if unparsed > _MARKUP_LIMIT:
                refuse("a tag or comment is over the limit of 16 MB. Check that it is closed.")
            yield from events
            events.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise source.error(
            error.lineno,
            f"this is not well-formed XML ({expat.ErrorString(error.code)}, column "
            f"{error.offset + 1}). Mend it there: write & as &amp; and < as &lt;, close every "
            "element, and keep to one root.",
        ) from error
    yield from events


def with_root(source: Source) -> tuple[str, Iterator[Event]]:
    """The root element's name, and all the events."""
    events = xml_events(source)
    root = next(events, None)
    return (root.value, chain([root], events)) if root else ("", events)


def inside(events: Iterator[Event]) -> Iterator[Event]:
    """Take the events of the element that has just started, and its end."""
    depth = 1
    for event in events:
        depth += {"start": 1, "text": 0, "end": -1}[event.kind]
        if not depth:
            return
        yield event


def text_of(events: Iterator[Event]) -> str:
    """Take the element that has just started, and return its text with plain spacing."""
    return " ".join("".join(e.value for e in inside(events) if e.kind == "text").split())
