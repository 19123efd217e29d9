"""A post's side on what it answers, and the links that must agree with it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from .post import Post

_LABELS = {"for": "support", "against": "attack", "neither": None}


def side_of(lead: float) -> str:
    return "for" if lead > 0 else "against" if lead < 0 else "neither"


def verdict(post: Post) -> str:
    """By the majority of the labels of its links to the parent. Gold threads state it so."""
    links = (sentence.link for sentence in post.sentences or ())
    labels = Counter(link.label for link in links if link and link.post == post.parent)
    return side_of(labels["support"] - labels["attack"])


def settle_links(post: Post, side: str) -> None:
    """Relabel the links to the parent, unless most of them take that side already.

    Where they do, a link on the other side stays: a reply can grant a point before it objects.
    """
    if verdict(post) != side:
        for sentence in post.sentences or ():
            if sentence.link and sentence.link.post == post.parent:
                sentence.link = replace(sentence.link, label=_LABELS[side])
