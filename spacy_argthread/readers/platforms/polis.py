"""Polis: flat statements, whose votes and moderation go to meta."""

from __future__ import annotations

from collections.abc import Iterator

from ...io.sources import Source
from ...thread import Thread
from ..run import Run
from ..tabular import generic
from ..tabular.column_names import fold
from ..values import to_int

_COUNTS = {
    "moderated": "moderated",
    "mod": "moderated",
    "agrees": "agrees",
    "disagrees": "disagrees",
}
_COMPANIONS = (
    "summary",
    "votes",
    "participants-votes",
    "participant-votes",
    "stats-history",
    "comment-groups",
)


def matches(names: set[str]) -> bool:
    return {"commentid", "commentbody", "moderated"} <= names or {"tid", "txt", "pid"} <= names


def is_companion(source: Source) -> bool:
    """Whether the file is one of the other tables of an export."""
    name = source.path.name
    return any(
        name.endswith(f"{other}.csv")
        and source.path.with_name(name.removesuffix(f"{other}.csv") + "comments.csv").exists()
        and source.head(100)
        .lstrip(b"\xef\xbb\xbf")
        .startswith(
            (b"topic,", b"timestamp,", b"participant,", b"n-votes,", b"comment-id,comment,")
        )
        for other in _COMPANIONS
    )


def read(source: Source, run: Run) -> Iterator[Thread]:
    for thread in generic.read(source, run):
        for post in thread.posts:
            for name in [name for name in post.meta if fold(name) in _COUNTS]:
                if (count := to_int(post.meta[name])) is not None:
                    del post.meta[name]
                    post.meta[_COUNTS[fold(name)]] = count
            for name in [name for name in post.meta if fold(name) == "datetime" and post.time]:
                del post.meta[name]  # the timestamp again, in the server's zone
        yield thread
