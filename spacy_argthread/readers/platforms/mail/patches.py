"""A patch in a message is code, and what stands before and after it is prose."""

from __future__ import annotations

import re

from .lines import Line

_START = re.compile(r"diff --git |Index: \S+\n={10}|--- \S.*\n\+\+\+ ")
_ABOUT_FILE = re.compile(
    r"diff |[Ii]ndex:? |={10}|--- |\+\+\+ |@@ |(?:new|deleted|old) (?:file )?mode |similarity "
    r"|(?:rename|copy) (?:from|to) |Binary files "
)
_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")


def fence_patches(lines: list[Line]) -> list[Line]:
    fenced, i = [], 0
    while i < len(lines):
        if lines[i].depth or not _START.match("\n".join(line.words for line in lines[i : i + 2])):
            fenced.append(lines[i])
            i += 1
        else:
            end = _end(lines, i)
            fenced += [Line(0, ""), Line(0, "```"), *lines[i:end], Line(0, "```"), Line(0, "")]
            i = end
    return fenced


def _end(lines: list[Line], start: int) -> int:
    """A hunk says how many lines it has, and only within those is an empty line part of it."""
    end, n_old, n_new = start + 1, 0, 0
    for i in range(start + 1, len(lines)):
        depth, words, _ = lines[i]
        in_hunk = n_old > 0 or n_new > 0
        if depth or (words in ("--", "-- ") and not in_hunk):
            break
        if hunk := _HUNK.match(words):
            n_old, n_new = int(hunk[1] or 1), int(hunk[2] or 1)
        elif in_hunk and words[:1] in ("", " ", "\t", "+", "-", "\\"):
            n_old -= not words.startswith(("+", "\\"))
            n_new -= not words.startswith(("-", "\\"))
        elif words and not (_ABOUT_FILE.match(words) or (i == end and words[0] in " +-\\")):
            break
        end = i + 1 if words else end
    return end
