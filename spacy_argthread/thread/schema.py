"""A thread. docs/thread-format.md describes each field."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from ..errors import ThreadError, ThreadWarning, brief, locate
from . import codec, tree
from .post import LINK_LABELS, ROLES, Link, Post, Relation, Sentence  # noqa: F401  (for pickles)
from .validate import checked_posts
from .values import as_id, check_object, describe

FORMAT_VERSION = 1
_CORRECTION_MARKS = ("corrected", "link_corrected")


@dataclass(slots=True)
class Thread:
    """Posts in the order given, with their reply tree.

    Building a thread validates it and raises `ThreadError`. Posts with no id are numbered. A post
    whose parent is absent becomes a top-level post, with a `ThreadWarning`, and keeps the absent
    id in `extra["missing_parent"]`.

    `question` is what the writers were asked, and `proposal` what they are for or against.
    `source` says where the thread was read, for messages; it is not stored. `model` describes the
    pipeline that labelled the thread.
    """

    posts: list[Post]
    _: KW_ONLY
    id: str | None = None
    question: str | None = None
    proposal: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    model: dict[str, Any] | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False)
    source: str | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Validate what holds between the posts, as building the thread did."""
        try:
            self.id = as_id(self.id, "id")
            for key, text in self._subject().items():
                if not isinstance(text, str):
                    raise ThreadError(f"{key} must be a string, not {describe(text)}")
            check_object(self.meta, "meta")
            check_object(self.model or {}, "model")
            self.posts = checked_posts(self.posts, source=self.source, thread=self.id)
        except ThreadError as error:
            error.source = self.source
            error.thread = self.id if isinstance(self.id, str) else None
            raise

    @classmethod
    def from_dict(
        cls, data: Any, *, source: str | None = None, default_id: str | None = None
    ) -> Thread:
        """Read one object of the thread format."""
        thread_id = default_id
        try:
            rest = codec.fields_of(data, "a thread")
            thread_id = as_id(rest.pop("id", None), "id") or default_id
            _check_version(rest.pop("version", FORMAT_VERSION))
            if "posts" not in rest:
                raise ThreadError('has no "posts"')
            given = rest.pop("posts")
            thread = Thread(
                codec.decode_posts(given),
                id=thread_id,
                question=codec.pop_text(rest, "question"),
                proposal=codec.pop_text(rest, "proposal"),
                meta=codec.pop_meta(rest),
                model=rest.pop("model") if isinstance(rest.get("model"), dict) else None,
                extra=rest,
                source=source,
            )
        except ThreadError as error:
            error.source, error.thread = source, thread_id
            raise
        if misnamed := codec.misnamed_parent(given, thread.posts):
            post, key = misnamed
            message = (
                f'has {brief(key)} but no "parent", so it is read as a top-level post. If that key '
                'names the post that it answers, rename it to "parent"'
            )
            located = locate(message, source=source, thread=thread_id, post=post.id)
            warnings.warn(located, ThreadWarning, stacklevel=2)
        return thread

    def to_dict(self) -> dict[str, Any]:
        """Write the thread format."""
        return {
            "version": FORMAT_VERSION,
            "id": self.id,
            "meta": self.meta,
            **self.extra,
            **self._subject(),
            **({} if self.model is None else {"model": self.model}),
            "posts": [codec.encode_post(post) for post in self.posts],
        }

    def _subject(self) -> dict[str, str]:
        texts = {"question": self.question, "proposal": self.proposal}
        return {key: text for key, text in texts.items() if text is not None}

    def parents(self) -> list[int]:
        """For each post, the position of its parent in `posts`, or -1."""
        return tree.parents(self.posts)

    def without_weak_links(self, min_score: float) -> Thread:
        """A copy without the links whose probability is below `min_score`."""

        def kept(s: Sentence) -> Sentence:
            weak = s.link and s.link.score is not None and s.link.score < min_score
            return replace(s, link=None, no_link=True) if weak else s

        return self.map_sentences(kept)

    def without_labels(self) -> Thread:
        """A copy that keeps the given sentence bounds and drops all labels."""

        def bare(s: Sentence) -> Sentence:
            extra = {key: value for key, value in s.extra.items() if key not in _CORRECTION_MARKS}
            return Sentence(s.start, s.end, quote=s.quote, code=s.code, extra=extra)

        unlabelled = self.map_sentences(bare)
        unlabelled.model = None
        for post in unlabelled.posts:
            post.verdict = None
        return unlabelled

    def map_sentences(self, change: Callable[[Sentence], Sentence]) -> Thread:
        """A copy with new posts, and `change` of each sentence. It is not validated again."""
        changed = copy(self)
        changed.posts = [
            post.with_sentences(None if post.sentences is None else [*map(change, post.sentences)])
            for post in self.posts
        ]
        return changed


def as_thread(value: Any) -> Thread:
    """Accept what `nlp(...)` does: a Thread, a thread dict, a list of posts, or a post's text."""
    if isinstance(value, Thread):
        return value
    if isinstance(value, str):
        return Thread([Post(value)])
    if isinstance(value, Post) or (
        isinstance(value, Mapping) and "posts" not in value and "text" in value
    ):
        raise ThreadError(
            "got a single post where a thread was expected. Call nlp(posts) for one thread and "
            "nlp.pipe([posts, more_posts]) for several"
        )
    if isinstance(value, list | tuple):
        return Thread.from_dict({"posts": value})
    if isinstance(value, Mapping):
        return Thread.from_dict(value)
    raise ThreadError(
        f"expected a Thread, a thread dict, a list of posts or a string, not {type(value).__name__}"
    )


def _check_version(version: Any) -> None:
    if version != FORMAT_VERSION:
        raise ThreadError(
            f"has format version {brief(version)}, and this release of spacy-argthread reads "
            f"version {FORMAT_VERSION}"
        )
