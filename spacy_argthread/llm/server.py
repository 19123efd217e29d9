"""One chat completion from an OpenAI-compatible server, whichever kind it is."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from ..errors import ArgthreadError, brief

KEY_VARIABLE = "OPENAI_API_KEY"
MAX_RETRIES = 4  # after a 429, a 5xx or no connection; the openai client obeys Retry-After
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_REJECTED = (400, 413, 422)  # this request is at fault, and another may succeed


class AnswerError(ArgthreadError):
    """One question got no usable answer. Other questions may."""


@dataclass(frozen=True)
class Completion:
    """A count of tokens is 0 where the server gives none."""

    content: str
    finish_reason: str | None
    prompt_tokens: int
    answer_tokens: int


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
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ArgthreadError(
            f"the language model's URL may hold no password or query. Put a key in {KEY_VARIABLE}"
        )


class Server:
    def __init__(self, url: str, model: str) -> None:
        check_url(url)
        try:
            import openai
        except ImportError:
            raise ArgthreadError(
                'a language model needs the openai client: pip install "spacy-argthread[llm]", '
                'or in a clone pip install ".[llm]"'
            ) from None
        self.url, self.model = url, model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ArgthreadError(f"{KEY_VARIABLE} holds characters that no key has")
        # The text goes only where the user said: by no redirect, and to this machine by no proxy.
        http = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=urlsplit(url).hostname not in _LOOPBACK
        )
        self._client = openai.OpenAI(
            base_url=url, api_key=self._key or "none", max_retries=MAX_RETRIES, http_client=http
        )
        self._limit_name = "max_tokens"  # the only one that Ollama knows
        self._takes_temperature = True

    def complete(
        self, instructions: str, text: str, schema: dict[str, Any], max_tokens: int
    ) -> Completion:
        """Raises AnswerError if this request is rejected, and ArgthreadError if any would fail."""
        import openai

        options: dict[str, Any] = {self._limit_name: max_tokens}
        if self._takes_temperature:
            options["temperature"] = 0
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.model,
                messages=[
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": text},
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "strict": True, "schema": schema},
                },
                **options,
            )
        except openai.APIStatusError as error:
            said = error.body.get("message") if isinstance(error.body, dict) else None
            said = str(said or error.body or "")
            if error.status_code in _REJECTED and self._adapt(options, said):
                return self.complete(instructions, text, schema, max_tokens)
            raise self._failure(error.status_code, said) from None
        except openai.APIConnectionError as error:
            cause = self._hidden(str(error.__cause__ or error))
            raise ArgthreadError(
                f"no answer from the language model at {self.url}: {cause}"
            ) from None
        return self._read(response.http_response)

    def _adapt(self, sent: dict[str, Any], complaint: str) -> bool:
        """OpenAI's reasoning models reject two settings, and say which."""
        if "max_tokens" in sent and "max_completion_tokens" in complaint:
            self._limit_name = "max_completion_tokens"
        elif "temperature" in sent and "temperature" in complaint:
            self._takes_temperature = False
        else:
            return False
        return True

    def _failure(self, status: int, said: str) -> ArgthreadError:
        message = f"{self.url} answered {status}: {brief(self._hidden(said), 300)}"
        if status in _REJECTED:
            return AnswerError(message)
        if status in (401, 403):
            message += f". The key is read from {KEY_VARIABLE}"
        elif status == 404:
            message += ". Check the model's name and the URL, which usually ends in /v1"
        elif 300 <= status < 400:
            message += ". Redirects are not followed: give the final URL"
        return ArgthreadError(message)

    def _read(self, response: Any) -> Completion:
        try:
            data = response.json()
            choice, usage = data["choices"][0], data.get("usage") or {}
            content = choice["message"].get("content") or ""
            if isinstance(content, list):  # reasoning comes in parts of other types
                content = "".join(part["text"] for part in content if part["type"] == "text")
            counts = (int(usage.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion"))
            return Completion(self._hidden(content), choice.get("finish_reason"), *counts)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ArgthreadError(
                f"{self.url} did not answer as an OpenAI-compatible server does, but with "
                f"{brief(self._hidden(response.text), 200)}"
            ) from None

    def _hidden(self, text: str) -> str:
        """Servers quote keys. A short one, such as "none", is a placeholder and may be a word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text
