"""The classes of the thread format. docs/thread-format.md describes each field."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

FORMAT_VERSION = 1
ROLES = ("claim", "premise", "none")
LINK_LABELS = ("support", "attack")
MAX_POST_CHARS = 200_000
MAX_THREAD_POSTS = 50_000
MAX_THREAD_CHARS = 10_000_000
_CORRECTION_MARKS = ("corrected", "link_corrected")


@dataclass(frozen=True, slots=True)
class Link:
    """Points to sentence number `sentence` of the post whose id is `post`.

    With no `label`, it has no side that is known. `neutral` says that it is known to have none.
    """

    post: str
    sentence: int
    label: str | None = None
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    neutral: bool = False


@dataclass(frozen=True, slots=True)
class Relation:
    """The discourse relation between a sentence and the one before it in the post."""

    label: str
    sense: str | None = None
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)


@dataclass(slots=True)
class Sentence:
    """`post.text[start:end]` and its labels. A `role` of None means that it has no label.

    `no_link` tells a sentence known to have no link (`"link": null`) from one whose link was
    never labelled (no such key).
    """

    start: int
    end: int
    _: KW_ONLY
    role: str | None = None
    score: float | None = None
    link: Link | None = None
    no_link: bool = False
    relation: Relation | None = None
    quote: bool = False
    code: bool = False
    extra: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(slots=True)
class Post:
    """One post. `extra` keeps the keys that the format does not define."""

    text: str
    _: KW_ONLY
    id: str = ""
    parent: str | None = None
    author: str | None = None
    time: str | float | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    sentences: list[Sentence] | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        from .validate import check_post

        check_post(self)

    @property
    def is_skipped(self) -> bool:
        """Deleted posts, notices and placeholders keep their place but are not analysed."""
        return any(self.meta.get(key) is True for key in ("deleted", "notice", "placeholder"))

    @property
    def is_labelled(self) -> bool:
        """Does any of the author's own sentences have a role or a link?"""
        return any((s.role or s.link) and not (s.quote or s.code) for s in self.sentences or ())


@dataclass(slots=True)
class Thread:
    """Posts in the order given, with their reply tree.

    Building a thread validates it and raises `ThreadError`. Posts with no id are numbered. A post
    whose parent is absent becomes a top-level post, with a `ThreadWarning`, and keeps the absent
    id in `extra["missing_parent"]`.

    `source` says where the thread was read, for messages; it is not stored. `model` describes the
    pipeline that labelled the thread.
    """

    posts: list[Post]
    _: KW_ONLY
    id: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False)
    source: str | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        from .validate import check_thread

        check_thread(self)

    @classmethod
    def from_dict(
        cls, data: Any, *, source: str | None = None, default_id: str | None = None
    ) -> Thread:
        """Read one object of the thread format."""
        from .codec import decode_thread

        return decode_thread(data, source=source, default_id=default_id)

    def to_dict(self) -> dict[str, Any]:
        """Write the thread format."""
        from .codec import encode_thread

        return encode_thread(self)

    def parents(self) -> list[int]:
        """For each post, the position of its parent in `posts`, or -1."""
        position = {post.id: i for i, post in enumerate(self.posts)}
        return [-1 if post.parent is None else position[post.parent] for post in self.posts]

    def without_weak_links(self, min_score: float) -> Thread:
        """A copy without the links whose probability is below `min_score`."""

        def kept(s: Sentence) -> Sentence:
            weak = s.link and s.link.score is not None and s.link.score < min_score
            return replace(s, link=None, no_link=True) if weak else s

        return self._with_sentences(kept)

    def without_labels(self) -> Thread:
        """A copy that keeps the given sentence bounds and drops roles, links and relations."""

        def bare(s: Sentence) -> Sentence:
            extra = {key: value for key, value in s.extra.items() if key not in _CORRECTION_MARKS}
            return Sentence(s.start, s.end, quote=s.quote, code=s.code, extra=extra)

        copy = self._with_sentences(bare)
        copy.model = None
        return copy

    def _with_sentences(self, change: Callable[[Sentence], Sentence]) -> Thread:
        posts = [
            replace(post, sentences=post.sentences and [change(s) for s in post.sentences])
            for post in self.posts
        ]
        return replace(self, posts=posts)
