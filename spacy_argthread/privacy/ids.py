"""Stand-ins for ids that give a person away."""

from __future__ import annotations

import hashlib
import re

from ..thread import Post

PSEUDONYM = re.compile(r"person_\d+")
_HASHED = re.compile("id_[0-9a-f]{12}")


class Pseudonym(str):
    """An author's stand-in that remembers the post's `writer_key`. No thread file stores that."""

    key: str | None = None


def hashed_id(id: str) -> str:
    """The same in every run, so that corrections still find their posts."""
    return "id_" + _hash(id)[:12]


def lasting_id(id: str | None) -> str:
    """The same for an id and for its stand-in."""
    return id if id and _HASHED.fullmatch(id) else hashed_id(id or "")


def writer_key(post: Post) -> str | None:
    """Tells apart posts that have one text, whatever their rows and pseudonyms. None if unknown."""
    if isinstance(post.author, Pseudonym):
        return post.author.key
    if PSEUDONYM.fullmatch(post.author or "") or not (post.author or post.time):
        return None
    return _hash(f"{post.author or ''}\n{post.time or ''}")[:5]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
