"""One pass over everything that the user named."""

from __future__ import annotations

import codecs
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError, ThreadError, brief
from ..io.sources import NotADiscussion, Source
from ..thread import Thread
from .dates import ORDERS
from .detect import is_corpus
from .earlier_runs import Batch
from .exclusion import Exclusion
from .formats import NAMES, SPELLINGS
from .frames import frame_source, is_frame
from .paths import find_sources, resolve
from .plan import make_plan, read_batch, without_attachments
from .platforms import dumps
from .run import Run
from .tabular.choices import check_choices
from .values import present


class Reading:
    """The settings are checked at once; files are opened as `threads()` is consumed.

    A file that gives no posts is refused. With `allow_empty`, one with nothing in it is not.
    """

    def __init__(
        self,
        paths: Any,
        *,
        format: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str | Sequence[str]] | None = None,
        exclude: Iterable[str | int] | str | os.PathLike[str] | None = None,
        date_order: str | None = None,
        on_error: Callable[[ThreadError], object] | None = None,
        allow_empty: bool = True,
    ) -> None:
        given = [paths] if isinstance(paths, str | os.PathLike) or is_frame(paths) else paths
        self._inputs = [
            one
            for path in given
            for one in ([path] if is_frame(path) else resolve(os.fspath(path)))
        ]
        self._allow_empty = allow_empty
        self._id_list = Path(exclude).resolve() if isinstance(exclude, str | os.PathLike) else None
        self._format = format and _check_format(format)
        self._encoding = encoding and _check_encoding(encoding)
        self._exclusion = Exclusion(() if exclude is None else exclude)
        self._run = Run(
            check_choices(columns or {}),
            on_error,
            date_order and _check_order(date_order),
            exclusion=self._exclusion,
        )
        self._sizes: dict[Source, int] = {}
        self._batch: list[Source] = []
        self._total = self._done = 0
        self.receipt = self._run.receipt

    def threads(self) -> Iterator[Thread]:
        with ExitStack() as cleanup:
            yield from self._threads(self._plan(cleanup))

    @contextmanager
    def records_or_threads(self) -> Iterator[tuple[bool, Iterator[Any]]]:
        """Whether the files are Reddit dumps and nothing else, and their records if so, for a
        `shard_reader`. Otherwise, their threads."""
        with ExitStack() as cleanup:
            plan = self._plan(cleanup)
            is_dump = [batch.format for batch in plan] == ["reddit"] and all(
                map(dumps.is_dump, plan[0].sources)
            )
            yield is_dump, self._dump_records(plan[0].sources) if is_dump else self._threads(plan)

    def shard_reader(self) -> dumps.ShardReader:
        return dumps.ShardReader(self._exclusion)

    def absorb(self, reader: dumps.ShardReader) -> None:
        """Take a shard reader's refusals and counts into this reading's."""
        self.receipt.add(reader.run.receipt)
        self._exclusion.absorb(reader.exclusion)
        for error in reader.errors:
            if self._run.on_error is None:
                raise error
            self._run.on_error(error)

    def _dump_records(self, sources: list[Source]) -> Iterator[dumps.DumpRecord]:
        for source in sources:
            with self._run.reading(source):
                yield from dumps.dump_records(source, self._run)
        self._record("reddit", sources)

    def _threads(self, plan: list[Batch]) -> Iterator[Thread]:
        for planned in plan:
            batch = without_attachments(planned, self._run)
            self._batch, self._run.share_built = batch.sources, None
            before = self._n_accounted()
            if batch.sources:
                yield from self._exclusion.filter(read_batch(batch, self._run), self.receipt)
            if self._n_accounted() == before:
                self._refuse_postless(batch)
            self._record(batch.format, planned.sources)
        self.warn_of_unmatched()
        self.receipt.incomplete += self._run.pages.incomplete()
        for name in self.receipt.incomplete:
            self._run.warn("the export is incomplete: it says that there are more pages", name)
        if self.receipt.private and not self.receipt.posts:
            self._run.warn("all the messages are private, and so are left out")
        if not self._n_accounted() and (self.receipt.skipped or not self._allow_empty):
            why = "".join(f"; {s['path']}: {s['reason']}" for s in self.receipt.skipped[:3])
            names = ", ".join(one for one in self._inputs if isinstance(one, str))
            self._run.refuse(ThreadError(f"found no posts in any known format{why}", names))

    def _n_accounted(self) -> int:
        receipt = self.receipt
        return receipt.threads + receipt.excluded + receipt.private + len(receipt.refused)

    def _refuse_postless(self, batch: Batch) -> None:
        is_empty = batch.format in ("empty", "threads")
        for source in batch.sources:
            if source.skipped or (is_empty and self._allow_empty and not source.in_folder):
                continue
            with self._run.reading(source):
                raise NotADiscussion(
                    "holds no posts: it is empty"
                    if is_empty
                    else f"holds no posts, read as {batch.format}; --format and --column say "
                    "how else to read it"
                )

    def warn_of_unmatched(self) -> None:
        if unmatched := self._exclusion.unmatched():
            self._run.warn(f"{len(unmatched):,} ids to exclude match no post: {brief(unmatched)}")

    def fraction_read(self) -> float | None:
        if not self._total:
            return None
        if self._run.share_built is None:
            current = sum(min(source.position, self._sizes[source]) for source in self._batch)
        else:
            current = int(self._run.share_built * sum(map(self._sizes.__getitem__, self._batch)))
        return (self._done + current) / self._total

    def _plan(self, cleanup: ExitStack) -> list[Batch]:
        self._run.sources = list(self._sources(cleanup))
        plan = make_plan(self._run, self._format, self._id_list)
        self._sizes = {source: source.path.stat().st_size for b in plan for source in b.sources}
        self._total = sum(self._sizes.values())
        return plan

    def _sources(self, cleanup: ExitStack) -> Iterator[Source]:
        seen, n_frames = set(), 0
        for given in self._inputs:
            if is_frame(given):
                n_frames += 1
                name = "DataFrame" + (f"{n_frames}" if n_frames > 1 else "")
                yield frame_source(given, name, cleanup)
                continue
            with self._run.guard(given):
                for source in find_sources(given, self._encoding, cleanup, is_corpus):
                    if (real := source.path.resolve()) not in seen:
                        seen.add(real)
                        yield source

    def _record(self, name: str, sources: list[Source]) -> None:
        self._batch = []
        for source in sources:
            self._done += self._sizes[source]
            if not source.skipped:
                encoding = vars(source).get("encoding")  # absent where none was needed
                self.receipt.files.append(
                    {"path": source.name, "format": name, "encoding": encoding}
                    | present(tables=source.tables)
                )


def _check_format(name: str) -> str:
    if name.lower() not in SPELLINGS:
        raise ArgthreadError(f"unknown format {brief(name)}; choose from {', '.join(NAMES)}")
    return SPELLINGS[name.lower()]


def _check_order(order: str) -> str:
    if order.lower() not in ORDERS:
        raise ArgthreadError(f"the date order is one of {', '.join(ORDERS)}, not {brief(order)}")
    return order.lower()


def _check_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgthreadError(
            f"unknown encoding {brief(name)}; try utf-8, utf-16, cp1252, cp932 or euc-jp"
        ) from None
    return codecs.lookup(name).name
