"""What a reply says of its parent."""

from __future__ import annotations

from collections import Counter

from .schema import Post

VERDICTS = ("for", "against", "neither")


def verdict(post: Post) -> str:
    """By the majority of the labels of its links to the parent."""
    links = (sentence.link for sentence in post.sentences or ())
    labels = Counter(link.label for link in links if link and link.post == post.parent)
    lead = labels["support"] - labels["attack"]
    return "for" if lead > 0 else "against" if lead < 0 else "neither"
