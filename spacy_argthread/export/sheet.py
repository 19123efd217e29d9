"""The rows of the sheet, one for each sentence, and their CSV form."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO, Any

from ..io.spool import spooled
from ..privacy.ids import writer_key
from ..thread import Post, Thread
from . import added
from .record import COLUMN, Record, column_names, thread_digest
from .stances import stance_of
from .tables import Cell, write_rows
from .text import one_line, to_json, visible
from .view import Unit, model_of, reading_order, segmented, units_of

COLUMNS = (
    *("row", "post", "author", "text"),
    *("role", "links_to", "stance", "corrected"),
    *("target_text", "role_score", "link_score", "relation", "kind"),
    *("thread", "parent", "sentence", "time", "model", "model_version"),
)
FIRST_ROW = 2  # so that `row` starts out as the number in the spreadsheet's margin

_MAX_META_COLUMNS = 100
_MAX_CELL_CHARS = 16_000  # Excel's limit is 32,767, and counts an emoji twice
_MAX_ADDED_CHARS = 32_767  # it came from a cell
_MAX_TARGET_CHARS = 95
_MAX_EXACT_NUMBER = 10**15
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,9})(\.[0-9]{0,3}[1-9])?")


@dataclass
class Sheet:
    header: list[str]
    rows: Iterator[list[Cell]]
    n_rows: int


def write_csv(threads: Iterable[Thread], stream: IO[str]) -> None:
    with build_sheet(threads) as sheet:
        write_rows(chain([sheet.header], sheet.rows), stream)


def column_key(name: str) -> str:
    """A heading, whatever its case and spacing."""
    return re.sub(r"[\s-]+", "_", folded(name))


def folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().strip("\ufeff'").rstrip(".。").casefold()


def is_own_column(name: str) -> bool:
    key = column_key(name)
    return key in COLUMNS or key.startswith("meta.") or bool(COLUMN.fullmatch(key))


@contextmanager
def build_sheet(threads: Iterable[Thread]) -> Iterator[Sheet]:
    """The header depends on every thread's `meta`, so the rows wait in a temporary file."""
    meta_columns: dict[str, None] = {}
    added_columns: dict[str, None] = {}
    n_rows, n_parts = 0, 1

    def survey() -> Iterator[dict[str, Cell]]:
        nonlocal n_rows, n_parts
        for thread in threads:
            for row, theirs, record in _rows(segmented(thread), FIRST_ROW + n_rows):
                parts = record.to_cells()
                n_rows, n_parts = n_rows + 1, max(n_parts, len(parts))
                meta_columns.update({key: None for key in row if key.startswith("meta.")})
                added_columns.update(dict.fromkeys(theirs))
                yield row | theirs | dict(zip(column_names(len(parts)), parts, strict=True))

    with spooled(survey()) as rows:
        shown_meta = list(meta_columns)[:_MAX_META_COLUMNS]
        header = [*COLUMNS, *added_columns, *shown_meta, *column_names(n_parts)]
        yield Sheet(header, ([row.get(name) for name in header] for row in rows), n_rows)


def row_places(thread: Thread) -> list[tuple[Post, int | None]]:
    """What each of a thread's rows stands for. A post with no sentence still has a row."""
    places: list[tuple[Post, int | None]] = []
    for post in reading_order(thread):
        places += [(post, i) for i in range(len(post.sentences or ()))] or [(post, None)]
    return places


