"""Gathering posts that arrive in any order into threads, in bounded memory."""

from __future__ import annotations

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import groupby

from ..errors import ArgthreadError
from ..io.sources import Source
from ..thread import Thread
from .authors import Authors
from .drafts import Draft, Gathering
from .run import Run

_SCHEMA = """
CREATE TABLE threads (name TEXT UNIQUE);
CREATE TABLE drafts (thread TEXT, id TEXT, parent TEXT, data BLOB);
"""


def join(
    sources: Iterable[Source],
    run: Run,
    collect: Callable[[Source, Run], Iterable[Draft]],
    arrange: Callable[[list[Draft]], None] | None = None,
) -> Iterator[Thread]:
    """The threads of a platform's files, whose ids mean the same in every file."""

    def drafts() -> Iterator[Draft]:
        for source in sources:
            with run.reading(source):
                yield from collect(source, run)

    for gathering in gather(drafts(), run, trust_ids=True):
        yield from gathering.build(run, arrange, invent_parents=True)


def gather(
    drafts: Iterable[Draft], run: Run, *, trust_ids: bool, default_thread: str | None = None
) -> Iterator[Gathering]:
    """Group drafts by thread, in order of first appearance. They wait in a temporary database."""
    authors = Authors()
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            database.executescript(_SCHEMA)
            database.executemany("INSERT INTO drafts VALUES (?, ?, ?, ?)", map(_row, drafts))
            _inherit_threads(database, default_thread and _key(default_thread))
            database.executescript(
                "INSERT OR IGNORE INTO threads SELECT thread FROM drafts ORDER BY rowid;"
                "CREATE INDEX by_thread ON drafts (thread);"
            )
            (total,) = database.execute("SELECT count(*) FROM drafts").fetchone()
            rows = database.execute(
                "SELECT name, data FROM threads CROSS JOIN drafts ON thread = name "
                "ORDER BY threads.rowid, drafts.rowid"
            )
            for name, group in groupby(enumerate(rows, 1), lambda row: row[1][0]):
                gathering = Gathering(name.decode("utf-8", "surrogatepass"), trust_ids, authors)
                for done, (_, data) in group:
                    gathering.add(Draft(**marshal.loads(data)))
                    run.share_built = done / total
                yield gathering
    except sqlite3.OperationalError as error:
        raise ArgthreadError(
            f"cannot sort posts in a temporary file ({error}); set TMPDIR to a folder with room"
        ) from error


def _key(text: str | None) -> bytes | None:
    return None if text is None else text.encode("utf-8", "surrogatepass")


def _row(draft: Draft) -> tuple[bytes | None, ...]:
    return _key(draft.thread), _key(draft.id), _key(draft.parent), marshal.dumps(vars(draft))


def _inherit_threads(database: sqlite3.Connection, default: bytes | str | None) -> None:
    """Give each draft with no thread that of its nearest ancestor, or else name it for its root."""
    loose = database.execute("SELECT rowid, id, parent FROM drafts WHERE thread IS NULL").fetchall()
    if not loose:
        return
    parents = {id: parent for _, id, parent in loose if id}
    names, thread_of = set(), {}
    for id, thread in database.execute("SELECT id, thread FROM drafts WHERE thread IS NOT NULL"):
        names.add(thread)
        thread_of[id] = thread
    for rowid, id, parent in loose:
        path, top = {id}, id
        while parent and parent not in path and (top := parent) not in thread_of:
            path.add(top)
            parent = parents.get(top)
        if parent and top in thread_of:
            thread = thread_of[top]
        else:
            thread = top if top in names else default or top or b""
        thread_of.update(dict.fromkeys(path, thread))
        database.execute("UPDATE drafts SET thread = ? WHERE rowid = ?", (thread, rowid))
