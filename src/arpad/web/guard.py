"""The guard: middleware that checks every request, and adds the security headers."""

import re
from collections.abc import Callable, Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arpad.formats.files import MAX_REPORT_BYTES, MB
from arpad.model import messages
from arpad.output.options import as_typed

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
MAX_REQUEST_BYTES = MAX_REPORT_BYTES
# This is no page, and only whoever starts the server can act on it.
_FOREIGN_HOST = "Arpad does not answer to this host name. To allow it, start the server with " + (
    as_typed(messages.Setting("allow_host", "NAME"))
)


class Guard:
    def __init__(
        self, app: ASGIApp, hosts: Iterable[str], refuse: Callable[[Request, int, str], Response]
    ) -> None:
        self._app, self._refuse = app, refuse
        self._hosts = {"localhost", "127.0.0.1", "::1", *map(_bare, hosts)} - {"0.0.0.0", "::"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, answer = Request(scope), self._app

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                is_asset = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "no-cache" if is_asset else "no-store"
            await send(message)

        # Another site may point its own name at this address, and so read the pages as its own.
        if _bare(request.headers.get("host", "")) not in {*self._hosts, scope["server"][0]}:
            answer = PlainTextResponse(_FOREIGN_HOST, 400)
        elif request.method not in ("GET", "HEAD") and (fault := _fault(request.headers)):
            answer = self._refuse(request, *fault)
        await answer(scope, receive, with_headers)


def _bare(host: str) -> str:
    """Without its port, and an IPv6 address without its brackets."""
    found = re.fullmatch(r"\[(.*)\](?::\d+)?|([^:]*):\d+", host)
    return (found[1] or found[2] or "" if found else host).lower()


def _fault(headers: Headers) -> tuple[int, str] | None:
    origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
    foreign = origin is not None and origin.partition("://")[2] != headers["host"]
    if foreign or site not in ("same-origin", "none"):
        return 403, "This form was sent from another site. Open Arpad's own page, and use that."
    if "transfer-encoding" in headers:
        return 411, "The request does not say how long it is. Send it with a Content-Length."
    if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        limit = f"{MAX_REQUEST_BYTES // MB} MB"
        return 413, f"The upload is past the size limit of {limit}. Send less, or zip the list."
    return None
