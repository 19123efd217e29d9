"""Users' text, made harmless for files and terminals."""

from __future__ import annotations

import re
from typing import Any

from ..thread.codec import dumps

# What XML or UTF-8 cannot hold, and what a terminal would obey
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# JSON allows these unescaped, but terminals obey some, and readers end a line at others.
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


def visible(text: str) -> str:
    """Put a symbol, such as ␛, for each control character. The length stays the same."""
    return _CONTROL.sub(_symbol, text)


def one_line(text: str) -> str:
    """Visible text with each run of white space made one space."""
    return " ".join(visible(text).split())


def to_json(value: Any) -> str:
    """JSON on one line that loses nothing and is safe to print."""
    return escape_in_json(_RAW_IN_JSON, dumps(value))


def escape_in_json(characters: re.Pattern[str], json: str) -> str:
    """Write the matching characters, which must lie inside strings, as `\\uXXXX`."""
    return characters.sub(lambda match: f"\\u{ord(match[0]):04x}", json)


def _symbol(match: re.Match[str]) -> str:
    return chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd"
