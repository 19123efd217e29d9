"""Cutting a thread into excerpts that fit a request, each post with its ancestors."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from ..thread import Thread, tree
from .client import estimate_tokens
from .quoting import quote

Place = tuple[int, int]  # the position of a post, and of a sentence in it

MAX_ASKED = 40  # one slip voids an answer, so answers stay short
_MAX_ANCESTORS = 30
_CODE_CHARS = 120
# What a request spends beside the text: on a line's number, a post's heading, and its last line.
_LINE_TOKENS = 12
_POST_TOKENS = 20
_FRAME_TOKENS = 30


@dataclass(frozen=True)
class Line:
    """A sentence as the model sees it."""

    text: str
    kind: str  # own, quote or code
    opens_paragraph: bool
    is_clipped: bool
    tokens: int


@dataclass
class Excerpt:
    """The sentences to show, and those among them to label."""

    shown: set[Place] = field(default_factory=set)
    asked: list[Place] = field(default_factory=list)


class Outline:
    """A thread whose posts have sentences, to be shown in excerpts of at most `room` tokens."""

    def __init__(self, thread: Thread, room: int) -> None:
        self.room = room - _FRAME_TOKENS
        self.parents = thread.parents()
        self.order = {post: i for i, (post, _) in enumerate(tree.walk(self.parents))}
        self.lines = [list(self._lines(thread, post)) for post in range(len(self.parents))]
        self._costs = [_POST_TOKENS + sum(line.tokens for line in each) for each in self.lines]
        self.ancestors: dict[int, list[int]] = {}  # the opening post, then down to the parent
        for post in self.order:
            parent = self.parents[post]
            above = [*self.ancestors[parent], parent] if parent >= 0 else []
            self.ancestors[post] = above[:1] + above[1:][1 - _MAX_ANCESTORS :]

    def own(self, post: int) -> list[Place]:
        return [(post, i) for i, line in enumerate(self.lines[post]) if line.kind == "own"]

    def batches(self) -> Iterator[list[int]]:
        """The posts that have own sentences, as many together as a request has room for."""
        batch: list[int] = []
        shown: set[int] = set()
        n_asked = 0
        for post in self.order:
            if not (n_own := len(self.own(post))):
                continue
            needed = {post, *self.ancestors[post]}
            if not self._fits(needed, n_own):
                yield [post]
                continue
            if not self._fits(shown | needed, n_asked + n_own):
                yield batch
                batch, shown, n_asked = [], set(), 0
            batch.append(post)
            shown |= needed
            n_asked += n_own
        if batch:
            yield batch

    def excerpts(self, batch: Sequence[int], hidden: Collection[int] = ()) -> list[Excerpt]:
        """One, or else the parts of a long post, to be asked in turn. No `hidden` post is shown."""
        needed = {above for post in batch for above in (post, *self.ancestors[post])}
        asked = [place for post in batch for place in self.own(post)]
        found = [Excerpt(self._places(needed), asked)]
        if not self._fits(needed, len(asked)):
            found = [self._in_context(batch[0], part) for part in self._parts(batch[0])]
        for excerpt in found:
            excerpt.shown = {p for p in excerpt.shown if p[0] in batch or p[0] not in hidden}
        return found

    def shortened(self, excerpt: Excerpt) -> set[int]:
        """The posts asked about of which, or of whose ancestors, something is not shown."""
        return {
            post
            for post in {post for post, _ in excerpt.asked}
            if any(
                (above, i) not in excerpt.shown or line.is_clipped
                for above in (post, *self.ancestors[post])
                for i, line in enumerate(self.lines[above])
            )
        }

    def _lines(self, thread: Thread, position: int) -> Iterator[Line]:
        post, end = thread.posts[position], None
        for sentence in post.sentences or ():
            kind = "quote" if sentence.quote else "code" if sentence.code else "own"
            whole = post.text[sentence.start : sentence.end]
            text, is_clipped = quote(whole, self.room // 3, _CODE_CHARS if kind == "code" else None)
            opens = end is not None and "\n" in post.text[end : sentence.start]
            is_clipped &= kind != "code"
            yield Line(text, kind, opens, is_clipped, _LINE_TOKENS + estimate_tokens(text))
            end = sentence.end

    def _fits(self, posts: set[int], n_asked: int) -> bool:
        return n_asked <= MAX_ASKED and sum(self._costs[post] for post in posts) <= self.room

    def _places(self, posts: set[int]) -> set[Place]:
        return {(post, i) for post in posts for i in range(len(self.lines[post]))}

    def _parts(self, post: int) -> Iterator[range]:
        """Runs of the post's lines that leave room for context, cut at paragraphs if possible."""
        lines = self.lines[post]
        above = sum(self._costs[ancestor] for ancestor in self.ancestors[post])
        limit = self.room * 3 // 5 if above else self.room * 4 // 5
        start = 0
        while start < len(lines):
            end, used = start + 1, lines[start].tokens
            while end < min(len(lines), start + MAX_ASKED) and used + lines[end].tokens <= limit:
                end, used = end + 1, used + lines[end].tokens
            if end < len(lines):
                late = range(end, (start + end) // 2, -1)
                end = next((i for i in late if lines[i].opens_paragraph), end)
            if any(line.kind == "own" for line in lines[start:end]):
                yield range(start, end)
            start = end

    def _in_context(self, post: int, part: range) -> Excerpt:
        """The part, and as much as fits of what it may point to, the likeliest targets first."""
        lines, above = self.lines[post], self.ancestors[post]
        shown = {(post, i) for i in part}
        left = self.room - _POST_TOKENS - sum(lines[i].tokens for i in part)
        wording = _trigrams(" ".join(lines[i].text for i in part))

        def alike(posts: list[int]) -> list[Place]:
            def overlap(place: Place) -> float:
                found = _trigrams(self.lines[place[0]][place[1]].text)
                return len(found & wording) / (len(found) + 20)

            return sorted(sorted(self._places(set(posts))), key=overlap, reverse=True)

        earlier = [(post, i) for i in reversed(range(part.start))]
        openings = [(each, 0) for each in (*above[-1:], *above[:1], post) if self.lines[each]]
        ranked = (*openings, *earlier[:4], *alike(above[-1:]), *earlier, *alike(above[:-1]))
        headed = {post}
        for place in ranked:
            cost = self.lines[place[0]][place[1]].tokens + _POST_TOKENS * (place[0] not in headed)
            if place not in shown and cost <= left:
                shown.add(place)
                headed.add(place[0])
                left -= cost
        return Excerpt(shown, [(post, i) for i in part if lines[i].kind == "own"])


def _trigrams(text: str) -> set[str]:
    text = text.casefold()
    return {text[i : i + 3] for i in range(len(text) - 2)}
