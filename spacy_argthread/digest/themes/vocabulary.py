"""The words and phrases of a text that say what it is about, in any language."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import Stemmer

from ...lang import DEFAULT, get_language
from ..meaning.lexicon import lexicon
from ..meaning.tokens import KANJI

_LETTERS = rf"(?:[^\W\d_{KANJI}\u3041-\u30ff]|[·\u0900-\u0e7f])+"
_NOUN = rf"[{KANJI}]+|[\u30a1-\u30fa][\u30a1-\u30faー]+"
_SKIPPED = r"https?://\S+|www\.\S+|\S+@\S+|@\w+|\bperson_\d+|\b\w+n't\b|'(?:s|re|ve|ll|d|m)\b"
_COMPOUND = re.compile(f"[{KANJI}]{{3,}}")
_LONGEST_WORD = 40
_LONGEST_PHRASE = 3

Phrase = tuple[str, ...]


class _Word(NamedTuple):
    term: str
    text: str
    start: int
    end: int


class Vocabulary:
    """Stems as the first of `languages` does, and leaves out the stop words of them all."""

    def __init__(self, languages: Sequence[str]) -> None:
        langs = [get_language(code) for code in languages]
        self._stop = frozenset().union(*(lang.stop_words for lang in langs))
        self._stemmer = Stemmer.Stemmer(langs[0].stemmer, 0) if langs[0].stemmer else None
        self._term = lru_cache(maxsize=200_000)(self._read)
        self._stop |= listed_words(languages, "filler")
        self._vague = {self._term(word) for word in listed_words(languages, "wish", "vague")}
        self._stray = get_language(DEFAULT).stop_words  # English spam turns up in any forum
        # What may stand inside a phrase, as in "bike lane" and "recogida de basura"
        joints = "|".join(sorted(listed_words(languages, "joint"))) or " "
        self._joint = re.compile(f"[ -]?| ?(?:{joints})[ ']?")
        # Words such as 子ども, which the change of script would cut in two
        whole = (word for word in listed_words(languages, "synonyms") if re.search("[ぁ-ゖ]", word))
        self._pattern = re.compile(f"{_SKIPPED}|({'|'.join([*sorted(whole), _LETTERS, _NOUN])})")

    def terms(self, text: str) -> Iterator[tuple[str, str]]:
        """Each term with its word. A kanji compound also gives its pairs of characters, bare."""
        for word in self._words(_normal(text)):
            yield word.term, word.text.lower()
            if _COMPOUND.fullmatch(word.term):
                yield from ((a + b, "") for a, b in pairwise(word.term))

    def phrases(self, text: str) -> Iterator[tuple[Phrase, str]]:
        """The runs of up to three terms that could name a theme, each with its text."""
        text = _normal(text)
        run: list[_Word] = []
        for word in self._words(text):
            if word.text.lower() in self._stray:
                continue
            joins = run and self._joint.fullmatch(text, run[-1].end, word.start)
            run = [*run[1 - _LONGEST_PHRASE :], word] if joins else [word]
            for first in range(len(run)):
                phrase = tuple(each.term for each in run[first:])
                said = text[run[first].start : word.end]
                if not self._vague.issuperset(phrase) and len(said) > 1 + said.isascii():
                    yield phrase, said

    def _words(self, text: str) -> Iterator[_Word]:
        for match in self._pattern.finditer(text):
            if match[1] and (term := self._term(match[1].lower())):
                yield _Word(term, match[1], *match.span())

    def _read(self, word: str) -> str:
        if word in self._stop or len(word) > _LONGEST_WORD or (len(word) < 2 and word.isascii()):
            return ""
        return self._stemmer.stemWord(word) if self._stemmer else word


def _normal(text: str) -> str:
    valid = text.encode(errors="replace").decode()
    return unicodedata.normalize("NFKC", valid).replace("’", "'")


def listed_words(codes: Sequence[str], *kinds: str) -> frozenset[str]:
    return frozenset(w for code in codes for kind in kinds for w in lexicon(code).listed(kind))
