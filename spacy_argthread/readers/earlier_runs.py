"""Finding the files in a folder that an earlier run wrote from the other files.

A folder of this project's own threads is a usual input, so the format alone does not tell. An
export is an earlier run's when that run noted it in the folder, or when most of its posts are in
the rest of the input too.
"""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..io.sources import Source
from ..thread import Post, Thread
from .run import Run

NOTE = ".argthread-outputs"  # lists what runs wrote into a folder that they read
_NOTE_VERSION = 1

_EXPORTS = ("sheet", "docbin", "parquet", "brat")
_THREAD_FILE = re.compile(rb'\W*version"\s*:')
_PSEUDONYMIZED = re.compile(r"person_\d|\[[a-z -]{3,20}\]")


@dataclass(eq=False)
class Batch:
    """The files that one call of a format's reader takes."""

    format: str
    sources: list[Source] = field(default_factory=list)
    is_export: bool = False


Reader = Callable[[Batch, Run], Generator[Thread, None, None]]


def is_export(format: str, source: Source) -> bool:
    """Whether the file was found in a folder, and is as this project writes threads."""
    if not source.in_folder:
        return False
    if format == "convokit":
        return b'"argthread_post"' in source.head()
    if format == "threads":
        return bool(_THREAD_FILE.match(source.text_head()[:100].encode("ascii", "ignore")))
    return format in _EXPORTS


def noted_outputs(folder: Path) -> list[str]:
    try:
        return list(json.loads((folder / NOTE).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return []


def note_output(path: Path) -> None:
    note = {"version": _NOTE_VERSION, "files": sorted({*noted_outputs(path.parent), path.name})}
    with suppress(OSError):  # without it, the next run asks for another name
        (path.parent / NOTE).write_text(json.dumps(note), encoding="ascii")


def earlier_results(batches: list[Batch], read: Reader, run: Run) -> list[Batch]:
    paths = {batch: batch.sources[0].path for batch in batches if batch.is_export}
    noted = [batch for batch, path in paths.items() if path.name in noted_outputs(path.parent)]
    rest = [batch for batch in batches if batch not in noted]
    if all(batch.format == "empty" for batch in rest):  # what they were made from is gone
        return _repeats(batches, read, run)
    return noted + _repeats(rest, read, run)


def _repeats(batches: list[Batch], read: Reader, run: Run) -> list[Batch]:
    """Of exports that repeat one another, the original is one with no model, else the oldest."""
    exports = [batch for batch in batches if batch.is_export]
    if not exports or len(batches) == 1:
        return []
    with warnings.catch_warnings(action="ignore"):  # they come when the files are read in earnest
        starts = {batch: _start(read(batch, run.quiet())) for batch in exports}
        if len({id for id, _ in starts.values()}) == len(batches):
            return []  # only exports, which start with different threads: shards, say
        exports.sort(key=lambda batch: (starts[batch][1], batch.sources[0].path.stat().st_mtime_ns))
        seen: set[int] = set()
        repeats, overlaps = [], []
        for batch in [*(other for other in batches if not other.is_export), *exports]:
            keys: list[int] = []
            n_posts = n_seen = 0
            for thread in read(batch, run.quiet()):
                for post in (post for post in thread.posts if post.text):
                    place, *wordings = own = _keys(thread, post)
                    keys += own
                    n_posts += 1
                    n_seen += not seen.isdisjoint(wordings) or (
                        place in seen and bool(_PSEUDONYMIZED.search(post.text))
                    )
            if batch.is_export and 2 * n_seen > n_posts:
                repeats.append(batch)
                continue
            if batch.is_export and n_seen:
                overlaps.append((batch, n_seen))
            seen.update(keys)
    for batch, n_seen in overlaps:
        message = f"{n_seen:,} of its posts are in another file too, and so are read twice"
        run.warn(message, batch.sources[0].name)
    return repeats


def _start(threads: Generator[Thread, None, None]) -> tuple[str | None, bool]:
    """The first thread's id, and whether a model has labelled it."""
    with closing(threads):
        first = next(threads, None)
    return (first.id, first.model is not None) if first else (None, True)


def _keys(thread: Thread, post: Post) -> tuple[int, int, int]:
    """Its place, and its text with its id and with its time, since rows may have been added."""
    return (
        hash((thread.id, post.id)),
        hash((post.text, post.id)),
        hash((post.text, post.time, thread.id)),
    )
