"""Joining the lines that were broken only to fit the page, so that sentences are whole."""

from __future__ import annotations

import re
import unicodedata

from .lines import RULE, Line

_OWN_LINE = re.compile(r"\s|[-*+•・■●○※]|\[?\d+[\].)]|[a-z][.)] |```")


def unwrap(lines: list[Line]) -> list[Line]:
    joined: list[tuple[int, list[str]]] = []
    previous, in_code = "", False
    for depth, words, _ in lines:
        if joined and joined[-1][0] == depth and not in_code and _goes_on(previous, words):
            is_wide = _is_wide(previous[-1]) or _is_wide(words.lstrip()[0])
            is_address = len(previous) >= 70 and " " not in previous + words and "://" in previous
            joined[-1][1].append(("" if is_wide or is_address else " ") + words.lstrip())
        else:
            joined.append((depth, [words]))
        in_code ^= words.startswith("```")
        previous = words
    return [Line(depth, "".join(parts)) for depth, parts in joined]


def _goes_on(line: str, following: str) -> bool:
    if not line or not following or line.startswith(("\t", "    ", "```")):
        return False
    rest = following.lstrip(" ") if re.match(r" {1,3}[a-z]", following) else following
    if _OWN_LINE.match(rest) or RULE.fullmatch(line):
        return False
    if _is_wide(line[-1]):
        return line[-1] == "、" or (len(line) >= 20 and line[-1] not in "。！？）」：．")
    if rest[0].islower() and line[-1] not in ".!?:;{}" and not rest.startswith("http"):
        return len(line) >= 40 or (line[0].islower() and len(rest) >= 40)
    return len(line) <= 90 and len(line) + len(rest.split(" ", 1)[0]) >= 64 and line[-1] != ":"


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"
