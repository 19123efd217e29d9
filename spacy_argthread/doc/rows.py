"""A thread's sentences as the rows of a table."""

from __future__ import annotations

from typing import Any

from spacy.tokens import Doc

from ..thread import Post, Sentence
from . import record


def to_records(doc: Doc) -> list[dict[str, Any]]:
    """A flat dict for each sentence, all with the same keys, as `pandas.DataFrame` takes them."""
    stored = record.require(doc)
    posts = stored.thread.posts
    rows = []
    for post, depth in zip(posts, stored.depths, strict=True):
        for number, sentence in enumerate(post.sentences or ()):
            link, relation, target = sentence.link, sentence.relation, None
            if link:
                linked = posts[stored.positions[link.post]]
                target = _text(linked, (linked.sentences or [])[link.sentence])
            rows.append(
                {
                    "thread": stored.thread.id,
                    "post": post.id,
                    "parent": post.parent,
                    "author": post.author,
                    "time": post.time,
                    "depth": depth,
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
            )
    return rows


def _text(post: Post, sentence: Sentence) -> str:
    return post.text[sentence.start : sentence.end]
