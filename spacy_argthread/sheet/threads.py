"""Whole gold threads from a corrected sheet alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..errors import brief
from ..export.added import Cells, with_cells
from ..export.stances import link_to
from ..export.view import Place
from ..gold.checked import PREFILLED
from ..gold.edits import as_gold, warn
from ..thread import Sentence, Thread
from ..thread.codec import encode_sentence
from .loading import load_sheet
from .rows import Row


def read_sheet(path: Path | str, *, encoding: str | None = None) -> Iterator[Thread]:
    """The sheet's threads, with the labels that its rows now show.

    A row that cannot be used is named in a `ThreadWarning`. Deleted rows are left out of their
    posts, and links to them are unlabelled.
    """
    sheet = load_sheet(path, encoding=encoding)
    for problem in sheet.problems:
        warn(problem)
    for rows in sheet.threads:
        yield _gold_thread(rows, str(path))


def _gold_thread(rows: dict[int, Row], source: str) -> Thread:
    head = next(iter(rows.values())).record
    if len(rows) < head.rows:
        warn(
            f"{source}, thread {brief(head.thread)}: only {len(rows):,} of its {head.rows:,} rows "
            "are in the sheet, so the other sentences are left out"
        )
    in_order = sorted(rows.values(), key=lambda row: (row.record.order, row.record.row))
    posts = [list(group) for _, group in groupby(in_order, key=lambda row: row.record.post)]
    places = {
        row.record.row: (row.record.post, i)
        for post in posts
        for i, row in enumerate(post)
        if row.record.index is not None
    }
    about = next(filter(None, (row.record.about_thread for row in rows.values())), {})
    if any(row.is_prefilled for row in rows.values()):
        about = about | {PREFILLED: True}
    data = {**about, "id": head.thread, "posts": [_post(post, places) for post in posts]}
    edits, unlinked = [], []
    for number, row in rows.items():
        if row.is_edited:
            target = places.get(row.to or 0)
            edit = row.to_edit(
                places[number], target, rows[row.to].role if row.to and target else None
            )
            if row.sets_link and row.to and target is None:
                warn(f"{row.where}: it links to row {row.to}, which is no sentence in the sheet")
                unlinked.append(edit.place)
            edits.append(edit)
    unclear = [places[number] for number, row in rows.items() if row.problem and number in places]
    added: dict[tuple[str, int | None], Cells] = {
        places.get(number, (row.record.post, None)): row.added
        for number, row in rows.items()
        if row.added
    }
    thread = with_cells(Thread.from_dict(data, source=source), added)
    return as_gold(thread, edits, unlabelled=unclear, unlinked=unlinked)


def _post(rows: list[Row], places: dict[int, Place]) -> dict[str, object]:
    """A post of the thread format, with the labels that it was exported with."""
    text, sentences = "", []
    for record in (row.record for row in rows):
        start = len(text) + len(record.before)
        text += record.before + record.text + record.after
        if record.index is not None:
            target = places.get(record.to or 0)
            sentence = Sentence(
                start,
                start + len(record.text),
                role=record.role,
                link=link_to(target, record.stance) if target else None,
                no_link=record.to == 0,
                quote=record.quote,
                code=record.code,
            )
            sentences.append(encode_sentence(sentence))
    head = rows[0].record
    return {
        **(head.about_post or {}),
        "id": head.post,
        "parent": head.parent,
        "author": head.author,
        "text": text,
        "sentences": sentences,
    }
