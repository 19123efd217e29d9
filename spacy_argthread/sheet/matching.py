"""Finds a corrected sentence again, though its text was respaced or had names replaced."""

from __future__ import annotations

from ..errors import ArgthreadError, brief
from ..privacy.rewriting import could_stand_for
from ..thread import Post


def find_sentence(post: Post, index: int | None, text: str) -> int:
    texts = [post.text[s.start : s.end] for s in post.sentences or ()]
    for is_same in _LIKENESSES:
        found = [i for i, other in enumerate(texts) if is_same(text, other)]
        if index in found:
            return index
        if len(found) == 1:
            return found[0]
        if found:
            raise ArgthreadError(f"post {brief(post.id)} has changed, and has its text twice")
    raise ArgthreadError(f"{brief(text, 60)} is no longer a sentence of post {brief(post.id)}")


def is_same_text(text: str, other: str) -> bool:
    return any(is_same(text, other) for is_same in _LIKENESSES)


def _is_respaced(text: str, other: str) -> bool:
    return text.split() == other.split()


def _is_renamed(text: str, other: str) -> bool:
    """The corrections may have been made with pseudonyms, or the input may have them."""
    return could_stand_for(text, other) or could_stand_for(other, text)


_LIKENESSES = (str.__eq__, _is_respaced, _is_renamed)
