"""One chat completion from an OpenAI-compatible server, whichever settings that takes."""

from __future__ import annotations

import re
import threading
from dataclasses import dataclass, replace
from typing import Any

from ..errors import ArgthreadError, brief
from .connection import connect, key_for, key_variable
from .dialects import ABOUT_FORMAT, Dialect

_REJECTED = (400, 413, 422)  # this request is at fault, and another may succeed
_FILTERED = re.compile(
    r"(?i)content.?(?:filter|policy|management)|moderat|flagged|safety|prohibited|inappropriate"
)


class AnswerError(ArgthreadError):
    """One question got no usable answer. Other questions may."""


@dataclass(frozen=True)
class Completion:
    """A count of tokens is 0 where the server gives none."""

    content: str
    finish_reason: str | None
    prompt_tokens: int
    answer_tokens: int
    has_thought: bool = False


@dataclass
class Usage:
    requests: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    answer_tokens: int = 0
    uncounted: int = 0  # requests for which the server gave no count

    def __str__(self) -> str:
        parts = [
            f"{self.requests:,} request{'s' * (self.requests != 1)}",
            f"{self.prompt_tokens:,} tokens in, {self.answer_tokens:,} out",
            *[f"no count for {self.uncounted:,}"] * bool(self.uncounted),
            *[f"{self.cached:,} answered from the cache"] * bool(self.cached),
        ]
        return ", ".join(parts)


class Server:
    def __init__(self, url: str, model: str) -> None:
        self.url, self.model, self.usage = url, model, Usage()
        self._client, self._key = connect(url), key_for(url)
        self._proven: Dialect | None = None
        self._lock = threading.Lock()

    def complete(
        self, instructions: str, text: str, schema: dict[str, Any], max_tokens: int
    ) -> Completion:
        """Raises AnswerError if this request is rejected, and ArgthreadError if any would fail."""
        import openai

        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        proven = self._proven
        dialect = proven or Dialect()
        while True:
            try:
                completion = self._request(messages, dialect.options(schema, max_tokens))
            except openai.APIStatusError as error:
                status, said = error.status_code, _complaint(error.body)
                is_rejected = status in _REJECTED and not _is_filtered(error.body)
                may_adapt = is_rejected or (status >= 500 and ABOUT_FORMAT.search(said))
                following = dialect.after(said, is_proven=dialect == proven) if may_adapt else None
                if following is None:
                    raise self._failure(status, error.body) from None
            else:
                is_spent = completion.finish_reason == "length" and completion.has_thought
                following = dialect.with_less_thought() if is_spent else None
                if following is None:
                    # One schema may be too large for a server that takes the others.
                    self._proven = replace(dialect, format=(proven or dialect).format)
                    return completion
            dialect = following

    def count_cached(self) -> None:
        with self._lock:
            self.usage.cached += 1

    def _request(self, messages: list[dict[str, str]], options: dict[str, Any]) -> Completion:
        import openai

        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, **options
            )
        except openai.APIConnectionError as error:
            cause = self._hidden(str(error.__cause__ or error))
            raise ArgthreadError(
                f"no answer from the language model at {self.url}: {cause}"
            ) from None
        completion = self._read(response.http_response)
        with self._lock:
            self.usage.requests += 1
            self.usage.prompt_tokens += completion.prompt_tokens
            self.usage.answer_tokens += completion.answer_tokens
            self.usage.uncounted += not completion.prompt_tokens
        return completion

    def _failure(self, status: int, body: Any) -> ArgthreadError:
        message = f"{self.url} answered {status}: {brief(self._hidden(_complaint(body)), 300)}"
        if status in _REJECTED or (status in (403, 451) and _is_filtered(body)):
            return AnswerError(message)
        if status in (401, 403):
            message += f". The key for this server is read from {key_variable(self.url)}"
        elif status == 404:
            message += (
                ". Check the model's name and the URL, which usually ends in /v1, and on Azure in "
                "?api-version=DATE"
            )
        elif 300 <= status < 400:
            message += ". Redirects are not followed: give the final URL"
        return ArgthreadError(message)

    def _read(self, response: Any) -> Completion:
        """A filter may leave out the message, or every choice."""
        try:
            data = response.json()
            if "choices" not in data and "usage" not in data and _is_filtered(data):
                return Completion("", "content_filter", 0, 0)
            choices = data.get("choices") if "usage" in data else data["choices"]
            choice, usage = (choices or [{}])[0], data.get("usage") or {}
            message = choice.get("message") or {}
            content = message.get("content") or ""
            if isinstance(content, list):  # reasoning comes in parts of other types
                content = "".join(part["text"] for part in content if part["type"] == "text")
            reason = choice.get("finish_reason")
            if message.get("refusal") or reason == "refusal" or _FILTERED.search(reason or ""):
                reason = "content_filter"
            has_thought = bool(
                message.get("reasoning")
                or message.get("reasoning_content")
                or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
                or "<think>" in content
                or (reason == "length" and not content.strip())
            )
            n_in, n_out = (int(usage.get(f"{k}_tokens") or 0) for k in ("prompt", "completion"))
            return Completion(self._hidden(content), reason, n_in, n_out, has_thought)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ArgthreadError(
                f"{self.url} did not answer as an OpenAI-compatible server does, but with "
                f"{brief(self._hidden(response.text), 200)}"
            ) from None

    def _hidden(self, text: str) -> str:
        """Servers quote keys. A short one, such as "none", is a placeholder and may be a word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _complaint(body: Any) -> str:
    """Gemini wraps its error in a list."""
    if isinstance(body, list) and body:
        return _complaint(body[0])
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error")):
        return _complaint(inner)
    return str(body or "")


def _is_filtered(body: Any) -> bool:
    return bool(_FILTERED.search(str(body)))
