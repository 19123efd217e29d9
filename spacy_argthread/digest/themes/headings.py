"""Names each group of points by one of its own sentences, or a clause of one.

Where the points say many things of one subject, any sentence would claim the others' count for
itself. Such a group is named by the subject, in its own words: "Schools", or "Jobs and
wages". If it has no such subject, the name says that it is only an example.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress
from statistics import mode

import numpy as np
from numpy.typing import NDArray

from ..meaning import plain_form, read_wording, tokenize
from .clustering import mean_fit
from .embedding import unit
from .encoder import Floats
from .pieces import clauses, subject_phrases
from .points import Points
from .text_scores import score

_N_CANDIDATES = 30  # of the most typical points, and as many again of the most typical short ones
_WIDEST = 72  # columns, of which a Japanese character takes two
_SAME_MEANING = 0.75
# Cosines with the other points. Below the first, a sentence gives way to a phrase above the second.
_SPEAKS_FOR_ALL, _NAMES_THE_SUBJECT = 0.65, 0.48
_FOR_BREVITY = 0.03  # how much worse than the sentence a phrase may fit
_ONE_POINT = 0.47  # the mean of those cosines, in a group whose points all say the same
_MANY_POINTS = 6
_HALF_THE_SUBJECT, _WORTH_ADDING = 0.33, 0.06  # a second phrase's cosine, and what it must add
_FEWEST_USES, _OWN_SHARE = 2, 0.5  # of a phrase, and of its word's uses that are in the group
# The least chance that a phrase is from the name of a theme, and that one with a capital is
_LIKE_A_SUBJECT, _NO_PLACE_NAME = 0.16, 0.35
_WIDE_USE = 0.35  # times the root of the share of the points that use a phrase
_NOT_A_NAME = re.compile(r"://|www\.|@|\[\w+\]|person_\d")
# What a heading gains by its form, beside its cosine with the other points
_LEARNED = 0.07  # times the log of the chance that it was written as a heading
_SHARED_WORDS = 0.3
_FITS_ANOTHER = 0.3  # times its cosine with the nearest other group
_UNSHARED_DEMAND, _FEW_DEMANDS = -0.3, 0.15  # where under that share of the group makes one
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

    totals = np.array([points.embed(group).sum(axis=0) for group in groups])
    centres, n_uses = unit(totals), _count_subjects(chain(*groups))
    for number, (group, total) in enumerate(zip(groups, totals, strict=True)):
        sources = _candidates(points, group, total)
        candidates = sorted(sources)
        vectors = points.embed(candidates)
        # A point is no evidence for itself.
        others = unit(total - points.embed([sources[text] for text in candidates]))
        fits = (vectors * others).sum(axis=1)
        scores = fits + _form(candidates, asked) + _SHARED_WORDS * _shared_words(candidates, group)
        scores += _UNSHARED_DEMAND * _lone_demands(candidates, group)
        elsewhere = (vectors @ np.delete(centres, number, axis=0).T).max(axis=1, initial=0)
        best = (scores - _FITS_ANOTHER * elsewhere - is_barred(candidates)).argmax()
        name = _tidied(candidates[best])
        if fits[best] < _NAMES_THE_SUBJECT and len(set(group)) >= _MANY_POINTS:
            name += points.language.and_more
        is_wide = fits[best] < _SPEAKS_FOR_ALL and mean_fit(points.embed(group)) < _ONE_POINT
        if is_wide and (shares := _phrases(group, points, n_uses, asked)):
            allowed = dict(compress(shares.items(), is_barred(list(shares)) == 0))
            least = max(_NAMES_THE_SUBJECT, fits[best] - _FOR_BREVITY)
            name = _subject(points, allowed, centres[number], least) or name
        n_twins = sum(plain_form(other).startswith(plain_form(name)) for other in headings)
        is_taken = plain_form(name) in map(plain_form, headings)
        headings.append(f"{name} ({n_twins + 1})" if is_taken else name)
    return headings[len(taken) :]


def _candidates(points: Points, group: Sequence[str], centre: Floats) -> dict[str, str]:
    """Each with the point that it is from."""
    texts = sorted(set(group))
    ranked = [texts[n] for n in np.argsort(-points.embed(texts) @ centre, kind="stable")]
    short = [text for text in ranked if _width(text) <= _WIDEST]
    chosen = [*ranked[:_N_CANDIDATES], *short[:_N_CANDIDATES]]
    parts = {part: text for text in chosen for part in clauses(text)}
    fitting = {part: text for part, text in parts.items() if _width(part) <= 2 * _WIDEST}
    return fitting or parts


def _phrases(
    group: Sequence[str], points: Points, n_uses: Counter[str], asked: set[str]
) -> dict[str, float]:
    """Those that are the group's own, as they are mostly written, with the share that uses each.

    `n_uses` counts subjects in all groups. A town's name is in many, and is the subject of none.
    """
    uses: dict[tuple[str, ...], list[tuple[str, bool]]] = defaultdict(list)
    for text in sorted(set(group)):
        for phrase in dict.fromkeys(subject_phrases(text, points.is_subject)):
            uses[read_wording(phrase).subjects].append((phrase, text.startswith(phrase)))
    used, here = [set(read_wording(text).subjects) for text in group], _count_subjects(group)
    return {
        _spelling(own): sum(map(set(terms).issubset, used)) / len(group)
        for terms, own in uses.items()
        if len(own) >= _FEWEST_USES and not _NOT_A_NAME.search(_spelling(own))
        if any(here[term] >= _OWN_SHARE * n_uses[term] for term in set(terms) - asked)
    }


def _spelling(uses: list[tuple[str, bool]]) -> str:
    """Each use says whether it opens a sentence, where a capital shows no name."""
    inner = [phrase for phrase, opens in uses if not opens]
    return mode(inner or [text.lower() if text[1:].islower() else text for text, _ in uses])


def _subject(points: Points, shares: dict[str, float], centre: Floats, least: float) -> str | None:
    """The phrase that fits best, with a second if the group is as much about that."""
    if not (phrases := list(shares)):
        return None
    vectors, chances = points.embed(phrases), score("subject", phrases)
    needed = [_LIKE_A_SUBJECT if text == text.lower() else _NO_PLACE_NAME for text in phrases]
    fits = vectors @ centre * (chances >= needed)
    gains = _WIDE_USE * np.sqrt(list(shares.values())) + _LEARNED * np.log(chances)
    first = (fits + gains).argmax()
    terms = set(read_wording(phrases[first]).subjects)
    is_other = [terms.isdisjoint(read_wording(phrase).subjects) for phrase in phrases]
    joint = unit(vectors + vectors[first]) @ centre * is_other * (fits > _HALF_THE_SUBJECT)
    second = np.where(joint > 0, joint + gains, -np.inf).argmax()
    if joint[second] > max(fits[first] + _WORTH_ADDING, least):
        return _tidied(points.language.both.format(phrases[first], phrases[second]))
    return _tidied(phrases[first]) if fits[first] > least else None


def _count_subjects(texts: Iterable[str]) -> Counter[str]:
    return Counter(term for text in texts for term in set(read_wording(text).subjects))


def _shared_words(texts: Sequence[str], group: Sequence[str]) -> NDArray[np.float64]:
    """How widely the group uses each text's subjects. A narrow heading has rare ones."""
    n_uses = _count_subjects(group)
    uses = ([n_uses[term] - 1 for term in read_wording(text).subjects] or [0] for text in texts)
    return np.array([np.sqrt(np.clip(own, 0, None) / len(group)).mean() for own in uses])


def _lone_demands(texts: Sequence[str], group: Sequence[str]) -> NDArray[np.bool_]:
    """One "Remove X" is close to all that is said of X, but does not speak for it."""
    n_against = sum("against" in read_wording(text).kinds for text in group)
    is_rare = n_against < _FEW_DEMANDS * len(group)
    return np.array([is_rare and "against" in read_wording(text).kinds for text in texts])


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
