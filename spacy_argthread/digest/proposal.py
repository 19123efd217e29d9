"""Puts comments to a proposal, by making them replies to it for as long as they are analysed."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from ..errors import ArgthreadError
from ..thread import Post, Thread, tree
from .corpus import Corpus, is_rejected
from .meaning import plain_form
from .verdicts import Verdict, verdict_on

_PIECE_POSTS = 500


Analyse = Callable[[Iterable[Thread]], Iterable[Thread]]


class Hearing:
    """`verdicts` judges the comments of analysed threads, by analysing bare copies of them.

    To analyse flat comments only once, analyse what `stage` yields and pass the result through
    `collect`. Their links to the proposal are then taken out, and kept as their verdicts.
    """

    def __init__(self, proposal: str) -> None:
        if not proposal.strip():
            raise ArgthreadError("--proposal is empty: say what the comments are for or against")
        self.proposal = proposal.strip()
        self._origins: dict[str, Thread] = {}
        self._heard: dict[int, list[Verdict | None]] = {}  # by thread, in the order of its posts

    def stage(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        for thread in threads:
            is_raw = not (thread.model or any(post.is_labelled for post in thread.posts))
            tops = {post.id for post in thread.posts if post.parent is None}
            if not (is_raw and tops and _answers(thread) == tops):
                yield thread
                continue
            branches: list[list[Post]] = []
            for position, depth in tree.walk(thread.parents()):
                branches += [] if depth else [[]]
                branches[-1].append(thread.posts[position])
            for piece in self._pieces(thread, branches):
                self._origins[piece.posts[0].id] = thread
                yield piece

    def collect(self, analysed: Iterable[Thread]) -> Iterator[Thread]:
        """The threads as they were given to `stage`, with their labels."""

        def origin(thread: Thread) -> object:
            found = self._origins.get(thread.posts[0].id) if thread.posts else None
            return id(found) if found else object()

        for number, (_, group) in enumerate(groupby(analysed, origin)):
            pieces = list(group)
            if not (pieces[0].posts and (thread := self._origins.get(pieces[0].posts[0].id))):
                yield pieces[0]
                continue
            verdicts = {id: v for piece in pieces for id, v in self._judged(piece).items()}
            self._heard[number] = [verdicts.get(post.id) for post in thread.posts]
            labelled = {
                p.id: _unlinked(p, piece.posts[0].id) for piece in pieces for p in piece.posts
            }
            posts = [replace(labelled[post.id], parent=post.parent) for post in thread.posts]
            yield replace(thread, posts=posts, model=pieces[0].model)

    def verdicts(self, corpus: Corpus, analyse: Analyse) -> dict[int, Verdict]:
        """By post."""
        found: dict[tuple[int, str], Verdict | None] = {}
        waiting: list[tuple[int, Thread]] = []
        for number, thread in enumerate(corpus.threads):
            opener, answers = _opener(thread), _answers(thread)
            if number in self._heard:
                ids = ((number, post.id) for post in thread.posts)
                found |= dict(zip(ids, self._heard[number], strict=True))
            elif opener and plain_form(opener.text) == plain_form(self.proposal):
                found |= {(number, id): v for id, v in self._judged(thread, opener).items()}
            else:
                posts = (p for p in thread.without_labels().posts if p.id in answers)
                bare = [[replace(p, parent=None)] for p in posts if not is_rejected(p)]
                waiting += ((number, piece) for piece in self._pieces(thread, bare))
        results = analyse(piece for _, piece in waiting) if waiting else ()
        for (number, _), result in zip(waiting, results, strict=True):
            found |= {(number, id): verdict for id, verdict in self._judged(result).items()}
        entries = ((post, corpus.entries[post]) for post in corpus.comments())
        return {post: v for post, e in entries if (v := found.get((e.thread, e.post.id)))}

    def _judged(self, thread: Thread, top: Post | None = None) -> dict[str, Verdict]:
        top = top or thread.posts[0]
        return {post.id: verdict_on(top.id, post) for post in thread.posts if post.parent == top.id}

    def _pieces(self, thread: Thread, branches: list[list[Post]]) -> Iterator[Thread]:
        """Threads of a bounded size, each under a proposal with an id unlike any other."""
        batches: list[list[Post]] = []
        for branch in branches:
            if not batches or len(batches[-1]) + len(branch) > _PIECE_POSTS:
                batches.append([])
            batches[-1] += branch
        for batch in batches:
            top = Post(self.proposal, id=f"proposal-{secrets.token_hex(8)}")
            posts = [replace(p, parent=top.id) if p.parent is None else p for p in batch]
            yield replace(thread, posts=[top, *posts], model=None)


def answering_posts(corpus: Corpus) -> list[int]:
    """The comments that are put to a proposal."""
    answers = list(map(_answers, corpus.threads))
    entries = ((post, corpus.entries[post]) for post in corpus.comments())
    return [post for post, entry in entries if entry.post.id in answers[entry.thread]]


def _opener(thread: Thread) -> Post | None:
    tops = [p for p in thread.posts if p.parent is None and "missing_parent" not in p.extra]
    has_replies = len(tops) == 1 and any(post.parent == tops[0].id for post in thread.posts)
    return tops[0] if has_replies else None


def _answers(thread: Thread) -> set[str]:
    """The posts that answer the thread's subject: not its opening post, nor replies to comments."""
    if opener := _opener(thread):
        return {post.id for post in thread.posts if post.parent == opener.id}
    tops = {p.id: p.extra.get("missing_parent") for p in thread.posts if p.parent is None}
    # A parent that is absent is the subject if all have it, and otherwise a comment.
    is_shared = len(set(map(str, tops.values()))) == 1
    return {id for id, missing in tops.items() if missing is None or is_shared}


def _unlinked(post: Post, target: str) -> Post:
    sentences = post.sentences and [
        replace(s, link=None, no_link=True) if s.link and s.link.post == target else s
        for s in post.sentences
    ]
    return replace(post, sentences=sentences)
