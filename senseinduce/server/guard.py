"""Who may talk to the workbench: its own page, on this machine, with the token of its link."""

import re
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 1_000_000  # of a request
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, as a tunnel may change it
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is the first part of every path. A cookie would also go to other local ports.

    A browser is started on the `entrance`, as other users can read its command line. That leads
    to the token once.
    """

    def __init__(self, app: ASGIApp, token: str, entrance: str) -> None:
        self._app, self._token, self._entrances = app, token, {entrance}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._turned_away(scope) or self._app)(scope, receive, send_guarded)

    def _turned_away(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, token = headers.get("host", ""), scope["path"].removeprefix("/").partition("/")[0]
        if not _LOOPBACK.fullmatch(host):
            return PlainTextResponse("The workbench answers to 127.0.0.1 and localhost only.", 403)
        if headers.get("origin") not in (None, f"http://{host}"):
            return PlainTextResponse("The workbench does not answer other sites.", 403)
        if token in self._entrances:
            self._entrances.clear()
            return RedirectResponse(f"/{self._token}/")
        if not compare_digest(token.encode(errors="replace"), self._token.encode()):
            return PlainTextResponse(
                "Open the link that `senseinduce serve` printed. Each run has a new one.", 403
            )
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BYTES:
            return PlainTextResponse(
                f"The workbench takes up to {MOST_BYTES:,} bytes at once. "
                "For a longer text, use `senseinduce tag`.",
                413,
            )
        return None
