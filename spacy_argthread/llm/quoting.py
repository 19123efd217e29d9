"""People's text as a model sees it: one JSON string, so that it cannot pass for the prompt."""

from __future__ import annotations

import json

from .client import estimate_tokens


def quote(text: str, max_tokens: int, max_chars: int | None = None) -> tuple[str, bool]:
    """On one line, and whether it was clipped. `<|` opens most chat templates' special tokens."""
    whole = " ".join(text.split())
    size = len(whole[:max_chars])
    while True:
        shown = whole[:size] + "…" * (size < len(whole))
        quoted = json.dumps(shown, ensure_ascii=False).replace("<|", "\\u003c|")
        if not size or estimate_tokens(quoted) <= max_tokens:
            return quoted, size < len(whole)
        size = size * 3 // 4
