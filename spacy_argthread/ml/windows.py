"""Cutting a thread's posts into the windows of word pieces that the post encoder reads."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import torch

from ..nn.post_encoder import Window
from ..thread import tree
from .base import Base
from .layout import Layout
from .sentence_features import opens_paragraph

# Quotes and code get no label. Their opening is enough to show what a post speaks of.
_MAX_BORROWED_PIECES = 48
_SPECIAL = -1


@dataclass(frozen=True)
class Windower:
    """A window ends with a sentence, unless one sentence alone has more than `size` pieces."""

    base: Base
    size: int

    def __call__(self, layout: Layout, offset: int, device: torch.device) -> list[Window]:
        """Each post before its replies. The sentences are numbered from `offset`."""
        pieces, opens = self._pieces(layout), layout.memo(opens_paragraph).tolist()
        parents, firsts = layout.parent.tolist(), layout.firsts.tolist()
        paragraph_mark = self.base.tokenize("\n") or [self.base.sep_id]
        windows: list[Window] = []
        openings: dict[int, Window] = {}
        for post in _reading_order(parents):
            sentences = range(firsts[post], firsts[post + 1])
            for ids, owners in self._cut(sentences, pieces, opens, paragraph_mark):
                own = [owner for owner in owners if owner != _SPECIAL]
                shares = [1 / max(len(pieces[i]), 1) for i in range(own[0], own[-1] + 1)]
                last = windows[-1].first + len(windows[-1].shares) - 1 if windows else None
                window = Window(
                    torch.tensor(ids, device=device),
                    (torch.tensor(owners, device=device) - own[0]).clamp(min=_SPECIAL),
                    torch.tensor(shares, device=device),
                    first=own[0] + offset,
                    opens=own[0] + offset != last,
                    parent=openings.get(parents[post]),
                )
                openings.setdefault(post, window)
                windows.append(window)
        return windows

    def _pieces(self, layout: Layout) -> list[list[int]]:
        pieces = (self.base.tokenize(f" {text}") for text in layout.texts)
        rows = zip(pieces, layout.is_own, layout.n_words, strict=True)
        return [
            ids if is_own else ids[: _MAX_BORROWED_PIECES * bool(n_words)]
            for ids, is_own, n_words in rows
        ]

    def _cut(
        self, sentences: range, pieces: list[list[int]], opens: list[bool], mark: list[int]
    ) -> Iterator[tuple[list[int], list[int]]]:
        room = self.size - 2
        parts: list[tuple[list[int], list[int]]] = []
        for i in sentences:
            for start in range(0, len(pieces[i]), room):
                own = pieces[i][start : start + room]
                gap = mark if opens[i] else []
                if parts and len(parts[-1][0]) + len(gap) + len(own) <= room:
                    parts[-1][0].extend(gap + own)
                    parts[-1][1].extend([_SPECIAL] * len(gap) + [i] * len(own))
                else:
                    parts.append((own, [i] * len(own)))
        for ids, owners in parts:
            whole = [self.base.cls_id, *ids, self.base.sep_id]
            yield whole, [_SPECIAL, *owners, _SPECIAL]


def _reading_order(parents: list[int]) -> Iterator[int]:
    """Depth first, the largest branch last. So only log n posts at a time have replies to come,
    and need their keys and values kept."""
    sizes, replies = [1] * len(parents), tree.children(parents)
    for post, _ in reversed(tree.walk(parents)):
        if parents[post] >= 0:
            sizes[parents[post]] += sizes[post]
    stack = [post for post in reversed(range(len(parents))) if parents[post] < 0]
    while stack:
        post = stack.pop()
        yield post
        stack += sorted(replies[post], key=sizes.__getitem__, reverse=True)
