"""Names what many sentences are about, whichever side they take, in their own words."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .lexicon import KANA, KANJI, vague_terms, words
from .wording import plain_form

MAX_TOPICS = 16
_PAIR_BONUS = 2.5
_MAX_OVERLAP = 0.6
_MAX_CANDIDATES = 300
_JAPANESE = re.compile(f"[{KANJI}{KANA}]")

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Topic:
    """A word or two, and the numbers of the sentences that use them."""

    name: str
    members: list[int]


def find_topics(sentences: Sequence[str], posts: Sequence[int]) -> list[Topic]:
    """The phrases that most posts use, less those that an earlier topic mostly covers.

    `posts` gives the post that each sentence comes from.
    """
    uses: dict[Phrase, list[int]] = defaultdict(list)
    spellings: dict[Phrase, list[str]] = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for phrase, spelling in dict(_phrases(plain_form(sentence))).items():
            uses[phrase].append(number)
            spellings[phrase].append(spelling)

    def weight(phrase: Phrase) -> float:
        n_posts = len({posts[number] for number in uses[phrase]})
        return (n_posts - 1) * (_PAIR_BONUS if len(phrase) > 1 else 1)

    common = [phrase for phrase in uses if weight(phrase)]
    chosen: dict[Phrase, set[int]] = {}
    for phrase in sorted(common, key=weight, reverse=True)[:_MAX_CANDIDATES]:
        members = set(uses[phrase])
        if len(chosen) < MAX_TOPICS and not any(
            set(phrase) & set(other) or _overlap(members, covered) > _MAX_OVERLAP
            for other, covered in chosen.items()
        ):
            chosen[phrase] = members
    topics = [Topic(Counter(spellings[p]).most_common(1)[0][0], uses[p]) for p in chosen]
    return sorted(topics, key=lambda topic: -len(topic.members))


def _overlap(a: set[int], b: set[int]) -> float:
    return len(a & b) / len(a | b)


def _phrases(text: str) -> Iterator[tuple[Phrase, str]]:
    vague = vague_terms()
    found = list(words(text))
    for word in found:
        is_japanese = bool(_JAPANESE.match(word.text))
        is_long = len(word.text) >= (2 if is_japanese else 3)
        if word.kind == "content" and is_long and word.term not in vague:
            yield (word.term,), word.text
    for a, b in pairwise(found):
        both_words = a.kind == b.kind == "content" and min(len(a.text), len(b.text)) > 1
        if both_words and not {a.term, b.term} <= vague:
            yield (a.term, b.term), ("" if _JAPANESE.match(a.text) else " ").join((a.text, b.text))
