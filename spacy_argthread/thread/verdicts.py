"""A post's side on what it answers, and the links that must agree with it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from .post import Post

_LABELS = {"for": "support", "against": "attack", "neither": None}


def side_of(lead: float) -> str:
    return "for" if lead > 0 else "against" if lead < 0 else "neither"


def _labels(post: Post) -> Counter[str | None]:
    links = (sentence.link for sentence in post.sentences or ())
    return Counter(link.label for link in links if link and link.post == post.parent)


def verdict(post: Post) -> str:
    """By the majority of the labels of its links to the parent. Gold threads state it so."""
    labels = _labels(post)
    return side_of(labels["support"] - labels["attack"])


def is_mixed(post: Post) -> bool:
    """Whether it grants as much as it objects to."""
    labels = _labels(post)
    return labels["support"] == labels["attack"] > 0


def settle_links(post: Post, side: str) -> None:
    """Relabel the links to the parent, those with no side first, until half or more take this one.

    Then a link on the other side stays: a reply can grant a point before it objects.
    """
    for label in (None, "support", "attack"):
        if verdict(post) == side or is_mixed(post):
            return
        for sentence in post.sentences or ():
            if (link := sentence.link) and link.post == post.parent and link.label == label:
                sentence.link = replace(link, label=_LABELS[side])
