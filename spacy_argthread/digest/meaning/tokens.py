"""The digest's one tokenizer. It needs no model, and reads any mixture of scripts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from .lexicon import lexicon

KANJI = "\u3400-\u9fff\uf900-\ufaff々"
HIRAGANA = "\u3041-\u3096"
KATAKANA = "\u30a1-\u30faー"
CLAUSE_MARKS = ",;:、。()—"
JAPANESE = re.compile(f"[{KANJI}{HIRAGANA}{KATAKANA}]+")

_LETTER = rf"(?:[^\W\d_{KANJI}{HIRAGANA}{KATAKANA}]|[·\u0900-\u0e7f])"
_TOKEN = re.compile(
    rf"{_LETTER}+?(?=n't\b)|n't\b|(?<=\w)'(?:s|re|ve|ll|d|m)\b|{_LETTER}+|{JAPANESE.pattern}"
    rf"|(?:(?<!\w)[-+])?\d+(?:[.,]\d+)*|[{CLAUSE_MARKS}<>\u2600-\u27bf\U0001f300-\U0001faff]"
)
_ONE_SCRIPT = re.compile(f"[{KANJI}]+|[{HIRAGANA}]+|[{KATAKANA}]+")
_COMPOUND = re.compile(f"[{KANJI}]{{3,}}")
_BULLET = re.compile(r"^(?:[-*]\s|[・•●○])")


def plain_form(text: str) -> str:
    """A text without the differences of case, width, spacing, bullet and final stop."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
    return _BULLET.sub("", text).strip(" .!。") or text


def tokenize(text: str) -> list[str]:
    """Words, numbers, emoji and the marks between clauses, in their plain form.

    Japanese is cut at the words that its lexicon lists, and wherever the script changes.
    """
    tokens: list[str] = []
    for token in _TOKEN.findall(plain_form(text)):
        if JAPANESE.match(token):
            for place, piece in enumerate(_listed_japanese().split(token)):
                tokens += [piece] if place % 2 else _ONE_SCRIPT.findall(piece)
        else:
            tokens.append(token)
    return tokens


def character_pairs(token: str) -> list[str]:
    """Those of a long kanji compound, by which 汚染土 meets 汚染土壌."""
    return [a + b for a, b in pairwise(token)] if _COMPOUND.fullmatch(token) else []


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds the longest of these phrases, as whole words where the script has spaces."""

    def pattern(phrase: str) -> str:
        if JAPANESE.match(phrase):
            return phrase
        start = "" if phrase in ("n't", "'s") else r"(?<![^\W\d])"
        return rf"{start}{re.escape(phrase)}(?![^\W\d])"

    longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return re.compile("|".join(map(pattern, longest_first)), re.IGNORECASE)


@cache
def _listed_japanese() -> re.Pattern[str]:
    """A lone kanji that says little, such as 方 or 案, is a word only outside a compound."""
    words = lexicon("ja").words

    def pattern(text: str) -> str:
        is_slight = len(text) == 1 and words[text].kinds & {"filler", "vague"}
        return f"{text}(?![{KANJI}])" if is_slight else text

    return re.compile(f"({'|'.join(map(pattern, sorted(words, key=len, reverse=True)))})")
