"""Each language's lexicon.json: words separated by spaces, with `_` inside a phrase.

A word that is not listed is content, and any difference in content keeps two claims apart. So a
missing word costs a match, but a wrong entry can merge opposites. A word may be of several kinds.

| kind | words that |
|---|---|
| `filler` | carry no content |
| `pronoun` | point to something outside the sentence |
| `fact`, `wish` | say that the rest is so, or that the author wants it |
| `verdict` | take a side: "support", "oppose" |
| `not`, `against` | turn a sentence round; `against` is also a wish |
| `echo` | do so unless their clause has a `not`, as French "pas" |
| `some` | let a claim and its negation both be true |
| `pivot` | count only between two content words |
| `clause` | start a clause. The first in the list, "and", says no more than a comma. |
| `vague` | are content, but name no subject |

`scales` holds pairs of opposite poles, and `synonyms` sets of words that count as one.
themes/non_answers.py describes `no_answer`, `padding`, `asked` and `none_asked`. A heading may be
cut from a sentence at a `reason` word, unless the sentence has a `condition` word.
"""

from __future__ import annotations

import json
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import Stemmer

from ... import lang
from ...lang.base import words

_KINDS = words("filler pronoun fact wish verdict not against echo some pivot clause vague")
_LONGEST_STEMMED = 40


class Word(NamedTuple):
    """`term` is the same for synonyms, and for both poles of a scale, which `pole` tells apart."""

    term: str
    kinds: frozenset[str] = frozenset()
    pole: int = 0


class Lexicon:
    """A language with no file has an empty one."""

    def __init__(self, code: str) -> None:
        path = files(lang).joinpath(code, "lexicon.json")
        self._lists: dict[str, Any] = json.loads(path.read_text("utf-8")) if path.is_file() else {}
        algorithm = lang.get_language(code).stemmer
        self._stemmer = Stemmer.Stemmer(algorithm, 0) if algorithm else None
        self.words: dict[str, Word] = {}
        for same in map(_items, self._lists.get("synonyms", ())):
            self.words |= dict.fromkeys(same, Word(self.stem(same[0])))
        for name, poles in self._lists.get("scales", {}).items():
            for pole, line in zip((1, -1), poles, strict=True):
                self.words |= dict.fromkeys(_items(line), Word(f"<{name}>", pole=pole))
        for kind in sorted(_KINDS):
            for text in self.listed(kind):
                word = self.words.get(text, Word(self.stem(text)))
                self.words[text] = word._replace(kinds=word.kinds | {kind})
        for conjunction in self.listed("clause")[:1]:
            self.words[conjunction] = Word("", frozenset({"clause"}))
        self.phrase_starts = {text.split()[0] for text in self.words if " " in text}
        self._inflected: dict[str, list[str]] = {}
        for text, word in self.words.items():
            if word.kinds <= {"against", "vague"}:
                self._inflected.setdefault(self.stem(text), []).append(text)
        self.look_up = lru_cache(maxsize=100_000)(self._look_up)

    def listed(self, kind: str) -> list[str]:
        return _items(" ".join(self._lists.get(kind, ())))

    def stem(self, word: str) -> str:
        if self._stemmer is None or len(word) > _LONGEST_STEMMED:
            return word
        return str(self._stemmer.stemWord(word))

    def _look_up(self, token: str) -> Word:
        if token in self.words:
            return self.words[token]
        stem = self.stem(token)
        for base in self._inflected.get(stem, ()):
            # "raised" is a form of "raise", but "use" is not one of "useful"
            if len(token) >= len(base) and token.startswith(base[:-1]):
                return self.words[base]
        return Word(stem)


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(code)


@cache
def lexicons() -> list[Lexicon]:
    """Those of all languages, the default one first."""
    return [lexicon(code) for code in sorted(lang.LANGUAGES, key=lambda code: code != lang.DEFAULT)]


def _items(line: str) -> list[str]:
    return [item.replace("_", " ") for item in line.casefold().split()]
