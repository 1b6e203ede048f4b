"""Work in a thread, reported as it goes: lines of JSON, of which the last is the answer.

The page cancels by hanging up. The work then ends at its next report of progress.
"""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from contextvars import copy_context
from typing import Any

import orjson

from senseinduce.runtime.errors import SenseinduceError
from senseinduce.runtime.reporting import listening
from senseinduce.server.wording import for_the_page

type Event = dict[str, Any]


class Cancelled(BaseException):
    """Like Ctrl-C, it passes the handlers of ordinary errors."""


async def reports(work: Callable[[], object]) -> AsyncIterator[bytes]:
    """Any `step` and `note`, and then a `result` or an `error`."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()
    has_hung_up = threading.Event()

    def tell(event: Event) -> None:
        line = orjson.dumps(event, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)
        loop.call_soon_threadsafe(lines.put_nowait, line)

    def on_progress(step: str, done: float, total: float | None) -> None:
        if has_hung_up.is_set():
            raise Cancelled
        tell({"step": step, "done": done, "total": total})

    def on_note(note: str) -> None:
        tell({"note": for_the_page(note)})

    def run() -> None:
        # A RuntimeError here is from a loop that has closed, so that nobody is left to tell.
        with suppress(Cancelled, RuntimeError):
            try:
                with listening(on_note, on_progress, flags=True):
                    tell({"result": work()})
            except SenseinduceError as error:
                tell({"error": for_the_page(str(error))})
            except Exception:
                logging.getLogger("senseinduce").exception("The workbench met a fault.")
                tell({"error": "That failed by a fault in senseinduce. The terminal has details."})
            finally:
                loop.call_soon_threadsafe(lines.shutdown)

    threading.Thread(target=copy_context().run, args=[run]).start()
    try:
        with suppress(asyncio.QueueShutDown):
            while True:
                yield await lines.get()
    finally:
        has_hung_up.set()
