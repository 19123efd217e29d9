"""The digest's workbook, read back. Each row ends in a record of how it was written."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError
from ..export.added import Cells, checksum
from ..export.sheet import column_key
from ..export.tables import unguarded
from ..export.text import one_line
from ..sheet.rows import TICKS, choose
from .review import PostCorrection, Review, ThemeCorrection

VERSION = 1
THEME_RECORD, COMMENT_RECORD = (f"argthread_{kind}_v{VERSION}" for kind in ("theme", "comment"))
THEME, OTHER_THEMES, VERDICT, CHECKED = "theme", "other themes", "verdict (estimate)", "checked"
NOT_JUDGED = "not judged"

_RECORD = re.compile(r"argthread_(theme|comment)_v(\d{1,4})")
_TITLE_ROWS = 30  # that someone may have put above the header
_VERDICTS = {
    **dict.fromkeys(("for", "support", "賛成"), "for"),
    **dict.fromkeys(("against", "attack", "反対"), "against"),
    **dict.fromkeys(("neither", "neutral", "no clear side", "中立", "どちらでもない"), "neither"),
    NOT_JUDGED: None,
}

Record = dict[str, Any]


def heading_keys(own_columns: Iterable[str]) -> list[int]:
    return list(map(_heading_key, own_columns))


def pack(record: Record, own_headings: list[int], added: Cells) -> str:
    """As hex digits, which no spreadsheet alters, nor a search and replace of a theme's name."""
    whole = record | {"columns": own_headings, "added": checksum(added)}
    return zlib.compress(json.dumps(whole, separators=(",", ":")).encode()).hex()


def codebook_key(cells: Cells) -> int | None:
    """Of a theme's cells that `--themes` reads, and corrections do not."""
    return checksum({key: one_line(cells.get(key, "")) for key in ("description", "examples")})


def read_workbook(path: Path) -> Review | None:
    """None for any other sheet. One page of the workbook, saved as CSV, will do."""
    from ..io.sheets import sheets  # slow to import
    from ..io.sources import Source

    review = None
    try:
        for title, rows in sheets(Source(path, str(path), None)):
            for _, header in islice(rows, _TITLE_ROWS):
                if any(_RECORD.fullmatch(column_key(cell[:100])) for cell in header):
                    review = review or Review(str(path))
                    _read_page(review, f"{path}, {title}" if title else str(path), header, rows)
                    break
    except ArgthreadError as error:
        if getattr(error, "source", None):
            raise
        raise ArgthreadError(f"{path}: {error}") from error
    return review


def _read_page(
    review: Review, page: str, header: list[str], rows: Iterator[tuple[int, list[str]]]
) -> None:
    keys = [column_key(cell) for cell in header]
    at, found = next((i, match) for i, key in enumerate(keys) if (match := _RECORD.fullmatch(key)))
    if int(found[2]) != VERSION:
        raise ArgthreadError(
            f"has workbook version {found[2]}, and this release of spacy-argthread reads version "
            f"{VERSION}"
        )
    # In a CSV file a cell may span lines, so rows are counted as a spreadsheet shows them.
    extra_lines = 0
    for line, cells in rows:
        where = f"{page}, row {line - extra_lines}"
        extra_lines += sum(cell.count("\n") for cell in cells) * (page == review.source)
        cells = [*map(unguarded, cells), *[""] * (len(header) - len(cells))]
        try:
            record = _unpack(cells[at])
            own, added = _split(header, cells, record["columns"], at)
            review.is_changed |= checksum(added) != record["added"]
            (_read_theme if found[1] == "theme" else _read_comment)(
                review, where, record, own, added
            )
        except ArgthreadError as error:
            review.is_changed = True
            review.problems.append(f"{where}: {error}")


def is_edited(path: Path) -> bool:
    """Is this a digest's workbook in which someone has corrected a row or filled a column?"""
    try:
        review = read_workbook(path)
    except ArgthreadError:
        return False
    return review is not None and review.is_changed


def _unpack(cell: str) -> Record:
    try:
        return json.loads(zlib.decompress(bytes.fromhex(cell)))
    except (ValueError, zlib.error):
        raise ArgthreadError("its record, in the last column, is missing or changed") from None


def _heading_key(name: str) -> int:
    return zlib.crc32(column_key(one_line(name)).encode())


def _split(
    header: list[str], cells: list[str], exported: list[int], record_at: int
) -> tuple[dict[str, str], dict[str, str]]:
    """The cells of the exported columns, and those of the columns that were added since."""
    own: dict[str, str] = {}
    added: dict[str, str] = {}
    left = list(exported)
    for i, cell in enumerate(cells):
        name = unguarded(header[i]) if i < len(header) else ""
        if (key := _heading_key(name)) in left:
            left.remove(key)
            own.setdefault(column_key(name), cell)
        elif i != record_at and (name or cell):
            is_taken = key in exported or name in added
            added[f"{name} ({i + 1})" if is_taken else name or f"column {i + 1}"] = cell
    return own, added


def _read_theme(review: Review, where: str, record: Record, own: Cells, added: Cells) -> None:
    name = one_line(own.get("name", record["shown"]))
    if not name:
        raise ArgthreadError("the theme has no name")
    review.is_changed |= name != record["shown"] or codebook_key(own) != record["codebook"]
    review.themes.append(
        ThemeCorrection(
            where=where,
            id=record["id"],
            name=record["name"],
            source=record["source"],
            keys=(record["shown"], name, record["id"]),
            renamed=None if name == one_line(record["name"]) else name,
            added=added,
        )
    )


def _read_comment(review: Review, where: str, record: Record, own: Cells, added: Cells) -> None:
    """A cell counts if it was changed, was checked, or came from an earlier correction."""
    then = record["cells"]
    now = {name: own.get(column_key(name), cell) for name, cell in then.items()}
    checked = bool(choose(now, CHECKED, TICKS, "yes or empty"))
    verdict = None
    if VERDICT in now:
        verdict = choose(now, VERDICT, _VERDICTS, "for, against or neither")
    themes = _names(now)
    sets_themes, sets_verdict = themes != _names(then), verdict != _VERDICTS.get(then.get(VERDICT))
    review.is_changed |= sets_themes or sets_verdict or checked != bool(then[CHECKED])
    sets_themes |= checked or "themes" in record["kept"]
    sets_verdict |= checked or "verdict" in record["kept"]
    review.proposal = record["proposal"]
    if sets_themes or sets_verdict or added:
        review.posts.append(
            PostCorrection(
                where=where,
                **{key: record[key] for key in ("thread", "thread_number", "post", "fingerprint")},
                text=own.get("text", ""),
                themes=themes if sets_themes else None,
                verdict=verdict if sets_verdict else None,
                checked=checked,
                added=added,
            )
        )


def _names(cells: Cells) -> tuple[str, ...]:
    pieces = re.split("[;；\n]", f"{cells[THEME]};{cells[OTHER_THEMES]}")
    return tuple(filter(None, map(one_line, pieces)))
