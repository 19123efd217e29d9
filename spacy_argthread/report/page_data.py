"""What the page's script reads. assets/data.js names the fields of each row."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from ..corrections import saved
from ..digest.changes import Changes
from ..digest.claims import Claims
from ..digest.corpus import Corpus, Entry, Line
from ..digest.fields import fields_of
from ..digest.findings import Findings
from ..digest.sample import MAX_OFFERED, MIN_CHECKED, draw, guessed_sides
from ..digest.tally import LIMITS
from ..digest.theme_tally import N_TYPICAL
from ..digest.themes import Theme
from ..thread import Post, tree
from .notes import provenance, theme_note, warnings_about
from .words import all_words

_MAX_VALUE_CHARS = 300
_MANY_VALUES = 100
_POST_STATES = ("rejected", "deleted", "notice", "placeholder")
_NOT_FIELDS = ("url", "title", "agrees", "disagrees", "moderated", "parent_inferred", *_POST_STATES)


def page_data(findings: Findings) -> dict[str, Any]:
    """Only labels, and what needs a model or a lexicon. The page follows links and counts.

    Themes and verdicts are the model's, with the corrections apart, as the sample compares them.
    """
    claims, corpus, guessed = findings.claims, findings.corpus, findings.as_guessed
    themes = guessed.themes
    fields, values = _meta_values(corpus)
    said, is_guessed = corpus.models(), corpus.is_guessed()
    return {
        "words": all_words(),
        "notes": {
            lang: {
                "provenance": provenance(said, is_guessed, lang),
                "warnings": warnings_about(corpus, lang),
                "themes": theme_note(findings, lang),
            }
            for lang in all_words()
        },
        "isGuessed": is_guessed,
        "totals": corpus.totals(),
        "limits": LIMITS._asdict() | {"typical": N_TYPICAL, "min_checked": MIN_CHECKED},
        "threads": [corpus.title(number) for number in range(len(corpus.threads))],
        "threadIds": [thread.id for thread in corpus.threads],
        "fields": fields,
        "posts": [_post(entry, own) for entry, own in zip(corpus.entries, values, strict=True)],
        "lines": [row for entry in corpus.entries for row in _lines(corpus, entry)],
        "groups": [[group.lines, group.opposites] for group in claims.groups],
        "folds": _folds(claims),
        "copies": claims.copies,
        "standIns": sorted(claims.stand_ins),
        "themes": [_theme(theme) for theme in themes.themes],
        "themeSource": themes.source,
        "assigned": [themes.assigned.get(post, []) for post in range(len(corpus.entries))],
        "proposal": findings.proposal,
        "verdicts": [[post, *verdict] for post, verdict in guessed.verdicts.items()],
        "changes": _changes(findings.changes),
        "sample": _sample(findings),
        "saveAs": {"format": saved.FORMAT, "version": saved.VERSION},
    }


def _changes(changes: Changes) -> dict[str, Any]:
    posts = [
        [post, changes.themes.get(post), changes.verdicts.get(post), post in changes.checked]
        for post in sorted(changes.posts)
    ]
    return {"posts": posts, "names": list(changes.names.items())}


def _sample(findings: Findings) -> dict[str, Any]:
    draws = draw(findings)
    sides = guessed_sides(findings, draws)
    return {"draws": draws[:MAX_OFFERED], "size": len(draws), "sides": sides}


def _folds(claims: Claims) -> list[list[int]]:
    """The sets of reasons or replies that say the same thing."""
    folds: dict[int, list[int]] = defaultdict(list)
    for group in claims.groups:
        for bearing in group.bearings:
            folds[bearing.fold].append(bearing.line)
    return [lines for lines in folds.values() if len(lines) > 1]


def _theme(theme: Theme) -> list[Any]:
    parts = [_theme(part) for part in theme.subthemes]
    return [theme.id, theme.name, theme.description, theme.generated, theme.lines, parts]


def _post(entry: Entry, values: list[int]) -> list[Any]:
    post = entry.post
    return [
        post.id,
        entry.thread,
        entry.parent,
        entry.depth,
        post.author,
        entry.person,
        _time(post),
        post.text,
        values,
        next((state for state in _POST_STATES if post.meta.get(state) is True), None),
        post.meta.get("parent_inferred") is True,
        entry.url,
        entry.votes,
    ]


def _time(post: Post) -> str | None:
    """A string as its author's platform gave it, and a number of seconds as a date."""
    if isinstance(post.time, str | None):
        return post.time
    try:
        return f"{datetime.fromtimestamp(tree.timestamp(post.time) or 0, UTC):%Y-%m-%dT%H:%MZ}"
    except (OverflowError, OSError, ValueError):
        return str(post.time)


def _lines(corpus: Corpus, entry: Entry) -> Iterator[list[Any]]:
    # JavaScript counts a character beyond the first 65,536 as two.
    text = entry.post.text
    is_narrow = max(text, default="") <= "\uffff"
    units = None if is_narrow else [0, *accumulate(1 + (char > "\uffff") for char in text)]
    for line in (corpus.lines[i] for i in entry.lines):
        sentence = line.sentence
        start, end = (units[i] if units else int(i) for i in (sentence.start, sentence.end))
        relation = sentence.relation
        row = [
            line.entry,
            start,
            end,
            _role(line),
            line.target,
            line.label,
            line.score,
            line.link_score,
            ("link" if line.is_link_corrected else "role") if line.is_corrected else None,
            relation and [relation.label, relation.sense, _score(relation.score)],
        ]
        while row[-1] is None:
            row.pop()
        yield row


def _role(line: Line) -> str:
    sentence = line.sentence
    return "quote" if sentence.quote else "code" if sentence.code else sentence.role or "none"


def _score(score: Any) -> float | None:
    return None if score is None else float(score)


def _meta_values(corpus: Corpus) -> tuple[list[tuple[str, str]], list[list[int]]]:
    """The (field, value) pairs that are worth a filter, and for each post the numbers of its own.

    A value that every post has is left out, and so is a field that is different for nearly every
    one of many posts, such as a URL or an id.
    """
    owned = [
        [(name, v) for name, values in own.items() for v in values if len(v) <= _MAX_VALUE_CHARS]
        for own in fields_of(corpus)
    ]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for pairs in owned:
        for name, value in pairs:
            counts[name][value] += 1
    fields = [
        (name, value)
        for name, seen in counts.items()
        if len(seen) <= max(_MANY_VALUES, seen.total() / 2) and name not in _NOT_FIELDS
        for value, n_posts in seen.items()
        if n_posts < len(owned)
    ]
    numbers = {pair: number for number, pair in enumerate(fields)}
    return fields, [[numbers[pair] for pair in pairs if pair in numbers] for pairs in owned]
