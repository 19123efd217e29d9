"""A post and its labels. docs/thread-format.md describes each field."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from typing import Any

from ..errors import ThreadError
from .values import as_id, check_object, describe, is_index, is_number

ROLES = ("claim", "premise", "none")
LINK_LABELS = ("support", "attack")
SIDES = ("for", "against", "neither")
MAX_POST_CHARS = 200_000
_SKIPPED = ("deleted", "notice", "placeholder")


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


@dataclass(frozen=True, slots=True)
class Verdict:
    """A post's side on what it answers. `score` is that side's probability, and `lean` is
    P(for) - P(against). A verdict that was given has neither."""

    side: str
    score: float | None = None
    lean: float | None = None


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
    verdict: Verdict | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        check_post(self)

    def with_sentences(self, sentences: list[Sentence] | None) -> Post:
        """A copy with these sentences, which are not checked. It shares `meta` and `extra`."""
        copy = object.__new__(type(self))
        copy.text, copy.id, copy.parent, copy.author = self.text, self.id, self.parent, self.author
        copy.time, copy.meta, copy.extra = self.time, self.meta, self.extra
        copy.sentences, copy.verdict = sentences, self.verdict
        return copy

    @property
    def is_skipped(self) -> bool:
        """Deleted posts, notices and placeholders keep their place but are not analysed."""
        return bool(self.meta) and any(self.meta.get(key) is True for key in _SKIPPED)

    @property
    def has_attachments(self) -> bool:
        """Readers count them in `meta.attachments`, and do not read them."""
        number = self.meta.get("attachments")
        return type(number) is int and number > 0

    @property
    def is_labelled(self) -> bool:
        """Does any of the author's own sentences have a role or a link?"""
        return any((s.role or s.link) and not (s.quote or s.code) for s in self.sentences or ())


def check_post(post: Post) -> None:
    """Check one post's fields, and bring ids and times to their stored form."""
    post.id = as_id(post.id, "id") or ""
    try:
        if not isinstance(post.text, str):
            raise ThreadError(f"text must be a string, not {describe(post.text)}")
        if len(post.text) > MAX_POST_CHARS:
            raise ThreadError(
                f"has {len(post.text):,} characters; the limit is {MAX_POST_CHARS:,} a post"
            )
        post.parent = as_id(post.parent, "parent")
        post.author = as_id(post.author, "author")
        post.time = _as_time(post.time)
        check_object(post.meta, "meta")
        _check_sentences(post)
        _check_verdict(post.verdict)
    except ThreadError as error:
        error.post = post.id or None
        raise


def _as_time(time: Any) -> str | float | None:
    if time is None or time != time:
        return None
    if isinstance(time, date):
        return time.isoformat()
    if isinstance(time, str):
        return time
    if is_number(time):
        return int(time) if is_index(time) else float(time)
    raise ThreadError(f"time must be an ISO 8601 string or a number, not {describe(time)}")


def _check_sentences(post: Post) -> None:
    if post.sentences is None:
        return
    if not isinstance(post.sentences, list) or not all(
        isinstance(sentence, Sentence) for sentence in post.sentences
    ):
        raise ThreadError("sentences must be a list of Sentence objects")
    previous_end = 0
    for i, sentence in enumerate(post.sentences):
        start, end = sentence.start, sentence.end
        if not (is_index(start) and is_index(end)):
            raise ThreadError(f"sentence {i} needs whole numbers as start and end")
        if not 0 <= start < end <= len(post.text):
            raise ThreadError(
                f"sentence {i} runs from {start} to {end}, which is not a stretch of the post's "
                f"{len(post.text):,} characters (offsets count Unicode code points)"
            )
        if start < previous_end:
            raise ThreadError(f"sentence {i} starts before sentence {i - 1} ends")
        previous_end = end
        _check_labels(sentence, f"sentence {i}")


def _check_verdict(verdict: Any) -> None:
    if verdict is None:
        return
    if not isinstance(verdict, Verdict):
        raise ThreadError(f"verdict must be a Verdict, not {describe(verdict)}")
    _check_choice(verdict.side, SIDES, "a verdict's side")
    _check_score(verdict.score, "a verdict's score")
    if verdict.lean is not None and not (is_number(verdict.lean) and -1 <= verdict.lean <= 1):
        raise ThreadError(f"a verdict's lean must be from -1 to 1, not {describe(verdict.lean)}")


def _check_labels(sentence: Sentence, name: str) -> None:
    _check_choice(sentence.role, ROLES, f"{name}: role")
    _check_score(sentence.score, f"{name}: score")
    if link := sentence.link:
        if not isinstance(link, Link) or not (
            isinstance(link.post, str) and is_index(link.sentence)
        ):
            raise ThreadError(f"{name}: a link needs a post id and a sentence number")
        _check_choice(link.label, LINK_LABELS, f"{name}: link label")
        _check_score(link.score, f"{name}: link score")
        if not isinstance(link.neutral, bool):
            raise ThreadError(
                f"{name}: neutral must be true or false, not {describe(link.neutral)}"
            )
        if link.neutral and link.label:
            raise ThreadError(
                f"{name}: a neutral link takes no side, but its label is {link.label}"
            )
    if relation := sentence.relation:
        if not isinstance(relation.label, str) or not isinstance(relation.sense, str | None):
            raise ThreadError(f"{name}: a relation's label and sense must be strings")
        _check_score(relation.score, f"{name}: relation score")


def _check_choice(value: Any, choices: tuple[str, ...], what: str) -> None:
    if value is not None and value not in choices:
        raise ThreadError(f"{what} must be one of {', '.join(choices)}, not {describe(value)}")


def _check_score(value: Any, what: str) -> None:
    if value is not None and not (is_number(value) and 0 <= value <= 1):
        raise ThreadError(f"{what} must be a number from 0 to 1, not {describe(value)}")
