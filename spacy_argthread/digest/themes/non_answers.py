"""Comments that are no answer: "n/a", "see above", "Sent from my iPhone", 特になし.

A sentence is none if it has one of a lexicon's `no_answer` phrases, and otherwise only its filler
and `padding`. So "None for me" is none, and "None of the buses run" is an answer. Where the
question asks for something that the lexicon lists as `asked`, such as problems or other comments,
its `none_asked` phrases count too, as in "No" and "No problems". Trained models add the freer
kinds, such as automatic replies.

A single word counts only in the comments' own languages: "Cap" is Catalan for "none", and an answer
in English. A phrase, or a word in Japanese script, cannot be mistaken, and counts anywhere.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress

from ...lang import LANGUAGES
from ..meaning import plain_form, read_wording
from ..meaning.lexicon import Lexicon, lexicon
from ..meaning.tokens import JAPANESE, any_of
from .text_scores import score

# An answer that is set aside is lost to the count, so two models must agree that it is none.
_MIN_NON_ANSWER = 0.85
_MAX_POINT = 0.2
_LONGEST = 120  # characters of a sentence that is only a formula
_VOTE = re.compile("[👍👎✅❌❤]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_PADDING = ("padding", "filler", "fact")


def are_non_answers(
    comments: Sequence[Sequence[str]], question: str | None, languages: Sequence[str]
) -> list[bool]:
    """Each comment is a list of sentences."""
    texts = [" ".join(sentences) for sentences in comments]
    suspects = list(compress(texts, score("non_answer", texts) >= _MIN_NON_ANSWER))
    # The models know every language at once.
    foreign = _foreign_words(tuple(languages))
    suspects = [text for text in suspects if foreign.isdisjoint(_WORD.findall(plain_form(text)))]
    likely = set(compress(suspects, score("point", suspects) <= _MAX_POINT))
    return [
        all(is_formula(sentence, question, languages) for sentence in sentences)
        or (text in likely and not any(map(_takes_a_side, sentences)))
        for sentences, text in zip(comments, texts, strict=True)
    ]


def is_formula(sentence: str, question: str | None, languages: Sequence[str]) -> bool:
    text = plain_form(sentence)
    if len(text) > _LONGEST or _VOTE.search(text):
        return False
    if not any(map(str.isalnum, text)) or re.fullmatch(r"([a-z])\1*", text):
        return True
    for cues, padding in _patterns(question, tuple(languages)):
        rest, n_cues = cues.subn(" ", text)
        if (
            n_cues
            and not _WORD.search(rest := padding.sub(" ", rest))
            and not JAPANESE.search(rest)
        ):
            return True
    return False


def _takes_a_side(sentence: str) -> bool:
    wording = read_wording(sentence)
    is_bare = not wording.subjects and any(map(any, wording.clauses))
    return is_bare or bool(wording.kinds & {"verdict", "against"} or _VOTE.search(sentence))


@cache
def _foreign_words(languages: tuple[str, ...]) -> frozenset[str]:
    """The cues of one word that only other languages have."""

    def cues(codes: Iterable[str]) -> set[str]:
        kinds = ("no_answer", "none_asked")
        return {cue for code in codes for kind in kinds for cue in lexicon(code).listed(kind)}

    others = cues(LANGUAGES) - cues(languages)
    return frozenset(filter(_is_ambiguous, others))


def _is_ambiguous(cue: str) -> bool:
    return cue.isalpha() and not JAPANESE.search(cue)


@cache
def _patterns(
    question: str | None, languages: tuple[str, ...]
) -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    """For each language, its cues and its padding."""
    patterns = []
    for code in LANGUAGES:
        own = lexicon(code)
        cues = own.listed("no_answer")
        padding = [word for kind in _PADDING for word in own.listed(kind)]
        if asked := _asked(own, question or ""):
            cues += own.listed("none_asked")
            padding += asked
        if cues := [cue for cue in cues if code in languages or not _is_ambiguous(cue)]:
            patterns.append((any_of(cues), any_of(padding)))
    return patterns


def _asked(lexicon: Lexicon, question: str) -> list[str]:
    """Only the first question counts: "Do you agree? Any comments?" is answered by "No"."""
    first, mark, _ = plain_form(question).partition("?")
    stems = {lexicon.stem(word) for word in _WORD.findall(first)} if mark else set()
    return [word for word in lexicon.listed("asked") if lexicon.stem(word) in stems]
