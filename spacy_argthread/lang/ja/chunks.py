"""Cutting a long text into pieces that Sudachi takes."""

from __future__ import annotations

import re

# Sudachi takes 49,149 bytes, and 65,535 once normalised, where one character can become 33 bytes.
_MAX_CHARS = 1900
_BREAKS = [re.compile(rf"(?s).*{mark}") for mark in (r"[。！？\n](?=\S)", r"[、，\s](?=\S)")]


def chunk_bounds(text: str) -> list[int]:
    """From 0 to the text's length, in steps that Sudachi takes, at sentence ends if possible."""
    bounds = [0]
    while (limit := bounds[-1] + _MAX_CHARS) < len(text):
        found = (pattern.match(text, bounds[-1], limit) for pattern in _BREAKS)
        bounds.append(next((match.end() for match in found if match), limit))
    return [*bounds, len(text)]
