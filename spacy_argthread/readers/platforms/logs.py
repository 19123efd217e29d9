"""Chats that are saved as text, in which a line with a time and a name starts each message."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import to_text
from .chat import Channels

_DIRECTION_MARKS = dict.fromkeys(
    [0x200E, 0x200F, 0xFEFF, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)
_OTHER_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson")

Heading = Callable[[str], re.Match[str] | None]
ToDraft = Callable[[Draft, re.Match[str], str, DateColumn], None]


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


def read_log(
    source: Source,
    run: Run,
    heading: Heading,
    fill: ToDraft,
) -> Iterator[Thread]:
    """`fill` completes a draft from its heading and the lines below that."""
    dates, channels = DateColumn(run.date_order), Channels()

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        for number, (line, match, rest) in enumerate(_messages(source, heading), 1):
            draft = Draft(f"{source.name}:{line}", None, str(number))
            with run.guard(draft.place, 1, draft.id):
                source.check_decoded(match.string + rest)
                fill(draft, match, rest, dates)
                draft.text = to_text(without_marks(draft.text))
                yield channels.place(source.label, draft)

    def convert_dates(drafts: list[Draft]) -> None:
        for draft in drafts:
            draft.time = dates.convert(draft.time)

    yield from join([source], run, collect, convert_dates)
    if problem := dates.problem():
        run.warn(problem, source.name)


def _messages(source: Source, heading: Heading) -> Iterator[tuple[int, re.Match[str], str]]:
    start, current, rest = 0, None, [""]
    for number, line in enumerate(source.lines(mark_long=True), 1):
        if match := heading(line.rstrip("\r\n")):
            if current:
                yield start, current, "".join(rest)
            start, current, rest = number, match, []
        else:
            rest.append(line.rstrip("\x1a"))
    if current:
        yield start, current, "".join(rest)
