"""JSON that can be put in a script element or printed to a terminal as it is."""

from __future__ import annotations

import json
import re
from typing import Any

# Markup, control codes that JSON allows raw, line and direction controls, and lone surrogates
_UNSAFE = re.compile("[<\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe_json(value: Any, *, indent: int | None = None) -> str:
    separators = None if indent else (",", ":")
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=separators, default=str)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
