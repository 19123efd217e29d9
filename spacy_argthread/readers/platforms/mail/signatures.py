"""Signatures and list footers, told from the paragraphs that follow a mere divider."""

from __future__ import annotations

import re

from .earlier import Context, letters
from .lines import ADDRESS, RULE, Line

_FOOTER = re.compile(r"mailing list|listinfo|unsubscribe|メーリングリスト|配信停止", re.IGNORECASE)
_LEGAL = re.compile(r"intended (?:recipient|solely|only)|received this \S+ in error", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"P\.? ?P?\.?S\b|追伸", re.IGNORECASE)
_ITEM = re.compile(r"[-*•・] ?\w|\d[.)] ")
_MAX_LINES = 30


def without_signatures(lines: list[Line], context: Context) -> list[Line]:
    kept, i, in_code = [], 0, False
    while i < len(lines):
        in_code ^= lines[i].words.startswith("```") and not lines[i].depth
        if not in_code and (end := _end(lines, i, context)):
            i = end
        else:
            kept.append(lines[i])
            i += 1
    return kept


def _end(lines: list[Line], start: int, context: Context) -> int | None:
    """Where the signature that starts here ends: at the first paragraph that says something."""
    mark, end = lines[start].words, None
    if mark not in ("--", "-- ") and not RULE.fullmatch(mark):
        return None
    for span in _paragraphs(lines, start):
        texts = [lines[i].words.strip() for i in span]
        if _is_boilerplate(" ".join(texts)):
            end = span.stop
        elif end is None and mark not in ("--", "-- "):
            break
        elif not any(map(_is_prose, texts[:1] if end is None and mark == "-- " else texts)) or (
            mark == "-- " and context.has(letters("".join(texts)))
        ):
            end = span.stop
        else:
            break
    is_last = not any(line.words for line in lines[start + 1 : start + _MAX_LINES])
    return end or (start + 1 if is_last else None)


def _paragraphs(lines: list[Line], mark: int) -> list[range]:
    """Those below a mark, up to a postscript or a change in the depth of quoting."""
    spans: list[range] = []
    for i in range(mark + 1, min(mark + _MAX_LINES, len(lines))):
        depth, words, _ = lines[i]
        if words and (depth != lines[mark].depth or _POSTSCRIPT.match(words)):
            break
        if words and spans and spans[-1].stop == i and words not in ("--", "-- "):
            spans[-1] = range(spans[-1].start, i + 1)
        elif words:
            spans.append(range(i, i + 1))
    return spans


def _is_boilerplate(text: str) -> bool:
    has_link = "://" in text or bool(ADDRESS.search(text))
    return bool(_LEGAL.search(text) or (has_link and _FOOTER.search(text)))


def _is_prose(text: str) -> bool:
    words = text.split()
    n_lower = sum(map(_is_lower, words))
    if _ITEM.match(text) or text.endswith(("。", "！", "？", "、")):
        return True
    if text.endswith((".", "!", "?")):
        return n_lower >= 1 or len(words) == 1 or _is_lower(words[-1].rstrip(".!?"))
    return n_lower >= 3 and 3 * n_lower >= 2 * len(words)


def _is_lower(word: str) -> bool:
    return word.isalpha() and word.islower()
