"""Letters as PDF, DOCX and text files. A folder of them is one thread, and a file one comment."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ...errors import ThreadError
from ...io.sources import Source
from ...thread import Thread
from ..drafts import Draft
from ..parts import Parts
from ..pool import join
from ..run import Run
from .documents import NoText, read_document


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    threads: dict[str, Parts] = {}
    ids: set[tuple[str, str]] = set()
    versions: set[tuple[Path, int]] = set()

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        name, id = _names(source, sources)
        id = source.name if (name, id) in ids else id
        ids.add((name, id))
        try:
            text = read_document(source, run)
        except NoText as error:
            run.warn(f"not read: {error}", source.name)
            run.skip(source, str(error))
            return
        except ThreadError as error:
            source.skipped, error.thread, error.post = True, name, id
            run.refuse(error, 1)
            return
        version = source.path.with_name(source.stem), hash(re.sub(r"\W", "", text))
        if version in versions:  # sent both as PDF and as DOCX
            run.receipt.duplicates += 1
            return
        versions.add(version)
        yield Draft(source.name, threads.setdefault(name, Parts(name)).next(text), id, text)

    return join(sources, run, collect)


def _names(source: Source, sources: list[Source]) -> tuple[str, str]:
    """The thread's and the post's. Letters that are named one by one go with the first."""
    path = Path(source.name)
    if source.folder is None:
        folder = Path(sources[0].name).resolve().parent
        return source.label if len(sources) == 1 else folder.name or "letters", path.name
    name = Path(source.folder).resolve().name.removesuffix(".zip") or "letters"
    return name, path.relative_to(source.folder).as_posix()
