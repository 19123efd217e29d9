"""`doc.spans["arguments"]`: the claims and premises, where spaCy's own tools look for spans."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from .stored import Stored

ARGUMENTS = "arguments"
_ARGUING = ("claim", "premise")

Bounds = tuple[list[int], list[int]]


def mark_arguments(doc: Doc, stored: Stored) -> None:
    """Bring the group in step with the roles of the thread's sentences."""
    roles = [sentence.role for sentence in stored.sentences]
    group = doc.spans.get(ARGUMENTS)
    if not isinstance(group, Arguments) or group.bounds is not stored.bounds:
        doc.spans[ARGUMENTS] = Arguments(doc, stored.bounds, roles)
    elif group.roles != roles:
        group.fill(roles)


class Arguments(SpanGroup):
    """A group that finds its tokens again after retokenization.

    spaCy leaves an ordinary group pointing at the old tokens, and then fails to store the Doc.
    """

    def __init__(self, doc: Doc, bounds: Bounds, roles: list[str | None]) -> None:
        super().__init__(doc, name=ARGUMENTS)
        self.bounds = bounds
        self._n_tokens = len(doc)
        self._tokens: Bounds | None = None
        self.fill(roles)

    def fill(self, roles: list[str | None]) -> None:
        self.roles, doc = roles, self.doc
        if self._n_tokens != len(doc):
            self._n_tokens, self._tokens = len(doc), None
        if len(self):  # A group has no `clear`, and `del group[0]` corrupts memory in spaCy 3.8.
            self.from_bytes(SpanGroup(doc, name=self.name, attrs=self.attrs).to_bytes())
        if not any(roles):
            return
        self._tokens = self._tokens or _token_bounds(doc, self.bounds)
        for role, start, end in zip(roles, *self._tokens, strict=True):
            if role and role in _ARGUING and start < end:
                self.append(Span(doc, start, end, role))

    def __getitem__(self, i: int) -> Span:
        self._align()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        self._align()
        return super().__iter__()

    def to_bytes(self) -> bytes:
        self._align()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        if doc is None or doc is self.doc:
            return super().copy()
        return Arguments(doc, self.bounds, self.roles)

    def _align(self) -> None:
        if self._n_tokens != len(self.doc):
            self.fill(self.roles)


def _token_bounds(doc: Doc, bounds: Bounds) -> Bounds:
    """The tokens of each stretch of characters, without the white space around them."""
    tokens = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).astype(np.int64).reshape(-1, 3)
    words = np.flatnonzero(tokens[:, 2] == 0)
    offsets, lengths = tokens[words, :2].T
    firsts = np.searchsorted(offsets + lengths, bounds[0], side="right")
    n_before_end = np.searchsorted(offsets, bounds[1])
    starts, ends = np.append(words, len(doc))[firsts], np.append(0, words + 1)[n_before_end]
    return starts.tolist(), ends.tolist()
