"""The threads that a benchmark runs on."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, cycle, islice

from ..errors import ArgthreadError
from ..lang import split_sentences
from ..thread import Post, Thread

_SHORT_POST = 200  # characters, so that 40,000 posts are within the limit on a thread
_THREAD_POSTS = 250


def without_repeats(threads: Iterable[Thread], max_chars: int) -> list[Thread]:
    """The first threads, with the text of each post that has come before left out."""
    seen: set[str] = set()
    kept, n_chars = [], 0
    for thread in threads:
        posts = []
        for post in thread.posts:
            text = "" if post.text in seen or post.is_skipped or n_chars > max_chars else post.text
            posts.append(replace(post, text=text, sentences=None))
            seen.add(text)
            n_chars += len(text)
        while posts and not posts[-1].text:
            posts.pop()
        ids = {post.id for post in posts}
        if posts:
            posts = [p if p.parent in ids else replace(p, parent=None) for p in posts]
            kept.append(replace(thread, posts=posts))
        if n_chars > max_chars:
            break
    if not any(post.text.strip() for thread in kept for post in thread.posts):
        raise ArgthreadError("there is no text to measure on")
    return kept


def rounds(threads: list[Thread], n: int) -> list[list[Thread]]:
    """At most `n` parts. Few large threads, such as a consultation's, are cut up."""
    if len(threads) < n:
        threads = [piece for thread in threads for piece in _pieces(thread, n)]
    return [part for i in range(n) if (part := threads[i::n])]


def _pieces(thread: Thread, n: int) -> Iterator[Thread]:
    size = -(-len(thread.posts) // n)
    for start in range(0, len(thread.posts), size):
        posts = thread.posts[start : start + size]
        ids = {post.id for post in posts}
        if any(post.text.strip() for post in posts):
            yield Thread([p if p.parent in ids else replace(p, parent=None) for p in posts])


def one_thread(threads: list[Thread], n_posts: int, shape: str) -> Thread:
    """Short posts from the threads' text, each a reply to the one before ("chain") or the first."""
    texts = [text for thread in threads for post in thread.posts for text in _short(post.text)]
    return Thread(
        [
            Post(text, id=str(i), parent=str(i - 1 if shape == "chain" else 0) if i else None)
            for i, text in enumerate(islice(cycle(texts[:4000]), n_posts))
        ]
    )


def consultation(threads: list[Thread], n_comments: int, rng: random.Random) -> list[Thread]:
    """Flat comments of about two sentences. Where the text runs out it is used again, with a word
    added to each sentence, since a repeat would cost less than a new comment."""
    texts = [text for thread in threads for post in thread.posts for text in _short(post.text)]

    def reworded(text: str) -> str:
        sentences = (text[s.start : s.end] for s in split_sentences(text))
        words = (rng.choice(rng.choice(texts).split() or [""])[:12] for _ in count())
        return " ".join(f"{next(words).strip('.!?').title()} {said}" for said in sentences)

    rng.shuffle(texts)
    more = map(reworded, cycle(texts))
    posts = [Post(text, id=str(i)) for i, text in enumerate(islice(chain(texts, more), n_comments))]
    return [Thread(posts[i : i + _THREAD_POSTS]) for i in range(0, n_comments, _THREAD_POSTS)]


def _short(text: str) -> Iterator[str]:
    sentences = split_sentences(text)
    for i in range(0, len(sentences), 2):
        yield text[sentences[i].start : sentences[i : i + 2][-1].end][:_SHORT_POST]
