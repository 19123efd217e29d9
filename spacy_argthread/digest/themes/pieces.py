"""Cuts a sentence into the items of a list, or into the parts that could be a heading."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache

from ..meaning import read_wording, tokenize
from ..meaning.lexicon import lexicons
from ..meaning.tokens import HIRAGANA, any_of

_ITEM_BREAK = re.compile(r"(?<!&amp)[;；•●▪]|\n(?=\s*[-*–・])")
_COMMA = re.compile(r",\s|[、，]|\s[/+]\s")
_BULLET = re.compile(r"[\s•●▪・○]*(?:[-*–]+\s*(?=\D)|\(?(?:\d{1,2}|[a-h]|[ivx]{1,4})[.)]\s+)?")
_LONGEST_ITEM = 5  # tokens, between commas
_ASIDE = re.compile(r",\s|\s[-–]+\s|[—(（\[]|\.{2,}")
_WORD_OR_MARK = re.compile(rf"(?:[^\W{HIRAGANA}]|['’-](?=\w))+|\S")
_LONGEST_PHRASE = 3

Span = tuple[int, int]


def list_items(sentence: str) -> list[Span]:
    """The whole sentence, unless it is a list such as "traffic; noise; cost"."""
    items = []
    for start, end in _split(sentence, _ITEM_BREAK, 0, len(sentence)):
        parts = list(_split(sentence, _COMMA, start, end))
        # Japanese puts a comma after a sentence's subject.
        is_list = len(parts) > 1 + ("、" in sentence) and all(
            _is_item(sentence[first:last]) for first, last in parts
        )
        items += parts if is_list else [(start, end)]
    return items or [(0, len(sentence))]


def clauses(text: str) -> list[str]:
    """The text, and the parts of it that keep their sense when they are quoted alone.

    These are what stands before a dash, a bracket or a reason, the reason itself, and a whole
    statement before a comma. A text with a condition or a "but" has none.
    """
    if _listed("condition").search(text):
        return [text]
    found = [text]
    for match in _ASIDE.finditer(text):
        opening = text[: match.start()]
        wording = read_wording(opening)
        is_statement = wording.is_wish or wording.mood == "fact"
        if match[0].strip() == ",":
            is_whole = is_statement and "clause" not in wording.kinds
        else:
            is_whole = is_statement or len(opening.split()) > 2
        dangles = read_wording("".join(tokenize(opening)[-1:])).kinds & {"filler", "fact"}
        if is_whole and not dangles:
            found.append(opening)
    for match in _listed("reason").finditer(text):
        found.append(text[: match.start()])
        reason = _ASIDE.split(text[match.end() :])[0]
        if read_wording(reason).mood == "fact":
            found.append(reason)
    return list(dict.fromkeys(filter(None, (part.strip(" ,") for part in found))))


def subject_phrases(text: str, is_subject: Callable[[str], bool]) -> Iterator[str]:
    """The last words of each run of subjects: "schools" and "public schools", but not "public"."""
    run: list[str] = []
    for word in [*_WORD_OR_MARK.findall(text), ""]:
        if word and is_subject(word):
            run.append(word)
        else:
            yield from (" ".join(run[-n:]) for n in range(1, min(len(run), _LONGEST_PHRASE) + 1))
            run = []


@cache
def _listed(kind: str) -> re.Pattern[str]:
    return any_of(word for lexicon in lexicons() for word in lexicon.listed(kind))


def _is_item(text: str) -> bool:
    wording = read_wording(text)
    is_phrase = wording.kinds.isdisjoint({"fact", "pronoun", "verdict"})
    return (
        is_phrase
        and bool(wording.subjects or wording.clauses)
        and (len(tokenize(text)) <= _LONGEST_ITEM)
    )


def _split(text: str, breaks: re.Pattern[str], start: int, end: int) -> Iterator[Span]:
    """The stretches between the breaks, without bullets and outer spaces. No break counts
    inside brackets."""
    found = [
        match.span()
        for match in breaks.finditer(text, start, end)
        if text.rfind("(", start, match.start()) <= text.rfind(")", start, match.start())
    ]
    for last, following in [*found, (end, end)]:
        bullet = _BULLET.match(text, start, last)
        first = bullet.end() if bullet else start
        if piece := text[first:last].rstrip():
            yield first, first + len(piece)
        start = following
