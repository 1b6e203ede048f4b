"""Starting the workbench, on a port that only this machine can reach."""

import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Unpack

import uvicorn

from senseinduce.corpus.index import Corpus, Index
from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.files import PathLike
from senseinduce.runtime.reporting import note, option
from senseinduce.server.app import application
from senseinduce.server.workbench import Options, Workbench


class Server:
    """A workbench that runs in a thread until it is closed. It is also a context manager.

    Attributes:
        url: Its link, with the token.
        senses: The folder of the inventory that it saves in.
    """

    def __init__(self, bench: Workbench, listener: socket.socket) -> None:
        token, entrance = secrets.token_urlsafe(18), secrets.token_urlsafe(18)
        root = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.url, self._entrance = f"{root}/{token}/", f"{root}/{entrance}/"
        self.senses = bench.path
        app = application(bench, token, entrance)
        config = uvicorn.Config(app, log_config=None, lifespan="off", ws="none", http="h11")
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def wait(self) -> None:
        """Block until it is closed, or until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            self._thread.join()

    def close(self) -> None:
        """Stop it, and cancel the work that is under way. What was saved stays."""
        for connection in list(self._server.server_state.connections):
            connection.loop.call_soon_threadsafe(connection.transport.abort)
        self._server.should_exit = True
        self._thread.join()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workbench at {self.url}>"


def serve(
    source: Index | Corpus,
    senses: PathLike | None = None,
    *,
    port: int = 0,
    browser: bool = True,
    wait: bool = True,
    on_start: Callable[[str], None] | None = None,
    **options: Unpack[Options],
) -> Server:
    """Open the workbench: find, read, edit and export senses in a browser.

    Args:
        source: An index, or a corpus, which is indexed for this run.
        senses: The inventory that each step is saved in. By default it lies beside the source:
            `wiki.senses` for `wiki.index`; or for text in memory, it is `senses`.
        port: On 127.0.0.1. By default, any that is free.
        browser: Whether to open the link in the default browser.
        wait: Whether to block until Ctrl-C. In a notebook, give False.
        on_start: Takes the link, in place of a note.
        **options: How new words are induced, as for `induce`.

    Returns:
        The server, with its `url`. Unless `wait` is False, it is closed by then.

    >>> with si.serve(index, "senses", browser=False, wait=False) as server:
    ...     server.url.startswith("http://127.0.0.1:")
    True
    """
    listener = _listen(port)  # a refusal comes before a corpus is read
    try:
        server = Server(Workbench.open(source, senses, options), listener)
    except BaseException:
        listener.close()
        raise
    note(f"The workbench saves each step in {server.senses}." + " Ctrl-C stops it." * wait)
    (on_start or note)(server.url)
    if browser:
        Thread(target=webbrowser.open, args=[server._entrance], daemon=True).start()
    if wait:
        with server:
            server.wait()
    return server


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise SettingError(f"The port is {port}; it must be from 0 to 65535.")
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SettingError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            f"Give another {option('port')}, or leave it out."
        ) from error
