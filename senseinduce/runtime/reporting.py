"""What we tell the caller while we work: notes, progress, and the names of their options."""

import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import NamedTuple

lazy from rich.console import Console
lazy from rich.markup import escape
lazy from rich.progress import Progress

from senseinduce.runtime.terminal import escaped

type Advance = Callable[[float], None]
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Listener(NamedTuple):
    on_note: Callable[[str], None]
    on_progress: Callable[[str, float, float | None], None] | None  # None: a bar in a terminal
    flags: bool


_UNHEARD = Listener(logging.getLogger("senseinduce").warning, None, False)
listener = ContextVar("listener", default=_UNHEARD)
_one_bar = Lock()


@contextmanager
def listening(
    on_note: Callable[[str], None] | None = None,
    on_progress: Callable[[str, float, float | None], None] | None = None,
    *,
    flags: bool | None = None,
) -> Iterator[None]:
    """Receive the notes and the progress of the work that is done inside the block.

    Work that other threads start is not affected. Callbacks may be called from worker threads.

    Args:
        on_note: Takes each note, in place of the `senseinduce` logger.
        on_progress: Takes a step's name, how much of it is done, and its total or None, in place
            of the terminal's bar. An error that it raises stops the work.
        flags: Whether messages name command-line flags, and not Python's keywords.

    >>> notes = []
    >>> with si.listening(notes.append):
    ...     senses = si.induce(index, ["bass", "basss"], method="usage-graph")
    >>> notes
    ["'basss' is not in the corpus. Near spellings: bass, pass, base, basin, brass."]
    """
    outer = listener.get()
    flags = outer.flags if flags is None else flags
    with listener.set(Listener(on_note or outer.on_note, on_progress or outer.on_progress, flags)):
        yield


def note(message: str) -> None:
    """Say something that the user should know but that stops nothing."""
    listener.get().on_note(escaped(message))


def option(name: str, value: object = None) -> str:
    """An option as the caller would write it. A value in capitals stands for one of theirs.

    >>> option("lang", "de"), option("keep_case", True), option("index", "INDEX"), option("key")
    ("lang='de'", 'keep_case=True', 'index=INDEX', 'key=')
    >>> with listening(flags=True):
    ...     option("lang", "de"), option("keep_case", True), option("forms", ["saw", "saws"])
    ('--lang de', '--keep-case', '--forms saw,saws')
    """
    if listener.get().flags:
        flag = "--" + name.replace("_", "-")
        text = ",".join(value) if isinstance(value, list) else value
        return flag if value is None or value is True else f"{flag} {text}"
    if value is None or str(value).isupper():
        return f"{name}={value or ''}"
    return f"{name}={value!r}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Yield a function that advances a step. A terminal shows only the outermost."""
    if on_progress := listener.get().on_progress:
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done
            on_progress(description, done := done + amount, total)

        advance(0)
        yield advance
    elif sys.stderr.isatty() and _one_bar.acquire(blocking=False):
        try:
            console = Console(stderr=True)
            with Progress(console=console, transient=True, redirect_stdout=False) as bar:
                task = bar.add_task(escape(escaped(description)), total=total)
                yield lambda amount: bar.advance(task, amount)
        finally:
            _one_bar.release()
    else:
        yield lambda amount: None


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(" ", text)
