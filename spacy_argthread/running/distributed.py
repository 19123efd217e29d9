"""`--engine ray`: Ray Data gathers the input into shards, and actors analyse each.

The driver only reads the files and writes the shards, so the cluster needs no shared folder. The
records of a Reddit dump go to Ray as they come; other formats are read as threads first.
"""

from __future__ import annotations

import hashlib
import pickle
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from ..errors import ArgthreadError, ThreadWarning
from ..export.text import to_json
from ..readers.platforms.dumps import DumpRecord, ShardReader
from ..readers.reading import Reading
from ..thread import Thread
from .analyzer import Analyzer, batches
from .routing import OtherLanguages, identified
from .shards import Shards

SHARD_POSTS = 2000
_BLOCK_ROWS = 20_000
_BLOCK_BYTES = 32_000_000
_MAX_RETRIES = 3

_Row = tuple[int, Any]  # a key that rows of one shard share, and a thread or a dump's record


@dataclass
class Result:
    """A shard's threads as JSON, with what reading its records had to say."""

    number: int
    reader: ShardReader
    threads: list[tuple[str | None, int, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    languages: OtherLanguages = field(default_factory=OtherLanguages)
    error: ArgthreadError | None = None


class _Actor:
    """Loads each pipeline once."""

    def __init__(self, analyzer: Analyzer, reader: ShardReader, written: set[int]) -> None:
        import torch

        torch.set_num_threads(1)
        # Ray shows an actor only its own GPU, as number 0.
        self.analyzer = replace(analyzer, gpu_id=min(analyzer.gpu_id, 0))
        self.reader, self.written = reader, written

    def __call__(self, rows: Any) -> dict[str, Any]:
        (row,) = rows.to_pylist()
        items = list(map(pickle.loads, row["items"]))
        result = Result(row["shard"], self.reader.fresh())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ThreadWarning)
            try:
                is_dump = isinstance(items[0], DumpRecord)
                threads = list(result.reader.threads(items)) if is_dump else items
                wanted = threads if result.number not in self.written else ()
                for batch in batches(identified(batches(wanted))):
                    for thread in self.analyzer(batch):
                        result.languages.add(thread)
                        result.threads.append(
                            (thread.id, len(thread.posts), to_json(thread.to_dict()))
                        )
            except ArgthreadError as error:
                result.error = error
        result.warnings = [str(each.message) for each in caught if each.category is ThreadWarning]
        return {"result": np.array([pickle.dumps(result)], dtype=object)}


def analyze_on_ray(
    ray: Any,
    reading: Reading,
    analyzer: Analyzer,
    shards: Shards,
    n_actors: int,
    on_shard: Callable[[int, int], None],
) -> None:
    """`on_shard` hears how many shards are finished, and of how many at most."""
    with reading.records_or_threads() as (is_dump, items):
        rows = _dump_rows(items) if is_dump else _thread_rows(identified(batches(items)))
        digest = hashlib.sha256()
        blocks = [
            (ray.put(block), block["key"][-1].as_py(), len(block))
            for block in _blocks(rows, digest)
        ]
    if not blocks:
        return
    n_rows = sum(n for _, _, n in blocks)
    n_shards = -(-n_rows // SHARD_POSTS) if is_dump else blocks[-1][1] + 1
    n_keys = -(-(2**32) // n_shards) if is_dump else 1  # in a shard
    job = {"input": digest.hexdigest(), "model": analyzer.model, "min_score": analyzer.min_score}
    reader = reading.shard_reader()
    written = shards.begin(job | {"exclusion": reader.fingerprint})
    dataset = ray.data.from_arrow_refs([block for block, _, _ in blocks])
    cuts = [shard * n_keys - 0.5 for shard in range(1, n_shards + 1)]
    # Sorting leaves a block for each shard. It has to end before the actors take every CPU.
    results = (
        dataset.sort("key", boundaries=cuts)
        .map_batches(_as_one_row, fn_args=(n_keys,), batch_size=None, batch_format="pyarrow")
        .materialize()
        .map_batches(
            _Actor,
            fn_constructor_args=(analyzer, reader, written),
            compute=ray.data.ActorPoolStrategy(
                size=min(n_actors, n_shards), max_tasks_in_flight_per_actor=1
            ),
            batch_size=1,
            batch_format="pyarrow",
            num_cpus=1,
            num_gpus=int(analyzer.gpu_id >= 0),
            max_restarts=-1,
            max_task_retries=_MAX_RETRIES,
        )
    )
    languages = OtherLanguages()
    try:
        for n_done, row in enumerate(results.iter_rows(), 1):
            result: Result = pickle.loads(row["result"])
            if result.error:
                raise result.error
            for message in result.warnings:
                warnings.warn(message, ThreadWarning, stacklevel=2)
            reading.absorb(result.reader)
            languages.counts += result.languages.counts
            if result.number not in written:
                shards.write(result.number, result.threads)
            on_shard(n_done, n_shards)
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise ArgthreadError(
            f"Ray could not finish a shard, in spite of retries: {cause}"
        ) from error
    for message in languages.warnings():
        warnings.warn(message, ThreadWarning, stacklevel=2)
    if is_dump:
        reading.warn_of_unmatched()


def _as_one_row(rows: Any, n_keys: int) -> Any:
    """A shard's items, in the input's order."""
    import pyarrow

    (shard,) = np.unique(rows["key"].to_numpy() // n_keys)
    items = [rows.sort_by("place")["item"].to_pylist()]
    kind = pyarrow.large_list(pyarrow.large_binary())
    return pyarrow.table({"shard": [shard], "items": pyarrow.array(items, kind)})


def _thread_rows(threads: Iterable[Thread]) -> Iterator[_Row]:
    """Shards are runs of whole batches, so they keep the input's order."""
    shard = n_posts = 0
    for batch in batches(threads):
        yield from ((shard, thread) for thread in batch)
        n_posts += sum(len(thread.posts) for thread in batch)
        if n_posts >= SHARD_POSTS:
            shard, n_posts = shard + 1, 0


def _dump_rows(records: Iterable[DumpRecord]) -> Iterator[_Row]:
    return ((zlib.crc32(ascii(record.thread).encode()), record) for record in records)


def _blocks(rows: Iterator[_Row], digest: Any) -> Iterator[Any]:
    import pyarrow

    place = 0
    while True:
        keys, items, size = [], [], 0
        for key, item in islice(rows, _BLOCK_ROWS):
            digest.update(
                ascii(item.value if isinstance(item, DumpRecord) else item.to_dict()).encode()
            )
            keys.append(key)
            items.append(pickle.dumps(item))
            if (size := size + len(items[-1])) > _BLOCK_BYTES:
                break
        if not keys:
            return
        places = np.arange(place, place := place + len(keys))
        yield pyarrow.table(
            {"key": keys, "place": places, "item": pyarrow.array(items, "large_binary")}
        )
