"""What a reviewer changed in the report's page or in the digest's workbook, before it is placed."""

from __future__ import annotations

import hashlib
import zlib
from dataclasses import dataclass, field

from ..export.added import Cells


@dataclass(frozen=True, slots=True)
class Seen:
    """A sentence, with the role that it had when the reviewer saved."""

    post: str
    index: int
    text: str
    role: str


@dataclass(frozen=True, slots=True)
class SentenceCorrection:
    sentence: Seen
    sets_link: bool = False
    target: Seen | None = None
    stance: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class PostCorrection:
    """`themes` are ids or names, the main one first. None leaves the model's, as for `verdict`.

    `fingerprint` is that of the post's text. `text` is what the file shows, and may be edited.
    """

    where: str  # for messages
    thread: str | None
    thread_number: int
    post: str
    text: str
    fingerprint: str
    themes: tuple[str, ...] | None = None
    verdict: str | None = None
    checked: bool = False
    sentences: tuple[SentenceCorrection, ...] = ()
    added: Cells = field(default_factory=dict)

    @property
    def is_on_comment(self) -> bool:
        return self.themes is not None or self.verdict is not None


@dataclass(frozen=True, slots=True, kw_only=True)
class ThemeCorrection:
    """`name` is the one that the run gave it, and `keys` are what the posts call it."""

    where: str
    id: str
    name: str
    source: str
    keys: tuple[str, ...]
    renamed: str | None = None
    added: Cells = field(default_factory=dict)


@dataclass
class Review:
    """`proposal` is the `proposal_key` of the text that the verdicts are on."""

    source: str
    proposal: int | None = None
    themes: list[ThemeCorrection] = field(default_factory=list)
    posts: list[PostCorrection] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    is_changed: bool = False  # since it was exported

    @property
    def is_on_digest(self) -> bool:
        return any(own.renamed for own in self.themes) or any(p.is_on_comment for p in self.posts)

    @property
    def added_columns(self) -> set[str]:
        cells = [*(own.added for own in self.themes), *(own.added for own in self.posts)]
        return {name for own in cells for name in own}


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:12]


def proposal_key(text: str | None) -> int | None:
    """The same for texts that differ only in case, spacing or a full stop."""
    if text is None:
        return None
    return zlib.crc32(" ".join(text.casefold().split()).rstrip(".。").encode(errors="replace"))
