"""Names each group of points by one of its own sentences, or a clause of one.

Where the points say many things of one subject, any sentence would claim the others' count for
itself. Such a group is named by the subject, in its own words: "Schools". If it has no one
subject, the name says that it is only an example.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..meaning import plain_form, read_wording, tokenize
from .embedding import unit
from .pieces import clauses, subject_phrases
from .points import Points
from .text_scores import score

_N_CANDIDATES = 30  # of the most typical points, and as many again of the most typical short ones
_WIDEST = 72  # columns, of which a Japanese character takes two
_SAME_MEANING = 0.75
# Cosines with the other points. Below the first, a sentence gives way to a phrase above the second.
_SPEAKS_FOR_ALL, _NAMES_THE_SUBJECT = 0.55, 0.48
_MANY_POINTS = 6
_FEWEST_USES, _LEAST_SHARE = 3, 0.25  # of the points, which have a phrase's words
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

    def is_barred(texts: Sequence[str]) -> NDArray[np.int_]:
        likeness = (points.embed(texts) @ points.embed(headings).T).max(axis=1, initial=0)
        has_person = [not people.isdisjoint(re.split(r"[\s,:]+", plain_form(t))) for t in texts]
        return (likeness > _SAME_MEANING) + np.array(has_person, int)

    for group in groups:
        total = points.embed(group).sum(axis=0)
        sources = _candidates(points, group, total)
        candidates = sorted(sources)
        vectors = points.embed(candidates)
        # A point is no evidence for itself.
        others = unit(total - points.embed([sources[text] for text in candidates]))
        fits = (vectors * others).sum(axis=1)
        scores = fits + _form(candidates, asked) + _SHARED_WORDS * _shared_words(candidates, group)
        best = (scores - is_barred(candidates)).argmax()
        name = _tidied(candidates[best])
        if fits[best] < _NAMES_THE_SUBJECT and len(set(group)) >= _MANY_POINTS:
            name += points.and_more
        if fits[best] < _SPEAKS_FOR_ALL and (phrases := _phrases(points, group, asked)):
            phrase_fits = points.embed(phrases) @ unit(total) - is_barred(phrases)
            if phrase_fits.max() > _NAMES_THE_SUBJECT:
                name = _tidied(phrases[phrase_fits.argmax()])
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


def _phrases(points: Points, group: Sequence[str], asked: set[str]) -> list[str]:
    """Those that many of the points use, each as it is mostly written."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in sorted(set(group)):
        for phrase in dict.fromkeys(subject_phrases(text, points.is_subject)):
            spellings[plain_form(phrase)][phrase] += 1
    used = [set(read_wording(text).subjects) for text in group]

    def is_shared(phrase: str) -> bool:
        own = set(read_wording(phrase).subjects)
        return bool(own - asked) and sum(map(own.issubset, used)) >= _LEAST_SHARE * len(group)

    common = (own.most_common(1)[0][0] for own in spellings.values() if own.total() >= _FEWEST_USES)
    return [phrase for phrase in common if is_shared(phrase) and not _NOT_A_NAME.search(phrase)]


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