def _rows(thread: Thread, first: int) -> Iterator[tuple[dict[str, Cell], dict[str, Cell], Record]]:
    """Each row's own cells, those in the analyst's columns, and its record."""
    places, units = row_places(thread), units_of(thread)
    numbers = {(post.id, index): row for row, (post, index) in enumerate(places, first)}
    orders = {post.id: order for order, post in enumerate(thread.posts)}
    digest, (model, version) = thread_digest(thread), model_of(thread)
    for row, (post, index) in enumerate(places, first):
        cells: dict[str, Any] = {
            "row": row,
            "thread": thread.id,
            "post": post.id,
            "parent": post.parent,
            "author": post.author,
            "time": post.time,
            "model": model,
            "model_version": version,
            **{f"meta.{visible(str(key))[:200]}": value for key, value in post.meta.items()},
        }
        theirs = added.cells_of(post, index)
        record = Record(
            row=row,
            thread=thread.id,
            first=first,
            rows=len(places),
            digest=digest,
            post=post.id,
            order=orders[post.id],
            parent=post.parent,
            author=post.author,
            writer=writer_key(post),
            added=added.checksum(theirs),
            about_post=None if index else _about_post(post),
            about_thread=None if index else _about_thread(thread, is_first=row == first),
        )
        if index is None:
            record = replace(record, text=post.text)
            cells |= {"text": post.text, "kind": "not analysed"}
        else:
            unit = units[post.id, index]
            record = _with_sentence(record, unit, numbers[unit.target] if unit.target else None)
            cells |= _sentence_cells(unit, record)
            if unit.target:
                cells["target_text"] = _shorten(
                    one_line(units[unit.target].text), _MAX_TARGET_CHARS
                )
        yield {name: _cell(value) for name, value in cells.items()}, _added(theirs), record


def _added(cells: dict[str, str]) -> dict[str, Cell]:
    """Cells are read as text, and a number should come back as a number."""

    def typed(text: str) -> Cell:
        if number := _NUMBER.fullmatch(text):
            return float(text) if number[1] else int(text)
        return _shorten(visible(text), _MAX_ADDED_CHARS) or None

    return {
        visible(f"added {name}" if is_own_column(name) else name): typed(text)
        for name, text in cells.items()
    }


def _about_post(post: Post) -> dict[str, Any] | None:
    verdict = post.verdict and {"side": post.verdict.side, "score": post.verdict.score}
    return _about(post.extra, time=post.time, meta=post.meta, verdict=verdict)


def _about_thread(thread: Thread, *, is_first: bool) -> dict[str, Any] | None:
    """Each post repeats what it answers, since the first row may be deleted."""
    extra, meta = (thread.extra, thread.meta) if is_first else ({}, {})
    return _about(extra, meta=meta, question=thread.question, proposal=thread.proposal)


def _about(extra: dict[str, Any], **fields: Any) -> dict[str, Any] | None:
    extra = {key: value for key, value in extra.items() if key != added.KEY}
    return extra | {key: value for key, value in fields.items() if value not in (None, {})} or None


def _with_sentence(record: Record, unit: Unit, target_row: int | None) -> Record:
    sentence, text, siblings = unit.sentence, unit.post.text, unit.post.sentences or []
    corrected = "yes" if sentence.extra.get("link_corrected") else "role"
    return replace(
        record,
        index=unit.index,
        before=text[siblings[unit.index - 1].end if unit.index else 0 : sentence.start],
        text=unit.text,
        after=text[sentence.end :] if unit.index == len(siblings) - 1 else "",
        quote=sentence.quote,
        code=sentence.code,
        role=sentence.role,
        to=target_row or (0 if sentence.no_link else None),
        stance=stance_of(sentence.link),
        corrected=corrected if unit.corrected else None,
    )


def _sentence_cells(unit: Unit, record: Record) -> dict[str, Any]:
    sentence = unit.sentence
    return {
        "text": unit.text,
        "role": record.role,
        "links_to": record.to or None,
        "stance": record.stance,
        "corrected": record.corrected,
        "role_score": _rounded(sentence.score),
        "link_score": _rounded(sentence.link.score) if sentence.link else None,
        "relation": sentence.relation and sentence.relation.label,
        "kind": "quote" if sentence.quote else "code" if sentence.code else None,
        "sentence": unit.index,
    }


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), 2)


def _cell(value: Any) -> Cell:
    if value is None or value == "":
        return None
    if type(value) in (int, float) and abs(value) < _MAX_EXACT_NUMBER and math.isfinite(value):
        return value
    return _shorten(visible(value if isinstance(value, str) else to_json(value)), _MAX_CELL_CHARS)


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
