"""Polis: flat statements, whose votes and moderation go to meta."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...errors import ArgthreadError
from ...io.column_names import fold
from ...io.sheets import read_rows
from ...io.sources import Source
from ...thread import Thread
from ..run import Run
from ..tabular import generic
from ..tabular.table import Table
from ..values import present, to_int

_COUNTS = {
    "moderated": "moderated",
    "mod": "moderated",
    "agrees": "agrees",
    "disagrees": "disagrees",
}
# How the header of each of an export's other tables starts, without its punctuation
_COMPANION = re.compile(
    r"topic|url|participant(groupid|xid)|nvotes"
    r"|timestampdatetimecommentidvoterid|commentid(?!.*authorid)"
)


def matches_table(table: Table) -> bool:
    names = table.folded_names
    return {"commentid", "commentbody", "moderated"} <= names or {"tid", "txt", "pid"} <= names


def is_companion(source: Source) -> bool:
    """Whether the file is one of the other tables of an export. Some repeat its statements."""
    if source.suffix != ".csv" or not _COMPANION.match(header := _header(source)):
        return False
    if header.startswith(("topic", "url")) and "summary" not in source.stem:
        return False
    if header.startswith("commentid") and not re.search("group|cluster|totalvotes", header):
        return False
    with suppress(ArgthreadError, OSError):
        for path in source.path.parent.glob("*comments*"):
            if path.is_file() and re.search("authorid.*commentbody", _header(Source(path, ""))):
                return True
    return False


def _header(source: Source) -> str:
    return fold(source.head(300).decode("ascii", "ignore").partition("\n")[0])


def _summary(source: Source, run: Run) -> dict[str, Any]:
    path = source.path.with_name(source.path.name.replace("comments", "summary"))
    facts = {}
    if path != source.path and path.is_file():
        with run.guard(str(path)):
            rows = read_rows(path, encoding=source.given_encoding)
            facts = {row[0]: row[1] for row in rows if len(row) > 1}
    description = facts.get("conversation-description")
    return present(title=facts.get("topic"), description=description, url=facts.get("url"))


def read(source: Source, run: Run) -> Iterator[Thread]:
    for thread in generic.read(source, run):
        thread.meta |= _summary(source, run)
        for post in thread.posts:
            for name in [name for name in post.meta if fold(name) in _COUNTS]:
                if (count := to_int(post.meta[name])) is not None:
                    del post.meta[name]
                    post.meta[_COUNTS[fold(name)]] = count
            for name in [name for name in post.meta if fold(name) == "datetime" and post.time]:
                del post.meta[name]  # the timestamp again, in the server's zone
        yield thread
