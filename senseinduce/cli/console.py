"""Styled printing, in which only the styles are escape codes."""

import sys
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.segment import Segment

from senseinduce.runtime.terminal import Escaping, escaped


class SafeConsole(Console):
    def __init__(self, **options: Any) -> None:
        stdout: Any = sys.stdout
        super().__init__(file=stdout.stream if isinstance(stdout, Escaping) else stdout, **options)

    def render(self, *arguments: Any, **options: Any) -> Iterator[Segment]:
        for segment in super().render(*arguments, **options):
            yield segment._replace(text=escaped(segment.text))
