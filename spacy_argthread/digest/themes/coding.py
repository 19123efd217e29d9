"""The cheap step: gives each comment its themes, from the codes and from what people checked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..meaning import plain_form
from .classifier import classify, held_out, prototype
from .codebook import Code
from .encoder import Floats
from .points import Point, Points
from .quotes import Quoter

Labels = Mapping[int, Sequence[str]]


@dataclass(slots=True)
class Coding:
    """`themes` are the distinct ones, and then their sub-themes. `assigned` has each post's
    themes by id, the main one first, and `subtheme` its part of the main one.

    `quotes` has for each theme the words of each of its posts, the most typical first. `doubt` is
    highest, up to 1, for the unchecked answers that would teach most.
    """

    themes: list[Code] = field(default_factory=list)
    assigned: dict[int, list[str]] = field(default_factory=dict)
    subtheme: dict[int, str] = field(default_factory=dict)
    quotes: dict[str, list[Point]] = field(default_factory=dict)
    set_aside: set[int] = field(default_factory=set)
    doubt: dict[int, float] = field(default_factory=dict)


def assign_themes(
    points: Points, codes: Sequence[Code], checks: Labels | None = None, given: Labels | None = None
) -> Coding:
    """`checks` are the themes that a person gave to posts. They stand, and teach the others. So do
    a code's examples. `given` are a language model's, and stand unless they were checked.

    Codes with one name are one theme, under the id of the first.
    """
    themes = merged(codes)
    mains = [code for code in codes if code.parent is None]
    places = {code.id: place for place, code in enumerate(mains)}
    theme_of = {code.id: place for place, theme in enumerate(themes) for code in theme}
    placed = partial(_placed, points, places)

    known = placed(_quoted_whole(points, codes)) | placed(checks)
    guess = classify(points, mains, known)
    same_text = {points.comments[place]: own for place, own in sorted(known.items())}
    alike = {n: same_text[text] for n, text in enumerate(points.comments) if text in same_text}
    assigned = dict(enumerate(guess.codes)) | alike | placed(given) | known

    # Merged codes are matched apart and joined here, so that a merge moves no comment.
    joined = {
        n: list(dict.fromkeys(theme_of[mains[c].id] for c in own)) for n, own in assigned.items()
    }
    fits = [guess.fits[:, [places[code.id] for code in theme]].max(axis=1) for theme in themes]
    coding = _coding(points, [theme[0] for theme in themes], joined, fits)
    _add_subthemes(coding, points, [code for code in codes if code.parent in places], theme_of)
    firsts = {points.comments[n]: n for n in points.distinct[::-1].tolist()}
    for place, post in enumerate(points.posts):
        if place not in known and post not in coding.set_aside:
            is_new = place not in alike and firsts.get(points.comments[place]) == place
            coding.doubt[post] = float(guess.doubt[place]) * is_new
    return coding


def cross_fit(
    points: Points,
    codes: Sequence[Code],
    checks: Labels,
    given: Labels,
    folds: Iterable[Collection[int]],
) -> dict[int, str | None]:
    """The main theme that each checked post of a fold would have, were that fold unchecked."""
    mains = [code for code in codes if code.parent is None]
    placed = partial(_placed, points, {code.id: place for place, code in enumerate(mains)})
    examples = placed(_quoted_whole(points, codes))
    places = [{points.places[post] for post in fold if post in points.places} for fold in folds]
    guesses = held_out(points, mains, examples | placed(checks), filter(None, places))
    fixed = placed(given) | examples
    ids = {code.id: theme[0].id for theme in merged(codes) for code in theme}
    found = ((place, fixed.get(place, own)) for place, own in guesses.items())
    return {points.posts[place]: ids[mains[own[0]].id] if own else None for place, own in found}


def merged(codes: Sequence[Code]) -> list[list[Code]]:
    """The codes of each theme. Sub-themes are left out."""
    themes: dict[str, list[Code]] = defaultdict(list)
    for code in codes:
        if code.parent is None:
            themes[plain_form(code.name)].append(code)
    return list(themes.values())


def _placed(
    points: Points, places: Mapping[str, int], labels: Labels | None
) -> dict[int, list[int]]:
    """A post whose themes are all gone is as one that nobody looked at."""
    return {
        points.places[post]: list(dict.fromkeys(places[id] for id in ids if id in places))
        for post, ids in (labels or {}).items()
        if post in points.places and (not ids or any(id in places for id in ids))
    }


def _quoted_whole(points: Points, codes: Sequence[Code]) -> dict[int, list[str]]:
    """The posts that are given as examples."""
    ids: dict[str, list[str]] = defaultdict(list)
    for code in codes:
        for example in code.examples:
            ids[plain_form(example)].append(code.id)
    entries = points.corpus.entries
    texts = ((post, plain_form(entries[post].post.text)) for post in points.posts if ids)
    return {post: ids[text] for post, text in texts if text in ids}


def _coding(
    points: Points, themes: list[Code], assigned: Mapping[int, list[int]], fits: list[Floats]
) -> Coding:
    """`fits` has for each theme those of the distinct texts."""
    coding = Coding(themes)
    members: list[list[int]] = [[] for _ in themes]
    for place, post in enumerate(points.posts):
        coding.assigned[post] = [themes[theme].id for theme in assigned[place]]
        for theme in assigned[place]:
            members[theme].append(place)
    coding.set_aside = {post for post in points.set_aside if not coding.assigned[post]}
    quoter = Quoter(points)
    for code, own, fit in zip(themes, members, fits, strict=True):
        coding.quotes[code.id] = quoter.quotes(own, fit, code.name)
    return coding


def _add_subthemes(
    coding: Coding, points: Points, parts: Sequence[Code], places: Mapping[str, int]
) -> None:
    """A comment is in the nearest part of its main theme, by the words that put it there."""
    for place, theme in enumerate(list(coding.themes)):
        own = [part for part in parts if places[part.parent or ""] == place]
        # Those of one half of a merged theme would claim the other half's comments.
        if len(own) < 2 or list(places.values()).count(place) > 1:
            continue
        quotes = [q for q in coding.quotes[theme.id] if coding.assigned[q.post][0] == theme.id]
        centres = np.stack([prototype(points, part) for part in own])
        fits = points.embed([quote.text for quote in quotes]) @ centres.T
        nearest = fits.argmax(axis=1)
        coding.themes += own
        for number, part in enumerate(own):
            order = np.argsort(-fits[:, number], kind="stable")
            coding.quotes[part.id] = [quotes[i] for i in order if nearest[i] == number]
            coding.subtheme |= {quote.post: part.id for quote in coding.quotes[part.id]}
