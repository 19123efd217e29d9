"""The digest's workbook, read back as edits. Each row ends in a record of how it was written."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import ArgthreadError, ThreadError
from ..export.added import Cells
from ..export.sheet import column_key
from ..export.tables import unguarded
from ..export.text import one_line
from ..io.sheets import sheets
from ..io.sources import Source
from ..privacy.ids import lasting_id
from ..sheet.rows import TICKS, choose
from .schema import Add, Check, Checked, Comment, Delete, Edit, Rename, Renamed, Theme

VERSION = 1
THEME_RECORD, COMMENT_RECORD = (f"argthread_{kind}_v{VERSION}" for kind in ("theme", "comment"))
THEME, OTHER_THEMES, VERDICT, CHECKED = "theme", "other themes", "verdict (estimate)", "checked"
SET_ASIDE, NOT_JUDGED = "set aside", "not judged"

_RECORD = re.compile(r"argthread_(theme|comment)_v(\d{1,4})")
_TITLE_ROWS = 30  # that someone may have put above the header
_VERDICTS: dict[str, Any] = {
    **dict.fromkeys(("for", "support", "賛成"), "for"),
    **dict.fromkeys(("against", "attack", "反対"), "against"),
    **dict.fromkeys(("neither", "neutral", "no clear side", "中立", "どちらでもない"), "neither"),
    NOT_JUDGED: None,
}

Record = dict[str, Any]


class _Row(NamedTuple):
    """`own` has the cells of the exported columns, and `added` those of a reviewer's."""

    where: str
    record: Record
    own: dict[str, str]
    added: dict[str, str]


def heading_key(name: str) -> int:
    return zlib.crc32(column_key(one_line(name)).encode())


def pack(record: Record) -> str:
    """As hex digits, which no spreadsheet alters, nor a search and replace of a theme's name."""
    return zlib.compress(json.dumps(record, separators=(",", ":")).encode()).hex()


def read_workbook(path: Path, refuse: Callable[[str], None]) -> list[Edit] | None:
    """None for any other sheet. One page of the workbook, saved as CSV, will do."""
    pages: dict[str, list[_Row]] = {}
    unmarked = []
    try:
        for title, rows in sheets(Source(path, str(path), None)):
            for _, header in islice(rows, _TITLE_ROWS):
                marks = [_RECORD.fullmatch(column_key(cell[:100])) for cell in header]
                if mark := next(filter(None, marks), None):
                    if int(mark[2]) != VERSION:
                        raise ArgthreadError(
                            f"has workbook version {mark[2]}, and this release of spacy-argthread "
                            f"reads version {VERSION}"
                        )
                    page = f"{path}, {title}" if title else str(path)
                    found = list(_rows(page, header, marks.index(mark), rows, not title, refuse))
                    _check_order(found, mark[1])
                    for name in _lost_columns(found, mark[1]):
                        refuse(f'{page}: no column is called "{name}". Was its heading changed?')
                    pages.setdefault(mark[1], []).extend(found)
                    break
            else:
                unmarked.append(title)
    except ArgthreadError as error:
        if getattr(error, "source", None):
            raise
        raise ArgthreadError(f"{path}: {error}") from error
    if not pages:
        return None
    for title in unmarked:
        if title in ("Themes", "Comments"):
            refuse(f"{path}, {title}: not read, as its last column or its header row is missing")
    edits, themes = _theme_edits(pages.get("theme", []), refuse)
    return edits + _checks(pages.get("comment", []), themes, str(path), refuse)


def _rows(
    page: str,
    header: list[str],
    record_at: int,
    rows: Iterator[tuple[int, list[str]]],
    is_csv: bool,
    refuse: Callable[[str], None],
) -> Iterator[_Row]:
    # In a CSV file a cell may span lines, so rows are counted as a spreadsheet shows them.
    extra_lines = 0
    names = list(map(unguarded, header))
    keys = list(map(heading_key, names))
    for line, cells in rows:
        where = f"{page}, row {line - extra_lines}"
        extra_lines += sum(cell.count("\n") for cell in cells) * is_csv
        cells = [*map(unguarded, cells), *[""] * (len(header) - len(cells))]
        try:
            record = json.loads(zlib.decompress(bytes.fromhex(cells[record_at])))
        except (ValueError, zlib.error):
            refuse(f"{where}: its record, in the last column, is missing or changed")
            continue
        row, left = _Row(where, record, {}, {}), list(record["columns"])
        for i, cell in enumerate(cells):
            name, key = (names[i], keys[i]) if i < len(names) else ("", None)
            if key in left:
                left.remove(key)
                row.own.setdefault(column_key(name), cell)
            elif i != record_at and (name or cell):
                is_taken = key in record["columns"] or name in row.added
                row.added[f"{name} ({i + 1})" if is_taken else name or f"column {i + 1}"] = cell
        yield row


