"""An openai client that sends text only to the named server, and each key only to its own."""

from __future__ import annotations

import os
import re
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ..errors import ArgthreadError

KEY_VARIABLE = "ARGTHREAD_LLM_API_KEY"
OPENAI_KEY_VARIABLE = "OPENAI_API_KEY"
MAX_RETRIES = 4  # after a 429, a 5xx or no connection; the openai client obeys Retry-After
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_AZURE_VERSION = "api-version"
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "connection", "user-agent")
_RETRY_DELAY = re.compile(rb'"retryDelay":\s*"([\d.]+)s"|retry in ([\d.]+) ?s')


def check_url(url: str) -> None:
    """The address is shown and saved, so it may hold no secret, and is not quoted here."""
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or not url.isprintable():
        raise ArgthreadError(
            "the language model's URL must be a whole address, such as http://localhost:8080/v1"
        )
    is_plain_query = re.fullmatch(rf"(?:{_AZURE_VERSION}=[\w.-]+)?", parts.query)
    if "@" in parts.netloc or parts.fragment or not is_plain_query:
        raise ArgthreadError(
            f"the language model's URL may hold no password, and no query but {_AZURE_VERSION}. "
            f"Put a key in {KEY_VARIABLE}"
        )


def key_variable(url: str) -> str:
    parts = urlsplit(url)
    is_openai = parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com")
    return OPENAI_KEY_VARIABLE if is_openai else KEY_VARIABLE


def key_for(url: str) -> str:
    key = os.environ.get(key_variable(url), "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ArgthreadError(f"{key_variable(url)} holds characters that no key has")
    return key


def connect(url: str) -> Any:
    check_url(url)
    try:
        import openai
    except ImportError:
        raise ArgthreadError(
            'a language model needs the openai client: pip install "spacy-argthread[llm]", '
            'or in a clone pip install ".[llm]"'
        ) from None
    parts, key = urlsplit(url), key_for(url)
    hooks: dict[str, list[Any]] = {"response": [_note_retry_delay]}
    if key_variable(url) != OPENAI_KEY_VARIABLE:
        credentials = {"authorization": f"Bearer {key or 'none'}"}
        if key and (parts.query or str(parts.hostname).endswith(".azure.com")):
            credentials["api-key"] = key
        hooks["request"] = [partial(_set_credentials, credentials)]
    # By no redirect, and to this machine by no proxy
    http = openai.DefaultHttpxClient(
        follow_redirects=False, trust_env=parts.hostname not in _LOOPBACK, event_hooks=hooks
    )
    # Azure's portal shows the whole address of the request.
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return openai.OpenAI(
        base_url=parts._replace(path=path, query="").geturl(),
        default_query=dict(parse_qsl(parts.query)),
        api_key=key or "none",
        max_retries=MAX_RETRIES,
        http_client=http,
    )


def _set_credentials(credentials: dict[str, str], request: Any) -> None:
    """The client adds the organisation, the project and more from OPENAI_* variables."""
    for name in list(request.headers):
        if name not in _PLAIN_HEADERS and not name.startswith(("content-", "x-stainless-")):
            del request.headers[name]
    request.headers.update(credentials)


def _note_retry_delay(response: Any) -> None:
    """Gemini says in the body how long to wait."""
    is_unsaid = response.status_code == 429 and "retry-after" not in response.headers
    if is_unsaid and (delay := _RETRY_DELAY.search(response.read())):
        response.headers["retry-after"] = (delay[1] or delay[2]).decode()
