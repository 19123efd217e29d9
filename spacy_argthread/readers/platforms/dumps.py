"""Reading a Reddit dump in two steps, so that other processes can build its threads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from ...errors import ThreadError
from ...io import json_stream
from ...io.sources import Source
from ...thread import Thread
from ..drafts import Draft
from ..exclusion import Exclusion
from ..pool import gather
from ..run import Run
from . import reddit


class DumpRecord(NamedTuple):
    """A comment or a submission as the file has it, and the id of its thread."""

    thread: str | None
    place: str
    value: Any


def is_dump(source: Source) -> bool:
    """Listings are not: their comments are nested, and need not name their thread."""
    return source.container == "json" and all(
        isinstance(value, dict) and reddit.is_record(value)
        for value in json_stream.sample(source, 5)
    )


def dump_records(source: Source, run: Run) -> Iterator[DumpRecord]:
    for record in json_stream.records(source, run.refuse):
        yield DumpRecord(reddit.thread_of(record.value), record.place, record.value)


class ShardReader:
    """Builds threads from all of their records, and keeps its own account of them."""

    def __init__(self, exclusion: Exclusion) -> None:
        self.exclusion = exclusion
        self.fingerprint = exclusion.fingerprint()
        self.errors: list[ThreadError] = []
        self.run = Run(on_error=self.errors.append, exclusion=exclusion)

    def fresh(self) -> ShardReader:
        return ShardReader(deepcopy(self.exclusion))

    def threads(self, records: Iterable[DumpRecord]) -> Iterator[Thread]:
        def drafts() -> Iterator[Draft]:
            for record in records:
                yield from reddit.drafts_in(record.value, record.place, None, self.run)

        for gathering in gather(drafts(), self.run, trust_ids=True):
            built = gathering.build(self.run, invent_parents=True)
            yield from self.exclusion.filter(built, self.run.receipt)