def _check_order(rows: list[_Row], kind: str) -> None:
    """An id that is shown nowhere was only rewritten, as a spreadsheet does with 1.10 or 007."""
    column = "id" if kind == "theme" else "post"
    cells = [row.own.get(column) for row in rows]
    ids = cells if kind == "theme" else list(map(lasting_id, cells))
    shown = set(ids)
    for row, id in zip(rows, ids, strict=True):
        if id != row.record[column] and row.record[column] in shown:
            raise ThreadError(
                "its record, in the last column, is another row's. Were only some columns sorted?",
                row.where,
            )


def _lost_columns(rows: list[_Row], kind: str) -> list[str]:
    """The editable ones that are missing, if an added column may be one of them renamed."""
    if not (row := next((row for row in rows if row.added), None)):
        return []
    editable = ["name"] if kind == "theme" else row.record["cells"]
    return [name for name in editable if column_key(name) not in row.own]


def _theme_edits(
    rows: list[_Row], refuse: Callable[[str], None]
) -> tuple[list[Edit], list[tuple[str, Theme]]]:
    """Also each name that a comment's cell may hold, with the theme that it then means."""
    edits: list[Edit] = []
    rename = Rename(edit="rename", themes=[])
    shown, new = [], []
    for where, record, own, added in rows:
        if not (name := one_line(own.get("name", record["shown"]) or "")):
            refuse(f"{where}: the theme has no name")
            continue
        theme = Theme.model_validate(record)
        edits += (Delete(edit="delete", where=where, theme=t) for t in record.get("deleted", ()))
        if record.get("is_added"):
            edits.append(Add.model_validate(record | {"edit": "add", "where": where}))
        for origin in [theme, *map(Theme.model_validate, record.get("merged", ()))]:
            change = None if name == one_line(origin.name) else name
            if change or added:
                rename.themes.append(Renamed(where=where, theme=origin, name=change, added=added))
        theme = theme.model_copy(update={"name": name})
        shown.append((record["shown"], theme))
        new += [(name, theme), (record["id"], theme)]
    return edits + [rename] * bool(rename.themes), shown + new


def _checks(
    rows: list[_Row], themes: list[tuple[str, Theme]], path: str, refuse: Callable[[str], None]
) -> list[Edit]:
    known: dict[tuple[str | None, str], Theme] = {}
    for name, theme in themes:
        known.setdefault((theme.question, _key(name)), theme)
    for _, record, _, _ in rows:  # for a sheet that was saved without that of the themes
        question, source = record.get("question"), record.get("source", "found")
        if name := record["cells"].get(THEME):
            known.setdefault((question, _key(name)), Theme(name=name, source=source))
    check = Check(edit="check", where=path, comments=[])
    for row in rows:
        check.proposal = row.record["proposal"]
        try:
            own = _checked(row, known)
        except ArgthreadError as error:
            refuse(f"{row.where}: {error}")
            continue
        if own.verdict or (own.themes, own.set_aside) != (None, None) or own.added:
            check.comments.append(own)
    return [check] * bool(check.comments)


def _checked(row: _Row, known: dict[tuple[str | None, str], Theme]) -> Checked:
    """A cell counts if it was changed, came from an earlier correction, or was ticked.

    A tick that the export wrote vouches for no more than that earlier correction.
    """
    where, record, own, added = row
    then, kept = record["cells"], record["kept"]
    now = {name: own.get(column_key(name), cell) for name, cell in then.items()}
    is_ticked = bool(choose(now, CHECKED, TICKS, "yes or empty")) and not then[CHECKED]
    seen = {"text": own.get("text", ""), "author": own.get("author") or None}
    found = Checked(where=where, comment=Comment.model_validate(record | seen), added=added)
    if VERDICT in now:
        verdict = choose(now, VERDICT, _VERDICTS, "for, against or neither")
        if is_ticked or "verdict" in kept or verdict != _VERDICTS[then[VERDICT]]:
            found.verdict = verdict
    if SET_ASIDE in now:
        is_aside = bool(choose(now, SET_ASIDE, TICKS, "yes or empty"))
        if "set_aside" in kept or is_aside != bool(then[SET_ASIDE]):
            found.set_aside = is_aside
    is_confirmed = is_ticked and record.get("has_themes", True)
    if is_confirmed or "themes" in kept or _pieces(now) != _pieces(then):
        found.themes = list(_themes(_pieces(now), record.get("question"), known))
    return found


def _pieces(cells: Cells) -> list[str]:
    pieces = re.split("[;；\n]", f"{cells[THEME]};{cells[OTHER_THEMES]}")
    return list(filter(None, map(one_line, pieces)))


def _themes(
    pieces: list[str], question: str | None, known: dict[tuple[str | None, str], Theme]
) -> Iterable[Theme]:
    """A name with a semicolon in it comes in several pieces."""
    while pieces:
        keys = ((n, (question, _key(";".join(pieces[:n])))) for n in range(len(pieces), 0, -1))
        n, key = next(((n, key) for n, key in keys if key in known), (1, None))
        yield known[key] if key else Theme(name=pieces[0], id=pieces[0])
        pieces = pieces[n:]


def _key(name: str) -> str:
    return ";".join(filter(None, map(one_line, re.split("[;；]", name)))).casefold()
