"""Finds posts that repeat another post: double submissions and mass-mailed letters."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from .corpus import Corpus
from .meaning import plain_form, read_wording

MIN_SHARED = 0.7
_MIN_BYTES = 40  # people write "I agree" without copying; in bytes, so that Japanese needs less
_MAX_TEXTS_PER_SENTENCE = 50
_MAX_CANDIDATES = 5
# As in "12. ", "(3) ", "No. 7: " or "１ ". Numbered lists and exports put these before a letter.
_NUMBER = re.compile(r"^(?:[(\[#]|no\b\.? ?)?\d{1,6}(?:[.):\]、](?!\d)|(?= )|$)[-–・•\s]*")


def find_copies(corpus: Corpus) -> list[list[int]]:
    """Sets of two or more posts with nearly the same text, the commonest version first.

    Posts are copies when the sentences that they share make up most of each, and the sentences
    that they do not share lean the same way. So a signature does not set a letter apart, and
    "I oppose" in place of "I support" does.
    """
    versions: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, entry in enumerate(corpus.entries):
        lines = (corpus.lines[i] for i in entry.lines)
        said = [plain_form(line.text) for line in lines if line.is_own]
        said[:1] = map(unnumbered, said[:1])
        text = tuple(dict.fromkeys(filter(None, said)))
        if _size(text) >= _MIN_BYTES:
            versions[text].append(number)

    originals: list[tuple[str, ...]] = []
    sets: list[list[int]] = []
    index: dict[str, list[int]] = defaultdict(list)
    for text in sorted(versions, key=lambda text: -len(versions[text])):
        hits = Counter(found for sentence in text for found in index.get(sentence, ()))
        for found, _ in hits.most_common(_MAX_CANDIDATES):
            if _is_copy(text, originals[found]):
                sets[found] += versions[text]
                break
        else:
            for sentence in text:
                if len(index[sentence]) < _MAX_TEXTS_PER_SENTENCE:
                    index[sentence].append(len(sets))
            originals.append(text)
            sets.append(list(versions[text]))
    return [posts for posts in sets if len(posts) > 1]


def unnumbered(text: str) -> str:
    """A text in its `plain_form`, without the number that it starts with."""
    return _NUMBER.sub("", text)


def _is_copy(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    shared = set(a) & set(b)
    if _size(shared) < MIN_SHARED * max(_size(a), _size(b)):
        return False
    rest_a, rest_b = (read_wording(", ".join(s for s in x if s not in shared)) for x in (a, b))
    return rest_a.stance == rest_b.stance


def _size(sentences: Iterable[str]) -> int:
    return sum(len(sentence.encode(errors="replace")) for sentence in sentences)
