"""The Parquet shards that `analyze --engine ray` writes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib.util import find_spec

from ..errors import ArgthreadError, ThreadError
from ..io.sources import NotADiscussion, Source
from ..thread import Thread
from .run import Run


def read(source: Source, run: Run) -> Iterator[Thread]:
    for number, line in enumerate(_thread_column(source), 1):
        place = f"{source.name}:{number}"
        with run.guard(place):
            try:
                data = json.loads(line)
            except (ValueError, TypeError) as error:
                raise ThreadError(f"the column thread holds no JSON: {error}") from error
            yield Thread.from_dict(data, source=place)


def _thread_column(source: Source) -> Iterator[str]:
    advice = "export its comments as CSV or JSONL"
    if not find_spec("pyarrow"):
        raise NotADiscussion(f"unknown format: it is Parquet. Install pyarrow, or {advice}")
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(source.path) as file:
            if not {"thread", "n_posts"} <= set(file.schema_arrow.names):
                raise NotADiscussion(f"unknown format: it is another program's Parquet; {advice}")
            for rows in file.iter_batches(batch_size=64, columns=["thread"]):
                yield from rows["thread"].to_pylist()
    except pyarrow.ArrowException as error:
        raise ArgthreadError(f"is a damaged or compressed Parquet file: {error}") from error
