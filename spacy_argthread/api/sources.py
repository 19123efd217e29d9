"""From what `make_digest` is given to threads, with the rows that two exports share only once."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..errors import ArgthreadError
from ..readers.frames import is_frame
from ..readers.reading import Reading
from ..readers.receipt import Receipt
from ..thread import Post, Thread
from ..thread.schema import as_thread
from .exports import Export, is_mostly_shared, row_of
from .run import Run

Row = tuple[str | None, str, Any]  # a question, a text, and the row's id or else its hash


class NoPostsError(ArgthreadError):
    """The files were read, and gave nothing."""

    def __init__(self, receipt: Receipt) -> None:
        super().__init__("found no posts in the input")
        self.receipt = receipt


def as_list(value: Any) -> list[Any]:
    """One thing or several. A Doc, a DataFrame and a mapping are one, though they iterate."""
    is_one = isinstance(value, str | Mapping) or is_doc(value) or is_frame(value)
    if is_one or not isinstance(value, Iterable):
        return [] if value is None else [value]
    return list(value)


def is_readable(item: Any) -> bool:
    return isinstance(item, str | os.PathLike) or is_frame(item)


def read_threads(items: list[Any], options: Mapping[str, Any], run: Run) -> list[Thread]:
    """`options` are those of `read`."""
    threads: list[Thread] = []
    if paths := list(filter(is_readable, items)):
        reading = Reading(paths, on_error=run.on_error, allow_empty=False, **options)
        run.receipt = reading.receipt
        threads += reading.threads()
    threads += (as_analysed(item) for item in items if not is_readable(item))
    return _without_repeats(threads, run)


def as_analysed(item: Any) -> Thread:
    if is_doc(item):
        from ..doc import to_thread

        return to_thread(item)
    return as_thread(item)


def require_posts(run: Run) -> None:
    if run.receipt and run.receipt.has_nothing_usable:
        raise NoPostsError(run.receipt)


def is_doc(value: Any) -> bool:
    return hasattr(value, "user_data") and hasattr(value, "vocab")


def _without_repeats(threads: list[Thread], run: Run) -> list[Thread]:
    """Two files are exports of one consultation if most rows of either are in the other."""
    files: dict[str | None, list[int]] = defaultdict(list)
    for number, thread in enumerate(threads):
        files[_file_of(thread)].append(number)
    if len(files) < 2:
        return threads
    kept: dict[int, Thread] = {}
    later: Counter[Row] = Counter()
    exports: list[Export] = []
    n_repeats = 0
    for numbers in reversed(files.values()):
        exports.append(export := Export([threads[n] for n in numbers]).aligned(exports))
        rows = Counter(key for thread in export.threads for key in _rows(thread))
        shared = rows & later
        if not is_mostly_shared(*([key[1] for key in c] for c in (shared, rows, later))):
            shared.clear()
        n_repeats += shared.total()
        kept |= {n: _without(own, shared) for n, own in zip(numbers, export.threads, strict=True)}
        later |= rows
    if not n_repeats:
        return threads
    run.note(f"{n_repeats:,} comments or ticks are in a later export too, and count once.")
    for numbers, export in zip(reversed(files.values()), exports, strict=True):
        # One export may lack the question that someone answered.
        twins = (thread for other in exports if export.is_like(other) for thread in other.threads)
        writers = {row_of(post) for thread in twins for post in thread.posts}
        for number in numbers:
            if ticks := kept[number].extra.get("ticks"):
                ticks = [tick for tick in ticks if tick.get("row") not in writers]
                kept[number] = replace(kept[number], extra=kept[number].extra | {"ticks": ticks})
    return [own for _, own in sorted(kept.items()) if own.posts or own.extra.get("ticks")]


def _file_of(thread: Thread) -> str | None:
    """Without the line that a source may end in."""
    return thread.source and thread.source.rstrip("0123456789").removesuffix(":")


def _key(thread: Thread, post: Post) -> Row:
    return thread.question, post.text, row_of(post)


def _tick_key(tick: Mapping[str, Any]) -> Row:
    return None, "", tick.get("row")


def _rows(thread: Thread) -> list[Row]:
    posts = (_key(thread, post) for post in thread.posts if not post.is_skipped)
    return [*posts, *map(_tick_key, thread.extra.get("ticks", ()))]


def _without(thread: Thread, repeats: Counter[Row]) -> Thread:
    """Takes what it drops out of `repeats`. A post whose reply stays leaves a placeholder."""

    def is_repeat(key: Row) -> bool:
        repeats[key] -= 1
        return repeats[key] >= 0

    if not any(n > 0 for n in repeats.values()):
        return thread
    posts = {post.id: post for post in thread.posts}
    own = {id for id, p in posts.items() if not (p.is_skipped or is_repeat(_key(thread, p)))}
    needed = set(own)
    for id in own:
        while (parent := posts[id].parent) and parent not in needed:
            needed.add(id := parent)
    left = [
        post if id in own else Post("", id=id, parent=post.parent, meta={"placeholder": True})
        for id, post in posts.items()
        if id in needed
    ]
    ticks = [tick for tick in thread.extra.get("ticks", ()) if not is_repeat(_tick_key(tick))]
    return replace(thread, posts=left, extra=thread.extra | {"ticks": ticks})
