"""What a verdict model reads: a post's own words, beside what they answer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..thread import Post, Thread
from ..thread.subject import answers


class Pair(NamedTuple):
    """`subject` is the proposal or, if it `is_reply`, the parent's text."""

    subject: str
    text: str
    question: str | None = None
    is_reply: bool = False


def find_pairs(thread: Thread) -> Iterator[tuple[Post, Pair]]:
    """Each post that says something, and answers something that can be read."""
    on_proposal = answers(thread) if thread.proposal else set()
    texts = {post.id: _own_text(post) for post in thread.posts}
    for post in thread.posts:
        if not (text := texts[post.id]):
            continue
        if thread.proposal and post.id in on_proposal:
            yield post, Pair(thread.proposal, text, thread.question)
        elif post.parent is not None and texts[post.parent]:
            yield post, Pair(texts[post.parent], text, is_reply=True)


def _own_text(post: Post) -> str:
    if post.is_skipped:
        return ""
    if post.sentences is None:
        return post.text.strip()
    own = (s for s in post.sentences if not (s.quote or s.code))
    parts: list[str] = []
    end = 0
    for sentence in own:
        gap = " " if sentence.start > end else ""  # Japanese sentences have none
        parts += gap, post.text[sentence.start : sentence.end]
        end = sentence.end
    return "".join(parts).strip()
