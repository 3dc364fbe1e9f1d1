"""Keeps other sites away from the explorer, and the explorer's page away from other sites."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unriddle.web.protocol import RouteError

# A site can point a name of its own at 127.0.0.1, but cannot make a browser send these. A tunnel may change the port.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope["method"], Headers(scope=scope))
        await (JSONResponse(refusal.fields, refusal.status) if refusal else app)(scope, receive, send_with_headers)

    return guard


def _refusal(method: str, headers: Headers) -> RouteError | None:
    host = headers.get("host", "").lower()
    if not _OWN_HOST.fullmatch(host):
        return RouteError("forbidden", "The explorer answers only as 127.0.0.1 or localhost.")
    if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
        return RouteError("forbidden", "The explorer answers only its own page.")
    if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return RouteError("request", "A POST needs Content-Type: application/json.", 415)
    return None
