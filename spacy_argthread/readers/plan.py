"""Which files are read in which format, and which of them together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator
from copy import copy
from pathlib import Path

from ..io.sources import NotADiscussion, Source
from ..thread import Thread
from .detect import companion_of, detect
from .earlier_runs import Batch, earlier_results, is_export
from .formats import FORMATS
from .run import Run


def make_plan(run: Run, wanted: str | None, id_list: Path | None) -> list[Batch]:
    """The run's files in order, except that those of a format that joins files go together."""
    formats: dict[Source, str] = {}
    companions: dict[Source, str] = {}
    for source in run.sources:
        with run.reading(source):
            if source.in_folder and source.path.resolve() == id_list:
                raise NotADiscussion("it is the list of posts to exclude")
            if name := companion_of(source, wanted):
                companions[source] = name
            else:
                formats[source] = detect(source, wanted, run)
    plan = _batches(formats, is_detected=wanted is None)
    _label(plan)
    for batch in earlier_results(plan, _read_aside, run):
        plan.remove(batch)
        run.skip(batch.sources[0], "an earlier run wrote it from the other files")
    _account_for(companions, {batch.format for batch in plan}, run)
    if any(FORMATS[batch.format].has_files for batch in plan):  # it says which others are its own
        plan.sort(key=lambda batch: not FORMATS[batch.format].has_files)
    return plan


def read_batch(batch: Batch, run: Run) -> Generator[Thread, None, None]:
    format = FORMATS[batch.format]
    if format.joins:
        yield from format.reader()(batch.sources, run)
        return
    with run.reading(batch.sources[0]):
        yield from format.reader()(batch.sources[0], run)


def without_attachments(batch: Batch, run: Run) -> Batch:
    """What an export has attached to its messages is no discussion of its own."""
    if not run.attached:
        return batch
    kept = []
    for source in batch.sources:
        path = source.path.resolve()
        if run.attached.isdisjoint([path, *path.parents]):
            kept.append(source)
        elif not source.skipped:
            run.skip(source, "it is attached to an export, and is no comment of its own")
    return Batch(batch.format, kept)


def _batches(formats: dict[Source, str], *, is_detected: bool) -> list[Batch]:
    batches: dict[object, Batch] = {}
    has_letters = "letters" in formats.values()
    for source, name in formats.items():
        if name == "text" and is_detected and (source.in_folder or has_letters):
            name = "letters"
        is_own = is_export(name, source)
        key = name if FORMATS[name].joins and not is_own else source
        batches.setdefault(key, Batch(name, is_export=is_own)).sources.append(source)
    return list(batches.values())


def _label(plan: list[Batch]) -> None:
    """Name each file by its stem, unless two share it. Exports do not rename the other files."""
    sources = [
        (s, batch.is_export or batch.format == "empty") for batch in plan for s in batch.sources
    ]
    stems = Counter(source.stem for source, _ in sources)
    original_stems = Counter(source.stem for source, is_result in sources if not is_result)
    for source, is_result in sources:
        n_alike = (stems if is_result else original_stems)[source.stem]
        source.label = source.stem if n_alike == 1 else source.name


def _read_aside(batch: Batch, run: Run) -> Generator[Thread, None, None]:
    """Read without leaving a trace in the sources."""
    sources = [copy(source) for source in batch.sources]
    for source in sources:
        source.tables = []
    return read_batch(Batch(batch.format, sources), run)


def _account_for(companions: dict[Source, str], formats: set[str], run: Run) -> None:
    for source, name in companions.items():
        if name in formats:
            run.receipt.files.append({"path": source.name, "format": name, "encoding": None})
            continue
        with run.reading(source):
            raise NotADiscussion(
                f"is part of a {name} export whose posts are in other files; give the "
                "export's folder, or a --format to read it alone"
            )
