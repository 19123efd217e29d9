"""Sentence bounds for forum text, in time linear in its length."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..thread import Post, Sentence
from .base import EMOJI
from .blocks import LIST_MARKER, Block, find_blocks, unquoted
from .full_stops import Dot, FullStops
from .identification import closest_language
from .registry import DEFAULT, LANGUAGES, SCRIPTS

_SMILEY = rf"(?:[{EMOJI}][{EMOJI}\ufe0f\u200d]*+|(?:[:;]-?[()DPp/]|/s)(?!\S))"
# German closes a quotation with what opens one elsewhere, and French puts a space before ».
_CLOSER = r"(?:[\"'”’)\]*_»]|[“‘«](?=\s)|[ \xa0\u202f]»(?!\w))"
_STOP = re.compile(
    rf"(?=[`「（.!?…:;/{EMOJI}])"  # only for speed
    r"(?:`[^`\n]{1,200}+`|「[^「」]{0,200}+」|（[^（）]{0,200}+）"  # nothing ends inside these
    rf"|(?:(?P<mark>\.(?: \.){{2,}}+|[.!?…]++)(?P<close>{_CLOSER}*+)|{_SMILEY})"
    rf"(?:\s?{_SMILEY})*+(?P<gap>\s*+))"
)
_LAST_WORD = re.compile(r"[\w.'’]*")  # matched backwards
_NEXT_WORD = re.compile(r"[\"'“‘„«»¿¡(\[*_>\s]{0,8}(\w{0,20})")
_INVERTED = {"?": "¿", "!": "¡"}
_LOOKBACK = 24
_LOOKAHEAD = 64
_LONGEST_ASIDE = 200
_RULES = {code: lang.full_stops for code, lang in LANGUAGES.items() if lang.full_stops}
_LISTED = frozenset().union(*(rules.listed for rules in _RULES.values()))
_ENDINGS = tuple(ending for rules in _RULES.values() for ending in rules.endings)


class _Judge:
    """Asks the rules of a text's language, which it finds out only once the languages differ."""

    def __init__(self, text: str, lang: str | None) -> None:
        self._text, self._lang = text, lang

    def __call__(self, question: Callable[[FullStops], bool]) -> bool:
        if self._lang is None:
            if len(answers := set(map(question, _RULES.values()))) == 1:
                return answers.pop()
            self._lang = closest_language(self._text, _RULES)
        return question(_RULES.get(self._lang) or _RULES[DEFAULT])


def split_sentences(text: str, lang: str | None = None) -> list[Sentence]:
    """Cover all of `text` but its white space. A piece of code is one sentence.

    The rules are those of `lang`, or else of the language that the text is closest to.
    """
    judge = _Judge(text, lang)
    return [
        Sentence(start, end, quote=block.kind == "quote", code=block.kind == "code")
        for block in find_blocks(text)
        for start, end in _split_block(text, block, judge)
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


def _split_block(text: str, block: Block, judge: _Judge) -> Iterator[tuple[int, int]]:
    start = block.start
    if block.kind == "code":
        yield start, block.end
        return
    gaps = sorted(gap for script in SCRIPTS for gap in script.sentence_gaps(text, start, block.end))
    for end, following in (*gaps, (block.end, block.end)):
        for stop in _STOP.finditer(text, start, end):
            if stop["gap"] and stop.end() < end and _ends(text, start, stop, judge):
                yield start, stop.start("gap")
                start = stop.end()
        yield start, end
        start = following


def _ends(text: str, start: int, stop: re.Match[str], judge: _Judge) -> bool:
    """Does the sentence that began at `start` end at this mark or emoji?"""
    if stop.start() == start:
        return False
    next_word = _NEXT_WORD.match(text, stop.end())
    assert next_word is not None
    following, mark = next_word[1], stop["mark"]
    if mark is None:
        return judge(lambda rules: following in rules.openers)
    if mark.endswith(("..", ". .", "…")):
        return following[:1].isupper()
    if following[:1].islower() and stop["close"]:
        return False
    if text[stop.end()].islower() and _closes_aside(text, start, stop):
        return False
    if mark != ".":
        return True
    before = text[max(start, stop.start() - _LOOKBACK) : stop.start()]
    if stop.start() - start <= _LOOKBACK:
        so_far = unquoted(before).lstrip("*_# ") + "."
        if LIST_MARKER.fullmatch(so_far):
            return False
    last_word = _LAST_WORD.match(before[::-1])
    assert last_word is not None
    before, word = before[: len(before) - last_word.end()], last_word[0][::-1]
    is_plain = len(word) > 2 and word.isalpha() and word.islower()
    if is_plain and word not in _LISTED and not word.endswith(_ENDINGS):
        return True
    if word.isdigit() and len(word) < 3 and before.endswith(": "):
        return False  # "Two reasons: 1. It is slow."
    dot = Dot(before, word, following, text[next_word.start(1) : next_word.start(1) + _LOOKAHEAD])
    return judge(lambda rules: rules.ends(dot))


def _closes_aside(text: str, start: int, stop: re.Match[str]) -> bool:
    """A question or exclamation that opened in mid-sentence: Dijo ¡basta! y se fue."""
    opener = _INVERTED.get(stop["mark"][-1])
    if opener is None:
        return False
    opened = text.rfind(opener, max(start, stop.start() - _LONGEST_ASIDE), stop.start())
    return opened > start and any(map(str.isalpha, text[max(start, opened - _LOOKBACK) : opened]))
