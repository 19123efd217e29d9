"""A thread's sentences as the rows of a table."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from spacy.tokens import Doc

from ..thread import Post, Sentence
from . import record


def to_records(doc: Doc) -> list[dict[str, Any]]:
    """A flat dict for each sentence, all with the same keys, as `pandas.DataFrame` takes them.

    The posts' `meta` and undefined keys follow, each as NAME or, if that is taken, as meta.NAME.
    """
    stored = record.require(doc)
    posts = stored.thread.posts
    names = dict.fromkeys(name for post in posts for name in _other_columns(post))
    rows = []
    for post, depth in zip(posts, stored.depths, strict=True):
        others, verdict = dict.fromkeys(names) | _other_columns(post), post.verdict
        for number, sentence in enumerate(post.sentences or ()):
            link, relation, target = sentence.link, sentence.relation, None
            if link:
                linked = posts[stored.positions[link.post]]
                target = _text(linked, (linked.sentences or [])[link.sentence])
            row = {
                "thread": stored.thread.id,
                "question": stored.thread.question,
                "post": post.id,
                "parent": post.parent,
                "author": post.author,
                "time": post.time,
                "depth": depth,
                "verdict": verdict and verdict.side,
                "verdict_score": verdict and verdict.score,
                "sentence": number,
                "start": sentence.start,
                "end": sentence.end,
                "text": _text(post, sentence),
                "is_quote": sentence.quote,
                "is_code": sentence.code,
                "role": sentence.role,
                "role_score": sentence.score,
                "link_post": link and link.post,
                "link_sentence": link and link.sentence,
                "link_text": target,
                "link_label": link and link.label,
                "link_score": link and link.score,
                "link_neutral": link and link.neutral,
                "relation": relation and relation.label,
                "relation_sense": relation and relation.sense,
                "relation_score": relation and relation.score,
            }
            own = {f"meta.{name}" if name in row else name: cell for name, cell in others.items()}
            rows.append(row | deepcopy(own))
    return rows


def _other_columns(post: Post) -> dict[str, Any]:
    meta = {f"meta.{name}" if name in post.extra else name: v for name, v in post.meta.items()}
    return post.extra | meta


def _text(post: Post, sentence: Sentence) -> str:
    return post.text[sentence.start : sentence.end]
