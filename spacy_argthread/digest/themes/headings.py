"""Names each group of points by one of its own sentences, or a clause of one."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..meaning import plain_form, read_wording, tokenize
from .embedding import unit
from .pieces import clauses
from .points import Points
from .text_scores import score

_N_CANDIDATES = 30  # of the most typical points, and as many again of the most typical short ones
_WIDEST = 72  # columns, of which a Japanese character takes two
_SAME_MEANING = 0.75
_NOT_A_NAME = re.compile(r"://|www\.|@|\[\w+\]|person_\d")
# What a heading gains by its form, beside its cosine with the other points
_LEARNED = 0.07  # times the log of the chance that it was written as a heading
_SHARED_WORDS = 0.3
_TOO_WIDE = -0.3
_LEANS_ON_CONTEXT = -0.15


def choose_headings(
    points: Points, groups: Sequence[Sequence[str]], taken: Sequence[str] = ()
) -> list[str]:
    """A heading that means the same as an earlier one, or one that is `taken`, is a last resort."""
    headings = list(taken)
    entries = points.corpus.entries
    addressed = {entries[entry.parent].post.author for entry in entries if entry.parent >= 0}
    people = {plain_form(author) for author in addressed if author}
    asked = set(read_wording(points.question or "").subjects)
    for group in groups:
        total = points.embed(group).sum(axis=0)
        sources = _candidates(points, group, total)
        candidates = sorted(sources)
        vectors = points.embed(candidates)
        # A point is no evidence for itself.
        others = unit(total - points.embed([sources[text] for text in candidates]))
        scores = (vectors * others).sum(axis=1) + _form(candidates, asked)
        scores += _SHARED_WORDS * _shared_words(candidates, group)
        scores -= (vectors @ points.embed(headings).T).max(axis=1, initial=0) > _SAME_MEANING
        scores -= [not people.isdisjoint(re.split(r"[\s,:]+", plain_form(c))) for c in candidates]
        name = _tidied(candidates[scores.argmax()])
        n_twins = sum(plain_form(other).startswith(plain_form(name)) for other in headings)
        is_taken = plain_form(name) in map(plain_form, headings)
        headings.append(f"{name} ({n_twins + 1})" if is_taken else name)
    return headings[len(taken) :]


def _candidates(
    points: Points, group: Sequence[str], centre: NDArray[np.float32]
) -> dict[str, str]:
    """Each with the point that it is from."""
    texts = sorted(set(group))
    ranked = [texts[n] for n in np.argsort(-points.embed(texts) @ centre, kind="stable")]
    short = [text for text in ranked if _width(text) <= _WIDEST]
    chosen = [*ranked[:_N_CANDIDATES], *short[:_N_CANDIDATES]]
    parts = {part: text for text in chosen for part in clauses(text)}
    fitting = {part: text for part, text in parts.items() if _width(part) <= 2 * _WIDEST}
    return fitting or parts


def _shared_words(texts: Sequence[str], group: Sequence[str]) -> NDArray[np.float64]:
    """How widely the group uses each text's subjects. A narrow heading has rare ones."""
    n_uses = Counter(term for text in group for term in set(read_wording(text).subjects))
    uses = ([n_uses[term] - 1 for term in read_wording(text).subjects] or [0] for text in texts)
    return np.array([np.sqrt(np.clip(own, 0, None) / len(group)).mean() for own in uses])


def _form(texts: Sequence[str], asked: set[str]) -> NDArray[np.float64]:
    """`asked` are the question's subjects, which alone say nothing."""
    scores = _LEARNED * np.log(score("heading", texts).clip(0.02, 0.5))
    for number, text in enumerate(texts):
        wording = read_wording(text)
        n_leans = sum(2 * clause.flips + abs(clause.pole) for clause in wording.clauses)
        opening = read_wording("".join(tokenize(text)[:1]))
        says_little = len(set(wording.subjects) - asked) + n_leans < 2
        is_dependent = "pronoun" in wording.kinds or "clause" in opening.kinds
        scores[number] += (
            _TOO_WIDE * max(0, _width(text) / _WIDEST - 0.75)
            + _LEANS_ON_CONTEXT * (says_little + is_dependent + (wording.mood == "question"))
            - bool(_NOT_A_NAME.search(text))
        )
    return scores


def _tidied(text: str) -> str:
    name = " ".join(text.split()).rstrip(".!。！,:、") or text
    if _width(name) > 2 * _WIDEST:
        size = len(name) * 2 * _WIDEST // _width(name)
        name = (name[:size].rpartition(" ")[0] or name[:size]) + "…"
    return name[:1].upper() + name[1:]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
