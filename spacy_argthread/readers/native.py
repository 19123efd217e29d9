"""This project's own formats, and plain text. Nothing in them is cleaned or changed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from ..errors import ThreadError
from ..io.json_stream import Record, records
from ..io.sources import Source
from ..thread import MAX_THREAD_POSTS, Post, Thread
from .drafts import length_problem
from .letters.documents import plain_text
from .run import Run
from .values import as_list

POST_KEYS = frozenset({"id", "parent", "author", "time", "meta", "text", "sentences"})


def is_thread(value: Any) -> bool:
    return isinstance(value, dict) and "posts" in value


def is_post(value: Any) -> bool:
    return isinstance(value, dict) and "text" in value and "posts" not in value


def read_threads(source: Source, run: Run) -> Iterator[Thread]:
    """Thread objects, or lists of posts, one to a line or in a list."""
    previous_line, repeats = 0, 0
    for record in records(source, run.refuse):
        repeats = repeats + 1 if record.line == previous_line else 1
        previous_line = record.line
        name = f"{source.label}:{record.line}" + (f".{repeats}" if repeats > 1 else "")
        data = {"posts": record.value} if isinstance(record.value, list) else record.value
        yield from _decode(data, record.place, name, run)


def read_posts(source: Source, run: Run) -> Iterator[Thread]:
    """Each list of posts is a thread, and so are posts that come one to a line."""
    for list_line, group in groupby(records(source, run.refuse), lambda record: record.list_line):
        yield from _gather(group, source, list_line or 1, run)


def _gather(group: Iterator[Record], source: Source, line: int, run: Run) -> Iterator[Thread]:
    posts = [record.value for record in islice(group, MAX_THREAD_POSTS)]
    posts += [None for _ in group]  # past the limit, only their number matters
    yield from _decode({"posts": posts}, f"{source.name}:{line}", f"{source.label}:{line}", run)


def _decode(data: Any, place: str, default_id: str, run: Run) -> Iterator[Thread]:
    posts = data.get("posts") if isinstance(data, dict) else None
    with run.guard(place, len(posts) if isinstance(posts, list) else None):
        too_long = _empty_long_posts(posts) if isinstance(posts, list) else {}
        thread = Thread.from_dict(data, source=place, default_id=default_id)
        problems = [ThreadError(why, post=thread.posts[i].id) for i, why in too_long.items()]
        yield from run.without(thread, problems)


def _empty_long_posts(posts: list[Any]) -> dict[int, str]:
    """By position, why each is refused. It keeps its number of sentences, for links to them."""
    problems = {}
    for position, post in enumerate(posts):
        if is_post(post) and (problem := length_problem(post["text"])):
            problems[position] = problem
            n = len(as_list(post.get("sentences")))
            post["text"] = "." * n
            post["sentences"] = [{"start": i, "end": i + 1} for i in range(n)] or None
    return problems


def read_text(source: Source, run: Run) -> Iterator[Thread]:
    """The file is one post."""
    with run.guard(source.name, 1):
        yield Thread([Post(plain_text(source), id="1")], id=source.label, source=source.name)


def read_nothing(source: Source, run: Run) -> Iterator[Thread]:
    return iter(())
