"""A guessed verdict gives way to the reply links that a person corrected."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..thread import Post, Thread, Verdict
from ..thread.subject import answers
from ..thread.verdicts import verdict
from .checked import PREFILLED


def with_corrected_verdicts(thread: Thread, edited: Collection[str]) -> Thread:
    """`edited` are ids of posts. A verdict on a proposal is on no link's target, and stays."""
    on_proposal = answers(thread) if thread.proposal else ()
    is_guessed = thread.model is not None or PREFILLED in thread.extra

    def mended(post: Post) -> Post:
        if post.verdict is None or post.id not in edited or post.id in on_proposal:
            return post
        side = _corrected_side(post) if is_guessed or post.verdict.score is not None else None
        return post if side in (None, post.verdict.side) else replace(post, verdict=Verdict(side))

    return replace(thread, posts=list(map(mended, thread.posts)))


def _corrected_side(post: Post) -> str | None:
    """Corrected links outweigh guessed ones. None if no correction bears on the verdict."""
    corrected = [s for s in post.sentences or () if s.extra.get("link_corrected")]
    to_parent = [s for s in corrected if s.link and s.link.post == post.parent]
    if any(s.link and s.link.label for s in to_parent):
        return verdict(post.with_sentences(to_parent))
    return verdict(post) if any(s.link and s.link.neutral for s in to_parent) else None
