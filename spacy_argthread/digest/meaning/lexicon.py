"""Cuts English and Japanese text into words, and says what part each plays in a stance.

Each language's lexicon.json lists the words, separated by spaces, with `_` inside a phrase:

- `filler` carries no content, and `wish` only says that the author wants the rest.
- `not` and `against` turn a stance round.
- `pivot` stands between two things whose order matters, and `clause` starts a new clause.
- `scales` holds pairs of opposite poles, and `synonyms` sets of words that count as one.
- `vague` words have content, but are too general to name a topic.
- `joint` words may stand inside the name of a theme.

The other languages list only the last two kinds.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import Stemmer

from ... import lang as languages

KANJI = "\u3400-\u9fff\uf900-\ufaff々"
KANA = "\u3041-\u3096\u30a1-\u30faー"
_LONGEST_PHRASE = 3
_LONGEST_STEMMED = 40

_CLAUSE_MARKS = ",;:、。()—"
JAPANESE = re.compile(f"[{KANJI}{KANA}]+")
_TOKEN = re.compile(
    rf"[^\W\d_{KANJI}{KANA}]+(?:'[a-z]+)*|{JAPANESE.pattern}|(?:(?<!\w)[-+])?\d+(?:[.,]\d+)*"
    rf"|[{_CLAUSE_MARKS}<>\u2600-\u27bf\U0001f300-\U0001faff]"
)
_JAPANESE_NOUN = re.compile(rf"[{KANJI}]+|[\u30a1-\u30fa][\u30a1-\u30faー]+")
_PROHIBITION = re.compile("(?<=[うくぐすつぬぶむる])なよ?$")  # as in 動かすな
_ADDRESS = re.compile(r"https?://\S+")
_CONTRACTED_NOT = re.compile(
    r".*n't.*|cannot|(?:ca|wo|ai|do|does|did|is|are|was|were|has|have|had|[cw]ould|should)nt"
)


class Word(NamedTuple):
    """`term` is the same for synonyms, and for both poles of a scale, which `pole` tells apart."""

    kind: str
    term: str
    pole: int = 0
    text: str = ""


def words(text: str) -> list[Word]:
    """The words of a text that is already in lower case and NFKC form."""
    tokens = _TOKEN.findall(_ADDRESS.sub(" ", text).replace("’", "'"))
    known, starts = _entries("en"), _phrase_starts()
    found: list[Word] = []
    end = 0
    for i, token in enumerate(tokens):
        if i < end:
            continue
        if token in starts:
            phrases = (" ".join(tokens[i : i + n]) for n in range(_LONGEST_PHRASE, 1, -1))
            token = next((phrase for phrase in phrases if phrase in known), token)
            end = i + 1 + token.count(" ")
        found += _read_token(token)
    return found


def listed_words(codes: Iterable[str], *kinds: str) -> frozenset[str]:
    """The words of these kinds, in those of the languages that list any."""
    lines = (line for code in codes for kind in kinds for line in _lists(code).get(kind, ()))
    return frozenset(word for line in lines for word in line.split())


@cache
def vague_terms() -> frozenset[str]:
    listed = " ".join(_lists("en")["vague"] + _lists("ja")["vague"])
    return frozenset(word.term for item in listed.split() for word in words(item))


@lru_cache(maxsize=100_000)
def _read_token(token: str) -> tuple[Word, ...]:
    if JAPANESE.match(token):
        return tuple(_japanese(token))
    if token in _CLAUSE_MARKS:
        return (Word("clause", token),)
    if token[-1].isdecimal():
        return (Word("number", token.replace(",", "")),)
    if _CONTRACTED_NOT.fullmatch(token):
        return (Word("not", "not"),)
    return (_english_word(token if " " in token else token.partition("'")[0]),)


def _english_word(text: str) -> Word:
    if entry := _entries("en").get(text):
        return entry
    if len(text) == 1:
        return Word("content", text)
    stem = _stem(text)
    for base, entry in _entries_by_stem().get(stem, ()):
        # "raised" is a form of "raise", but "use" is not one of "useful"
        if entry.kind == "content" or (len(text) >= len(base) and text.startswith(base[:-1])):
            return entry._replace(text=text)
    return Word("content", stem, text=text)


def _stem(word: str) -> str:
    return _stemmer().stemWord(word) if len(word) <= _LONGEST_STEMMED else word


def _japanese(run: str) -> Iterator[Word]:
    known = _entries("ja")
    for i, piece in enumerate(_japanese_entry().split(run)):
        if i % 2:
            yield known[piece]
            continue
        end = 0
        for noun in _JAPANESE_NOUN.finditer(piece):
            if noun.start() > end:
                yield Word("filler", "")
            yield Word("content", noun[0], text=noun[0])
            end = noun.end()
        if end < len(piece):
            yield Word("filler", "")
    if _PROHIBITION.search(run):
        yield Word("not", "な")


@cache
def _lists(lang: str) -> dict[str, Any]:
    path = files(languages).joinpath(lang, "lexicon.json")
    return json.loads(path.read_text("utf-8")) if path.is_file() else {}


@cache
def _entries(lang: str) -> dict[str, Word]:
    def items(*lines: str) -> list[str]:
        return [item.replace("_", " ") for line in lines for item in line.split()]

    lists = _lists(lang)
    entries: dict[str, Word] = {}
    for kind in ("filler", "wish", "not", "against", "pivot", "clause"):
        entries |= {item: Word(kind, item) for item in items(*lists[kind])}
    for line in lists["synonyms"]:
        same = items(line)
        entries |= {item: Word("content", _stem(same[0]), text=item) for item in same}
    for name, poles in lists["scales"].items():
        for pole, line in zip((1, -1), poles, strict=True):
            entries |= {item: Word("scale", f"<{name}>", pole) for item in items(line)}
    return entries


@cache
def _entries_by_stem() -> dict[str, list[tuple[str, Word]]]:
    """The entries that also stand for their inflected forms."""
    found: dict[str, list[tuple[str, Word]]] = {}
    for text, word in _entries("en").items():
        if word.kind in ("not", "against", "scale", "content"):
            found.setdefault(_stem(text), []).append((text, word))
    return found


@cache
def _phrase_starts() -> frozenset[str]:
    return frozenset(text.split()[0] for text in _entries("en") if " " in text)


@cache
def _japanese_entry() -> re.Pattern[str]:
    """Matches any listed word. Lone kanji that are filler count only outside a compound."""

    def pattern(text: str, word: Word) -> str:
        alone = word.kind == "filler" and len(text) == 1
        return f"{text}(?![{KANJI}])" if alone else text

    entries = sorted(_entries("ja").items(), key=lambda entry: -len(entry[0]))
    return re.compile(f"({'|'.join(pattern(*entry) for entry in entries)})")


@cache
def _stemmer() -> Any:
    return Stemmer.Stemmer("english", 0)
