"""The three ways to a corpus's themes: finding them, a codebook, or a column."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..claims import Claims
from ..fields import column_values
from ..meaning import plain_form
from .assignment import MAX_SAMPLE, add_further_themes, count_themes, discover, match
from .codebook import Code
from .comments import Comments
from .old_encoder import Encoder
from .naming import name_groups
from .space import Ints, sample
from .theme import MIN_COMMENTS, Theme, Themes
from .typical import Typical

_SPLIT_FROM = 120  # comments
_MAX_SUBTHEMES = 6
_SUBTHEME_SAMPLE = 500
_NAMING_SAMPLE = 400


def find_themes(claims: Claims, encoder: Encoder | None) -> Themes:
    """Themes are numbered from the one with the most comments down."""
    comments = Comments(claims, encoder)
    found = Themes(encoder=encoder.name if encoder else None)
    if len(comments.posts) < MIN_COMMENTS:
        return found
    typical = Typical(comments)
    groups = _groups(comments, comments.numbers, count_themes(comments.space), MAX_SAMPLE)
    main = np.full(len(comments.posts), -1)
    for number, (own, title) in enumerate(zip(groups, _names(comments, groups), strict=True)):
        main[own] = number
        found.themes.append(theme := Theme(f"t{number + 1}", title))
        if len(own) >= _SPLIT_FROM:
            n_parts = min(_MAX_SUBTHEMES, round(math.sqrt(len(own)) / 4))
            parts = _groups(comments, own, n_parts, _SUBTHEME_SAMPLE)
            titles = _names(comments, parts, title)
            theme.subthemes = [
                Theme(f"{theme.id}.{i + 1}", titles[i], lines=typical.lines(part))
                for i, part in enumerate(parts)
            ]
    return _filled(found, comments, typical, main)


def apply_codebook(claims: Claims, encoder: Encoder | None, codes: Sequence[Code]) -> Themes:
    """Rows with one name are one theme. A comment that is given as an example keeps its theme."""
    given = Themes(source="codebook", encoder=encoder.name if encoder else None)
    places: dict[str, int] = {}
    for code in codes:
        if places.setdefault(plain_form(code.name), len(places)) == len(given.themes):
            given.themes.append(Theme(code.id, code.name, code.description))
    if not claims.corpus.comments():
        return given
    examples = [example for code in codes for example in code.examples]
    comments = Comments(claims, encoder, [*(code.text for code in codes), *examples])
    first = len(comments.posts)
    ends = first + len(codes) + np.cumsum([0, *(len(code.examples) for code in codes)])
    own_examples = [np.arange(ends[i], ends[i + 1]) for i in range(len(codes))]
    rows = match(comments.space, first + np.arange(len(codes)), own_examples)

    pinned = {plain_form(text): row for row, code in enumerate(codes) for text in code.examples}
    for number, posts in enumerate(comments.posts):
        if (text := plain_form(claims.corpus.entries[posts[0]].post.text)) in pinned:
            rows[number] = pinned[text]
            given.pinned.update(posts)
    main = np.array([*(places[plain_form(code.name)] for code in codes), -1])[rows]
    return _filled(given, comments, Typical(comments), main)


def group_by_column(claims: Claims, encoder: Encoder | None, column: str) -> Themes:
    """Each value is a theme, and is its id too. The encoder only chooses the typical sentences."""
    corpus = claims.corpus
    name, values = column_values(corpus, column)
    given = Themes(source="column", encoder=encoder.name if encoder else None, column=name)
    members: dict[str, set[int]] = defaultdict(set)
    for post in corpus.comments():
        for value in values[post]:
            members[value].add(post)
    if not members:
        return given
    comments = Comments(claims, encoder)
    typical = Typical(comments)
    comment_of = {post: number for number, posts in enumerate(comments.posts) for post in posts}
    for value, posts in members.items():
        lines = typical.lines(np.unique([comment_of[post] for post in posts]), posts)
        given.themes.append(Theme(value, value, lines=lines))
    places = {value: place for place, value in enumerate(members)}
    given.assigned = {post: [places[value] for value in values[post]] for post in comment_of}
    return given


def _groups(comments: Comments, numbers: Ints, n_groups: int, n_sampled: int) -> list[Ints]:
    n_posts = np.array([len(comments.posts[number]) for number in numbers])
    main = discover(comments.space, numbers, n_posts, n_groups, n_sampled)
    labels = sorted(set(main.tolist()) - {-1}, key=lambda label: -n_posts[main == label].sum())
    return [numbers[main == label] for label in labels]


def _names(comments: Comments, groups: list[Ints], taken: str = "") -> list[str]:
    texts = [[comments.text(number) for number in sample(own, _NAMING_SAMPLE)] for own in groups]
    return name_groups(texts, comments.vocabulary, taken, comments.addressed)


def _filled(themes: Themes, comments: Comments, typical: Typical, main: Ints) -> Themes:
    if not themes.themes:
        return themes
    members: list[list[int]] = [[] for _ in themes.themes]
    for number, own in enumerate(add_further_themes(comments.space, main, len(members))):
        themes.assigned |= {post: list(own) for post in comments.posts[number]}
        for place in own:
            members[place].append(number)
    for theme, own in zip(themes.themes, members, strict=True):
        theme.lines = typical.lines(np.array(own, dtype=np.intp))
    return themes
