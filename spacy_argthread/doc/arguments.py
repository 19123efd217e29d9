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
        doc.spans[ARGUMENTS] = group.with_roles(roles)


class Arguments(SpanGroup):
    """A group that finds its tokens again after retokenization.

    spaCy leaves an ordinary group pointing at the old tokens, and then fails to store the Doc.
    """

    def __init__(
        self, doc: Doc, bounds: Bounds, roles: list[str | None], tokens: Bounds | None = None
    ) -> None:
        super().__init__(doc, name=ARGUMENTS)
        self.bounds, self.roles = bounds, roles
        self._fill(tokens)

    def with_roles(self, roles: list[str | None]) -> Arguments:
        self._align()
        return Arguments(self.doc, self.bounds, roles, self._tokens)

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
            # A group has no `clear`, and `del group[0]` corrupts memory in spaCy 3.8.
            self.from_bytes(SpanGroup(self.doc, name=self.name, attrs=self.attrs).to_bytes())
            self._fill(None)

    def _fill(self, tokens: Bounds | None) -> None:
        doc = self.doc
        self._n_tokens, self._tokens = len(doc), tokens
        if not any(self.roles):
            return
        self._tokens = tokens or _token_bounds(doc, self.bounds)
        labels = {role: doc.vocab.strings.add(role) for role in _ARGUING}
        for role, start, end in zip(self.roles, *self._tokens, strict=True):
            if role in labels and start < end:
                self.append(Span(doc, start, end, labels[role]))


def _token_bounds(doc: Doc, bounds: Bounds) -> Bounds:
    """The tokens of each stretch of characters, without the white space around them."""
    tokens = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).astype(np.int64).reshape(-1, 3)
    words = np.flatnonzero(tokens[:, 2] == 0)
    offsets, lengths = tokens[words, :2].T
    firsts = np.searchsorted(offsets + lengths, bounds[0], side="right")
    n_before_end = np.searchsorted(offsets, bounds[1])
    starts, ends = np.append(words, len(doc))[firsts], np.append(0, words + 1)[n_before_end]
    return starts.tolist(), ends.tolist()
