"""Many threads as two flat lists, of posts and of sentences, that refer to each other by number."""

from __future__ import annotations

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import ThreadWarning, locate
from ..lang import DEFAULT, language_shares
from ..thread import Post, Sentence, Thread, subject, tree

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\\]+", re.IGNORECASE)
_TITLE_CHARS = 200
_LANGUAGE_SAMPLES = 8
_POSTS_A_SAMPLE = 12
_MIN_LANGUAGE_SHARE = 0.08


def is_rejected(post: Post) -> bool:
    """Polis marks the statements that its moderators turned down."""
    return str(post.meta.get("moderated")) == "-1"


@dataclass(slots=True)
class Entry:
    """A post. `parent` is -1 at the top level. A post with no author is a person of its own."""

    post: Post
    thread: int
    parent: int
    depth: int
    person: int
    lines: range

    @property
    def is_written(self) -> bool:
        """A blank row is nobody's post."""
        post = self.post
        return not post.is_skipped and (bool(post.text.strip()) or post.has_attachments)

    @property
    def url(self) -> str | None:
        url = self.post.meta.get("url")
        is_web = isinstance(url, str) and url.isprintable() and _WEB_ADDRESS.fullmatch(url)
        return url if is_web else None

    @property
    def votes(self) -> tuple[int, int] | None:
        """How many voters agreed and disagreed, on a platform such as Polis that counts both."""
        counts = [str(self.post.meta.get(key)) for key in ("agrees", "disagrees")]
        if not all(count.isdecimal() and len(count) < 10 for count in counts):
            return None
        return int(counts[0]), int(counts[1])


@dataclass(slots=True)
class Line:
    """A sentence. `target` is the line that it links to, or -1.

    A language model gives no probabilities, so what it guessed has a score of 1.
    """

    sentence: Sentence
    entry: int
    text: str
    target: int = -1
    is_model_labelled: bool = False

    @property
    def is_own(self) -> bool:
        """Quotes and code are not the author's statements."""
        return not (self.sentence.quote or self.sentence.code)

    @property
    def is_corrected(self) -> bool:
        return self.sentence.extra.get("corrected") is True

    @property
    def is_link_corrected(self) -> bool:
        return self.sentence.extra.get("link_corrected") is True

    @property
    def score(self) -> float | None:
        """None where the role was given or corrected."""
        return self._score(self.sentence.score, self.is_corrected)

    @property
    def link_score(self) -> float | None:
        link = self.sentence.link
        return self._score(link.score, self.is_link_corrected) if link else None

    @property
    def confidence(self) -> float:
        return 1.0 if self.sentence.score is None else float(self.sentence.score)

    @property
    def link_confidence(self) -> float:
        link = self.sentence.link
        return 1.0 if link is None or link.score is None else float(link.score)

    @property
    def is_link_given(self) -> bool:
        return self.sentence.link is not None and self.link_score is None

    @property
    def label(self) -> str | None:
        return self.sentence.link.label if self.sentence.link else None

    def _score(self, given: float | None, is_corrected: bool) -> float | None:
        if given is not None:
            return float(given)
        return 1.0 if self.is_model_labelled and not is_corrected else None


