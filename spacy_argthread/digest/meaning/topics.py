"""Names what many sentences are about, whichever side they take, in their own words."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from .lexicon import JAPANESE, vague_terms, words
from .wording import plain_form

MAX_TOPICS = 16
_MANY_POSTS = 30
_PAIR_BONUS = 2.5
_MAX_OVERLAP = 0.6
_MAX_CANDIDATES = 300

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
    used = [dict(_phrases(plain_form(sentence))) for sentence in sentences]
    by_post: dict[int, set[Phrase]] = defaultdict(set)
    for post, phrases in zip(posts, used, strict=True):
        by_post[post].update(phrases)
    n_posts = Counter(chain.from_iterable(by_post.values()))
    least = 2 if len(by_post) < _MANY_POSTS else 3
    weights = {
        p: (n - 1) * (_PAIR_BONUS if len(p) > 1 else 1) for p, n in n_posts.items() if n >= least
    }
    candidates = sorted(weights, key=lambda phrase: (-weights[phrase], phrase))[:_MAX_CANDIDATES]

    chosen: dict[Phrase, set[int]] = {}
    for phrase in candidates:
        if len(chosen) == MAX_TOPICS:
            break
        if any(term in other for other in chosen for term in phrase):
            continue
        members = {number for number, phrases in enumerate(used) if phrase in phrases}
        if all(_overlap(members, covered) <= _MAX_OVERLAP for covered in chosen.values()):
            chosen[phrase] = members

    topics = []
    for phrase, members in chosen.items():
        numbers = sorted(members)
        [(name, _)] = Counter(used[number][phrase] for number in numbers).most_common(1)
        topics.append(Topic(name, numbers))
    return sorted(topics, key=lambda topic: -len(topic.members))


def _overlap(a: set[int], b: set[int]) -> float:
    return len(a & b) / len(a | b)


def _phrases(text: str) -> Iterator[tuple[Phrase, str]]:
    vague = vague_terms()
    previous = None
    for word in words(text):
        if word.kind != "content" or len(word.text) < 2:
            previous = None
            continue
        is_japanese = not word.text.isascii() and JAPANESE.match(word.text)
        if word.term not in vague and (is_japanese or len(word.text) > 2):
            yield (word.term,), word.text
        if previous and not (previous.term in vague and word.term in vague):
            space = "" if is_japanese else " "
            yield (previous.term, word.term), previous.text + space + word.text
        previous = word
