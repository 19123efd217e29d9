"""The settings of a request, and what to try next when a server does not take them."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

MAX_ANSWER_TOKENS = 16_000  # hosted models reject a higher limit, whatever their context
ABOUT_FORMAT = re.compile(r"(?i)response.?format|schema|json.?(?:object|mode)|grammar")
_FORMATS = ("json_schema", "json_object", None)
# For a model that thinks until its tokens are spent: `reasoning_effort`, and whether it gets more
_THINKING = ((None, False), ("none", False), ("low", True), (None, True))


@dataclass(frozen=True)
class Dialect:
    """What a server takes. `format` and `thinking` are places in _FORMATS and _THINKING."""

    limit_name: str = "max_tokens"  # the only one that Ollama knows
    takes_temperature: bool = True
    format: int = 0
    thinking: int = 0

    def options(self, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        effort, gets_more = _THINKING[self.thinking]
        options: dict[str, Any] = {self.limit_name: MAX_ANSWER_TOKENS if gets_more else max_tokens}
        if self.takes_temperature:
            options["temperature"] = 0
        if effort:
            options["reasoning_effort"] = effort
        if kind := _FORMATS[self.format]:
            options["response_format"] = {"type": kind}
        if kind == "json_schema":
            options["response_format"][kind] = {"name": "answer", "strict": True, "schema": schema}
        return options

    def after(self, complaint: str, *, is_proven: bool) -> Dialect | None:
        """What to try next. Not every server names the setting that it rejects."""
        if self.limit_name == "max_tokens" and "max_completion_tokens" in complaint:
            return replace(self, limit_name="max_completion_tokens")
        if self.takes_temperature and "temperature" in complaint:
            return replace(self, takes_temperature=False)
        if _THINKING[self.thinking][0] and not is_proven:
            return self.with_less_thought()
        if _FORMATS[self.format] and (ABOUT_FORMAT.search(complaint) or not is_proven):
            return replace(self, format=self.format + 1)
        return None

    def with_less_thought(self) -> Dialect | None:
        is_last = self.thinking + 1 == len(_THINKING)
        return None if is_last else replace(self, thinking=self.thinking + 1)
