"""Listening on the loopback address until the user stops it."""

from __future__ import annotations

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import uvicorn

from ..errors import ArgthreadError
from .guard import Guard
from .routes import make_app
from .workspace import Workspace

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_STOP = 3


def serve(
    folder: Path,
    options: dict[str, Any],
    *,
    port: int,
    open_browser: bool,
    announce: Callable[[str], None],
) -> None:
    """`announce` is given the link as soon as it works. Port 0 is any that is free."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise ArgthreadError(
            f"cannot listen on port {port}: {error.strerror}. Choose another with --port"
        ) from error
    with listener, closing(Workspace(folder, options)) as workspace, suppress(KeyboardInterrupt):
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        config = uvicorn.Config(
            Guard(make_app(workspace), token, port),
            log_level="warning",  # the log of requests would show the token
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        workspace.resume()
        link = f"http://{_LOOPBACK}:{port}/?token={token}"
        announce(link)
        if open_browser:  # a browser in the terminal does not return
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        uvicorn.Server(config).run([listener])