@dataclass
class Corpus:
    """Posts are in reading order: thread by thread, each post followed by its replies.

    A statement that moderators rejected keeps its place, as a deleted post with no text.
    `n_missing` counts the posts that were refused, or that the input declares and does not hold.
    """

    threads: list[Thread] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    n_missing: int = 0

    @classmethod
    def of(cls, threads: Iterable[Thread], n_missing: int = 0) -> Corpus:
        corpus = cls(n_missing=n_missing)
        people: dict[str | int, int] = {}
        for thread in threads:
            corpus._add(thread, people)
        return corpus

    def entry_of(self, line: int) -> Entry:
        return self.entries[self.lines[line].entry]

    def own_lines(self, post: int) -> list[int]:
        return [line for line in self.entries[post].lines if self.lines[line].is_own]

    def comments(self) -> list[int]:
        """The posts in which someone said something."""
        return self._comments

    def question_of(self, post: int) -> str | None:
        return self.threads[self.entries[post].thread].question

    @cached_property
    def answers(self) -> set[int]:
        """The comments that speak to their thread's subject, and so to a proposal."""
        ids = list(map(subject.answers, self.threads))
        entries = ((post, self.entries[post]) for post in self.comments())
        return {post for post, entry in entries if entry.post.id in ids[entry.thread]}

    @cached_property
    def _comments(self) -> list[int]:
        return [
            number
            for number, entry in enumerate(self.entries)
            if not entry.post.is_skipped and self.own_lines(number)
        ]

    @cached_property
    def languages(self) -> list[str]:
        """Those that a fair share of the comments are in, the commonest first."""
        texts = sorted(self.entries[number].post.text for number in self.comments())
        texts = texts[:: max(1, len(texts) // (_LANGUAGE_SAMPLES * _POSTS_A_SAMPLE))]
        shares: Counter[str] = Counter()
        n_samples = max(1, len(texts) // _POSTS_A_SAMPLE)
        for start in range(n_samples):
            thread = Thread([Post(text) for text in texts[start::n_samples]])
            shares.update(language_shares(thread))
        least = _MIN_LANGUAGE_SHARE * shares.total()
        return [code for code, share in shares.most_common() if share >= least] or [DEFAULT]

    def claim_text(self, line: int) -> str:
        """The sentence, or its whole post if that was voted on: votes are for the whole."""
        entry = self.entry_of(line)
        return entry.post.text.strip() if entry.votes else self.lines[line].text

    def totals(self) -> dict[str, int]:
        written = [entry for entry in self.entries if entry.is_written]
        return {
            "threads": len(self.threads),
            "posts": len(written),
            "people": len({entry.person for entry in written}),
            "anonymous_posts": sum(entry.post.author is None for entry in written),
            "rejected": sum(entry.post.meta.get("rejected") is True for entry in self.entries),
            "missing": self.n_missing,
            "attachments": sum(entry.post.has_attachments for entry in self.entries),
        }

    def models(self) -> list[dict[str, Any]]:
        """The distinct pipelines that labelled the threads."""
        found: list[dict[str, Any]] = []
        for thread in self.threads:
            model = {k: v for k, v in (thread.model or {}).items() if k != "other_languages"}
            if model and model not in found:
                found.append(model)
        return found

    def is_guessed(self) -> bool:
        """Whether a model made any of the labels."""
        return bool(self.models()) or any(line.sentence.score is not None for line in self.lines)

    def language_warnings(self) -> list[dict[str, Any]]:
        """The languages for which the model was not made or not measured, with their threads."""
        notes = ((thread.model or {}).get("language") for thread in self.threads)
        counts = Counter(
            (str(note.get("detected")), note["status"])
            for note in notes
            if isinstance(note, dict) and note.get("status") in ("unmeasured", "mismatch")
        )
        return [
            {"detected": code, "status": status, "threads": n}
            for (code, status), n in counts.items()
        ]

    def other_languages(self) -> list[dict[str, Any]]:
        """The same for single posts that are not in their thread's language."""
        counts: Counter[tuple[str, str]] = Counter()
        for thread in self.threads:
            for own in (thread.model or {}).get("other_languages", ()):
                if own["status"]:
                    counts[own["detected"], own["status"]] += own["posts"]
        return [{"detected": code, "status": s, "posts": n} for (code, s), n in counts.items()]

    def title(self, number: int) -> str:
        """A thread's `title`, else the first line of its one opening post, else its id."""
        thread = self.threads[number]
        roots = [post for post in thread.posts if post.parent is None]
        is_shown = len(roots) == 1 and not (roots[0].is_skipped or is_rejected(roots[0]))
        opening = roots[0].text if is_shown else None
        for title in (thread.meta.get("title"), opening, thread.id):
            if isinstance(title, str) and title.strip():
                first = title.strip().splitlines()[0]
                return first if len(first) <= _TITLE_CHARS else first[:_TITLE_CHARS] + "…"
        return f"#{number + 1}"

    def _add(self, thread: Thread, people: dict[str | int, int]) -> None:
        first_line = len(self.lines)
        is_model_labelled = (thread.model or {}).get("model_labelled") is True
        numbers: dict[str | None, int] = {None: -1}
        for position, depth in tree.walk(thread.parents()):
            post = thread.posts[position]
            if is_rejected(post):
                meta = {"deleted": True, "rejected": True}
                post = Post("", id=post.id, parent=post.parent, meta=meta)
            numbers[post.id] = number = len(self.entries)
            start = len(self.lines)
            self.lines += [
                Line(s, number, post.text[s.start : s.end], is_model_labelled=is_model_labelled)
                for s in post.sentences or ()
            ]
            person = people.setdefault(post.author or number, len(people))
            lines = range(start, len(self.lines))
            self.entries.append(
                Entry(post, len(self.threads), numbers[post.parent], depth, person, lines)
            )
        for line in self.lines[first_line:]:
            link = line.sentence.link
            if link and (targets := self.entries[numbers[link.post]].lines):
                line.target = targets[link.sentence]
        self._break_circles(first_line, thread)
        self.threads.append(thread)

    def _break_circles(self, first_line: int, thread: Thread) -> None:
        """Make the links a forest. Only links that were edited or imported can form a circle."""
        seen_from: dict[int, int] = {}
        for start in range(first_line, len(self.lines)):
            line = start
            while line >= 0 and line not in seen_from:
                seen_from[line] = start
                line = self.lines[line].target
            if line >= 0 and seen_from[line] == start:
                self.lines[line].target = -1
                entry = self.entry_of(line)
                message = locate(
                    f"the link of sentence {entry.lines.index(line)} closes a circle of links, "
                    "so it is not shown",
                    source=thread.source,
                    thread=thread.id,
                    post=entry.post.id,
                )
                warnings.warn(message, ThreadWarning, stacklevel=2)
