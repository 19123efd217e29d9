"""One pass over everything that the user named."""

from __future__ import annotations

import codecs
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from ..errors import ArgthreadError, ThreadError, brief
from ..io.sources import Source
from ..thread import Thread
from .dates import ORDERS
from .detect import detect, is_corpus
from .exclusion import Exclusion
from .formats import ALIASES, FORMATS, NAMES
from .paths import find_sources, resolve
from .platforms import dumps
from .run import Run
from .tabular.columns import FIELDS
from .values import present


class Reading:
    """The settings are checked at once; files are opened as `threads()` is consumed."""

    def __init__(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        format: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        exclude: Iterable[str | int] | str | os.PathLike[str] | None = None,
        date_order: str | None = None,
        on_error: Callable[[ThreadError], object] | None = None,
    ) -> None:
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        self._paths = [name for path in given for name in resolve(os.fspath(path))]
        self._format = format and _check_format(format)
        self._encoding = encoding and _check_encoding(encoding)
        self._exclusion = Exclusion(() if exclude is None else exclude)
        self._run = Run(
            _check_columns(columns or {}), on_error, date_order and _check_order(date_order)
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
            is_dump = [name for name, _ in plan] == ["reddit"] and all(
                map(dumps.is_dump, plan[0][1])
            )
            yield is_dump, self._dump_records(plan[0][1]) if is_dump else self._threads(plan)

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

    def _threads(self, plan: list[tuple[str, list[Source]]]) -> Iterator[Thread]:
        for name, sources in plan:
            self._batch, self._run.share_built = sources, None
            yield from self._exclusion.filter(self._read(name, sources), self.receipt)
            self._record(name, sources)
        self.warn_of_unmatched()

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

    def _plan(self, cleanup: ExitStack) -> list[tuple[str, list[Source]]]:
        """The files in order, except that those of a format that joins files go together."""
        plan: list[tuple[str, list[Source]]] = []
        joined: dict[str, list[Source]] = {}
        sources = list(self._sources(cleanup))
        stems = Counter(source.stem for source in sources)
        for source in sources:
            source.label = source.stem if stems[source.stem] == 1 else source.name
            with self._run.reading(source):
                name = detect(source, self._format, self._run)
                self._sizes[source] = source.path.stat().st_size
                if name in joined:
                    joined[name].append(source)
                    continue
                plan.append((name, [source]))
                if FORMATS[name].joins:
                    joined[name] = plan[-1][1]
        self._total = sum(self._sizes.values())
        return plan

    def _sources(self, cleanup: ExitStack) -> Iterator[Source]:
        seen = set()
        for path in self._paths:
            with self._run.guard(path):
                for source in find_sources(path, self._encoding, cleanup, is_corpus):
                    if (real := source.path.resolve()) not in seen:
                        seen.add(real)
                        yield source

    def _read(self, name: str, sources: list[Source]) -> Iterator[Thread]:
        format = FORMATS[name]
        if format.joins:
            yield from format.reader()(sources, self._run)
            return
        with self._run.reading(sources[0]):
            yield from format.reader()(sources[0], self._run)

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
    if name.lower() not in (*NAMES, *ALIASES):
        raise ArgthreadError(f"unknown format {brief(name)}; choose from {', '.join(NAMES)}")
    return ALIASES.get(name.lower(), name.lower())


def _check_columns(columns: Mapping[str, str]) -> dict[str, str]:
    for field in columns:
        if field not in FIELDS:
            raise ArgthreadError(f"a column can hold {', '.join(FIELDS)}, not {brief(field)}")
    if columns.get("text") == "":
        raise ArgthreadError("the text needs a column, as in text=Comment")
    return {field: str(name or "") for field, name in columns.items()}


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
