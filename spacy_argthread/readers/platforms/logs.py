"""Chats that are saved as text, in which a line with a time and a name starts each message."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ...errors import brief
from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..run import Run
from ..tabular.table import Item
from ..values import tidy
from .chat import Channels
from .civic import read_rows

_DIRECTION_MARKS = dict.fromkeys(
    [0x200E, 0x200F, 0xFEFF, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)
_OTHER_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson")

Heading = Callable[[str], re.Match[str] | None]
Fill = Callable[[Draft, re.Match[str], str, DateColumn], None]


def without_marks(text: str) -> str:
    return text.translate(_DIRECTION_MARKS)


def first_lines(source: Source) -> list[str]:
    """Those that are not blank, of a file that is named neither as a table nor as JSON."""
    head = "" if source.suffix in _OTHER_SUFFIXES else source.text_head(1 << 16)
    return [line for line in head.splitlines() if line.strip()]


def headings(source: Source, heading: Heading) -> list[re.Match[str]]:
    """The first of them, if the file is such a log and not a letter that quotes one."""
    found = [heading(line) for line in first_lines(source)[:50]]
    matches = [match for match in found if match]
    is_log = any(found[:1]) or (any(found[:4]) and 3 * len(matches) > max(len(found), 8))
    return matches if is_log else []


def read_log(source: Source, run: Run, heading: Heading, fill: Fill) -> Iterator[Thread]:
    """`fill` completes a draft from its heading and the lines below that."""
    channels = Channels()

    def rows(source: Source, run: Run) -> Iterator[Item]:
        for number, (line, match, rest) in enumerate(_messages(source, heading, run), 1):
            yield Item({"id": str(number), "heading": match, "rest": rest}, f"{source.name}:{line}")

    def to_draft(item: Item, dates: DateColumn) -> Draft:
        id, match, rest = item.values.values()
        source.check_decoded(match.string + rest)
        fill(draft := Draft(item.place, None, id), match, rest, dates)
        draft.text = tidy(without_marks(draft.text))
        return channels.place(source.label, draft)

    return read_rows([source], run, to_draft, rows)


def _messages(
    source: Source, heading: Heading, run: Run
) -> Iterator[tuple[int, re.Match[str], str]]:
    start, current = 0, None
    rest: list[str] = []
    for number, line in enumerate(source.lines(mark_long=True), 1):
        if not (match := heading(line.rstrip("\r\n"))):
            rest.append(line.rstrip("\x1a"))
            continue
        if current:
            yield start, current, "".join(rest)
        elif above := "".join(rest).strip():
            run.warn(f"what is above the first message is not read: {brief(above)}", source.name)
        start, current, rest = number, match, []
    if current:
        yield start, current, "".join(rest)
