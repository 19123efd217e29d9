"""Analysis through a cache, so that a run goes on where it stopped and no comment is read twice.

A post's labels depend only on it and the posts above it. So they are stored by those texts, and
hold wherever its row moves.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any

from ..about import __version__
from ..running.analyzer import batches
from ..running.routing import language_of
from ..thread import Post, Thread, codec, tree
from ..thread.post import Verdict
from ..thread.subject import answers, opening_post
from .run import Run

Work = Callable[[Iterator[list[Thread]]], Iterable[list[Thread]]]
_PIECE_CHARS = 15_000  # some seconds of work, which is what a cancelled run loses


@dataclass
class _Entry:
    """A post, and the keys of its labels and of its verdict. `chain` is it and those above it."""

    post: Post
    parent: _Entry | None
    labels: str
    verdict: str

    def chain(self) -> Iterator[_Entry]:
        entry: _Entry | None = self
        while entry:
            yield entry
            entry = entry.parent


class Store:
    """`settings` are all else that the results depend on."""

    def __init__(self, run: Run, settings: object) -> None:
        self._run, self._settings = run, (__version__, settings)

    def analyse(self, threads: list[Thread], work: Work, judge: Work) -> list[Thread]:
        """`judge` is for posts that were analysed before, under another proposal."""
        entries = list(map(self._entries, threads))
        self._fill("analysing", threads, entries, "labels", work)
        analysed = [self._labelled(*pair) for pair in zip(threads, entries, strict=True)]
        return self.judge(analysed, judge, entries)

    def judge(
        self, threads: list[Thread], work: Work, entries: list[dict[str, _Entry]] | None = None
    ) -> list[Thread]:
        entries = entries or list(map(self._entries, threads))
        self._fill("judging", threads, entries, "verdict", work)
        return [self._judged(*pair) for pair in zip(threads, entries, strict=True)]

    def _entries(self, thread: Thread) -> dict[str, _Entry]:
        asked = answers(thread) if thread.proposal else set()
        root = _key(self._settings, language_of(thread), thread.question)
        entries: dict[str, _Entry] = {}
        for position, _ in tree.walk(thread.parents()):
            post = thread.posts[position]
            parent = entries[post.parent] if post.parent else None
            bounds = [(s.start, s.end, s.quote, s.code) for s in post.sentences or ()]
            above = (parent.labels, parent.post.author == post.author) if parent else root
            labels = _key(above, post.text, post.is_skipped, bounds)
            verdict = _key(labels, thread.proposal if post.id in asked else None)
            entries[post.id] = _Entry(post, parent, labels, verdict)
        return entries

    def _fill(
        self,
        stage: str,
        threads: list[Thread],
        entries: list[dict[str, _Entry]],
        kind: str,
        work: Work,
    ) -> None:
        pieces: list[tuple[Thread, list[_Entry], dict[str, _Entry]]] = []
        seen: set[str] = set()
        for thread, own in zip(threads, entries, strict=True):
            new = []
            for entry in own.values():
                if (key := getattr(entry, kind)) not in seen and self._run.cache.get(key) is None:
                    new.append(entry)
                seen.add(key)
            pieces += ((piece, wanted, own) for piece, wanted in _pieces(thread, new))
        done, waiting = len(seen) - sum(len(own) for _, own, _ in pieces), iter(pieces)
        if pieces:
            self._run.progress(stage, done, len(seen))
        for batch in work(batches((own[0] for own in pieces), _PIECE_CHARS)) if pieces else ():
            values: dict[str, bytes] = {}
            for result, (_, wanted, own) in zip(batch, waiting, strict=False):
                values |= _encode(result, wanted, own, with_labels=kind == "labels")
                done += len(wanted)
            self._run.cache.update(values)
            self._run.progress(stage, done, len(seen))

    def _get(self, key: str) -> Any:
        return json.loads(self._run.cache.get(key) or b"")

    def _labelled(self, thread: Thread, entries: dict[str, _Entry]) -> Thread:
        posts, models = [], Counter[str]()
        for post in thread.posts:
            sentences, model = self._get(entries[post.id].labels)
            models[model] += 1
            for link in filter(None, (sentence.get("link") for sentence in sentences or ())):
                above = (
                    entry for n, entry in enumerate(entries[post.id].chain()) if n == link["post"]
                )
                link["post"] = next(above).post.id
            posts.append(
                post.with_sentences(sentences and [*map(codec.decode_sentence, sentences)])
            )
            for given, found in zip(post.sentences or (), posts[-1].sentences or (), strict=False):
                found.extra = given.extra
        return replace(thread, posts=posts, model=self._model(models))

    def _judged(self, thread: Thread, entries: dict[str, _Entry]) -> Thread:
        posts, models = [], Counter[str]()
        for post in thread.posts:
            verdict, model = self._get(entries[post.id].verdict)
            models[model] += 1
            posts.append(post.with_sentences(post.sentences))
            posts[-1].verdict = verdict and Verdict(*verdict)
        judges = self._model(models) or {}
        model = {
            key: value for key, value in (thread.model or judges).items() if key != "share_error"
        }
        model |= {key: judges[key] for key in ("share_error", "language") if key in judges}
        return replace(thread, posts=posts, model=model or None)

    def _model(self, keys: Counter[str]) -> dict[str, Any] | None:
        return self._get(keys.most_common(1)[0][0]) if keys else None


def _pieces(thread: Thread, entries: list[_Entry]) -> Iterator[tuple[Thread, list[_Entry]]]:
    """Threads of a bounded size, each with some of these posts and with those above them."""
    meta = thread.meta | ({} if opening_post(thread) else {"has_opening_post": False})
    now = {post.id: post for post in thread.posts}
    posts: dict[str, Post] = {}
    wanted: list[_Entry] = []
    n_chars = 0
    for entry in entries:
        for above in entry.chain():
            if above.post.id in posts:
                break
            posts[above.post.id] = now[above.post.id]
        wanted.append(entry)
        n_chars += len(entry.post.text)
        if n_chars >= _PIECE_CHARS or entry is entries[-1]:
            yield replace(thread, posts=list(posts.values()), meta=meta, extra={}), wanted
            posts, wanted, n_chars = {}, [], 0


def _encode(
    result: Thread, wanted: list[_Entry], entries: dict[str, _Entry], *, with_labels: bool
) -> dict[str, bytes]:
    """A link gives how far up its post is, since ids may be row numbers."""
    model, posts = _key(result.model), {post.id: post for post in result.posts}
    values: dict[str, Any] = {model: result.model}
    for entry in wanted:
        post = posts[entry.post.id]
        values[entry.verdict] = post.verdict and astuple(post.verdict), model
        if with_labels:
            sentences = codec.encode_post(post).get("sentences")
            for link in filter(None, (sentence.get("link") for sentence in sentences or ())):
                steps = (n for n, own in enumerate(entry.chain()) if own is entries[link["post"]])
                link["post"] = next(steps)
            values[entry.labels] = sentences, model
    return {key: codec.dumps(value, ensure_ascii=True).encode() for key, value in values.items()}


def _key(*parts: object) -> str:
    return "post:" + hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
