"""Who may speak to the server: a page that it served, on this machine, with the link's token."""

from __future__ import annotations

import secrets
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .uploads import MAX_MEGABYTES

_MAX_JSON_BYTES = 1_000_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is in every address. A cookie would be sent to every other port of this machine."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._refusal(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host")
        token = request.query_params.get("token", "").encode(errors="replace")
        is_own = host in self._hosts and headers.get("origin") in (None, f"http://{host}")
        if not (is_own and secrets.compare_digest(token, self._token)):
            message = "Open the whole link that `argthread serve` printed. It is new at each start."
            return PlainTextResponse(message, HTTPStatus.FORBIDDEN)
        is_upload = headers.get("content-type", "").startswith("multipart/form-data")
        limit = MAX_MEGABYTES * 1_000_000 if is_upload else _MAX_JSON_BYTES
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must state its length.", HTTPStatus.LENGTH_REQUIRED)
        if int(headers.get("content-length", 0)) > limit:
            problem = {"code": "too_large", "detail": ""}
            return JSONResponse(problem, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return None
