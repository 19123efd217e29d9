"""Sentence bounds for forum text, in time linear in its length."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from .blocks import LIST_MARKER, Block, find_blocks, unquoted
from .japanese import EMOJI, sentence_gaps
from .schema import Post, Sentence

_SMILEY = rf"(?:[{EMOJI}][{EMOJI}\ufe0f\u200d]*+|(?:[:;]-?[()DPp/]|/s)(?!\S))"
_STOP = re.compile(
    rf"(?=[`「（.!?…:;/{EMOJI}])"  # only for speed
    r"(?:`[^`\n]{1,200}+`|「[^「」]{0,200}+」|（[^（）]{0,200}+）"  # nothing ends inside these
    rf"|(?:(?P<mark>\.(?: \.){{2,}}+|[.!?…]++)(?P<close>[\"'”’)\]*_]*+)|{_SMILEY})"
    rf"(?:\s?{_SMILEY})*+(?P<gap>\s*+))"
)
_LAST_WORD = re.compile(r"[\w.'’]*$")
_NEXT_WORD = re.compile(r"[\"'“‘(\[*_>\s]{0,8}(\w{0,20})")
_DOTTED = re.compile(r"(?:[a-z]{1,2}\.){1,5}[a-z]")
_LOOKBACK = 24


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_FINAL = _words(
    "mr mrs ms mx dr prof rev hon gov sen rep gen col capt lt sgt cllr mt ft "
    "e.g i.e eg ie cf vs v viz approx esp incl"
)
_BEFORE_NUMBER = _words(
    "no nos p pp fig figs art sec sect ch vol para ca est max min "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_SOMETIMES_FINAL = _words(
    "etc al inc ltd co corp dept govt st ave rd blvd jr sr hr hrs lb lbs oz sq yr yrs misc"
)
_OPENERS = _words(
    "A All Also And As But For He Her His How However I If In It Its My No Not Now Of Our Please "
    "She So That The Their Then There These They This Those We What When Who Why Yes Yet You Your"
)


def split_sentences(text: str) -> list[Sentence]:
    """Cover all of `text` but its white space. A piece of code is one sentence."""
    return [
        Sentence(start, end, quote=block.kind == "quote", code=block.kind == "code")
        for block in find_blocks(text)
        for start, end in _split_block(text, block)
    ]


def sentences_of(post: Post) -> list[Sentence]:
    """The post's given sentences, with quotes and code marked, or else newly found ones."""
    if post.sentences is None:
        return [] if post.is_skipped else split_sentences(post.text)
    blocks = find_blocks(post.text)
    ends = [block.end for block in blocks]
    marked = []
    for sentence in post.sentences:
        inside = blocks[bisect_right(ends, sentence.start) : bisect_right(ends, sentence.end) + 1]
        kinds = {block.kind for block in inside if block.start < sentence.end}
        quote, code = sentence.quote or kinds == {"quote"}, sentence.code or kinds == {"code"}
        marked.append(replace(sentence, quote=quote, code=code))
    return marked


def _split_block(text: str, block: Block) -> Iterator[tuple[int, int]]:
    start = block.start
    if block.kind == "code":
        yield start, block.end
        return
    for end, following in (*sentence_gaps(text, start, block.end), (block.end, block.end)):
        for stop in _STOP.finditer(text, start, end):
            if stop["gap"] is not None and stop.end() < end and _ends(text, start, stop):
                yield start, stop.start("gap")
                start = stop.end()
        yield start, end
        start = following


def _ends(text: str, start: int, stop: re.Match[str]) -> bool:
    """Does the sentence that began at `start` end at this mark or emoji?"""
    if not stop["gap"] or stop.start() == start:
        return False
    following = _first(_NEXT_WORD.match(text, stop.end()), 1)
    mark = stop["mark"]
    if mark is None:
        return following in _OPENERS
    if mark.endswith(("..", ". .", "…")):
        return following[:1].isupper()
    if stop["close"] and following[:1].islower():
        return False
    if mark != ".":
        return True
    before = text[max(start, stop.start() - _LOOKBACK) : stop.start()]
    if stop.start() - start <= _LOOKBACK:
        so_far = unquoted(before).lstrip("*_# ") + "."
        if LIST_MARKER.fullmatch(so_far):
            return False
    word = _first(_LAST_WORD.search(before), 0)
    lower = word.lower()
    if lower in _NEVER_FINAL or (lower in _BEFORE_NUMBER and following[:1].isdigit()):
        return False
    if word.isdigit() and len(word) < 3 and before[: -len(word)].endswith(": "):
        return False  # "Two reasons: 1. It is slow."
    initial = len(word) == 1 and word.isupper() and word != "I"
    if initial or lower in _SOMETIMES_FINAL or _DOTTED.fullmatch(lower):
        return following in _OPENERS
    return True


def _first(match: re.Match[str] | None, group: int) -> str:
    return match[group] if match else ""
