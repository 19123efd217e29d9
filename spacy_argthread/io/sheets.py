"""The rows of CSV, TSV and XLSX files, as strings."""

from __future__ import annotations

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError, ThreadError
from .column_names import KNOWN, fold
from .sources import MAX_RECORD_CHARS, NotADiscussion, Source, check_archive

Row = tuple[int, list[str]]  # the line or row number, and the cells

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"  # in a list of comments, commas are often left unquoted
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_XML_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")


def read_rows(path: Path | str, *, encoding: str | None = None) -> Iterator[list[str]]:
    """The rows that are not empty, of a delimited file or of each visible sheet in turn."""
    for _, rows in sheets(Source(Path(path), str(path), encoding)):
        yield from (cells for _, cells in rows)


def sheets(source: Source, *, checked: bool = True) -> Iterator[tuple[str | None, Iterator[Row]]]:
    """The name and rows of each visible sheet. A delimited file is one sheet with no name.

    A row that is too long or does not decode ends the reading. With `checked` off it is handed on,
    for the caller to find with `source.check_decoded`.
    """
    if source.head(4) == b"PK\x03\x04":
        yield from _workbook_sheets(source)
    else:
        yield None, _filled(_delimited_rows(source, checked))


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def _delimited_rows(source: Source, checked: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    head = source.text_head()
    hint = _SEPARATOR_HINT.match(head)
    separator = hint[1] if hint else _find_separator(head, source.suffix)
    quoting: Any = csv.QUOTE_NONE if _is_unquoted(head, separator) else csv.QUOTE_MINIMAL
    ended = False

    def end() -> Iterator[str]:
        nonlocal ended
        ended = True
        yield from ()

    reader = csv.reader(
        chain(source.lines(mark_long=True), end()),
        delimiter=separator,
        quoting=quoting,
        skipinitialspace=_is_spaced(head),
    )
    line = 1
    try:
        for cells in reader:
            if ended:
                raise ArgthreadError(
                    "a quoted cell that starts in this row is never closed: the file is "
                    "truncated, or has a stray quotation mark"
                )
            if checked:
                source.check_decoded("".join(cells))
            if not (hint and line == 1) and cells != ["\x1a"]:
                yield line, cells
            line = reader.line_num + 1
    except (csv.Error, ArgthreadError) as error:
        raise ThreadError(str(error), f"{source.name}:{line}") from error


def _find_separator(head: str, suffix: str) -> str:
    """The separator that sets known column names apart, or gives most rows one number of cells.

    `csv.Sniffer` gives up at a title row, and cannot tell a list of comments from two columns.
    """

    def merit(separator: str) -> tuple[int, float, int]:
        text = io.StringIO(head, newline="")
        reader = csv.reader(text, delimiter=separator, skipinitialspace=_is_spaced(head))
        rows = list(islice(filter(any, reader), 200))
        split = [row for row in rows if len(row) > 1]
        if not split:
            return 0, 0, 0
        ((width, count),) = Counter(map(len, split)).most_common(1)
        evenness = (count + sum(len(row) < width for row in split) / 2) / len(rows)
        labels = [row for row in split[:30] if not row[-1].endswith((".", "!", "。"))]
        n_known = max((len(KNOWN.intersection(map(fold, row))) for row in labels), default=0)
        is_prose = 5 * sum(row[1].startswith(" ") for row in split) >= 4 * len(split)
        is_prose &= not (evenness == 1 and len(rows) > 2 and rows[0] in labels)
        if n_known < 2 and (evenness < 0.5 or is_prose) and not (n_known and len(rows[0]) > 1):
            return 0, 0, 0
        return min(n_known, 2), round(evenness, 1), width

    best = max(("\t" if suffix in (".tsv", ".tab") else ",") + _SEPARATORS, key=merit)
    return best if any(merit(best)) else _ONE_COLUMN


def _is_spaced(head: str) -> bool:
    """Whether a space comes between each comma and the next cell, quoted ones too."""
    return bool(re.match(r"[^,\r\n]+(, [^,.\r\n]+)+[\r\n]", head)) and ', "' in head


def _is_unquoted(head: str, separator: str) -> bool:
    """Many programs write tab-separated text with no quoting, where `"` is just a character."""
    if separator != "\t":
        return False
    lines = re.split(r"\r\n|\r|\n", head)
    if len({line.count("\t") for line in lines[:-1] if line}) != 1:
        return False
    cells = (cell for line in lines[:-1] for cell in line.split("\t") if cell.startswith('"'))
    return any(not re.fullmatch(r'"(?:[^"]|"")*+"', cell) for cell in cells)


def _workbook_sheets(source: Source) -> Iterator[tuple[str | None, Iterator[Row]]]:
    import openpyxl

    with source.open() as stream:
        content = io.BytesIO(stream.read())
    try:
        archive = zipfile.ZipFile(content)
    except zipfile.BadZipFile as error:
        raise ArgthreadError("is a truncated or damaged XLSX or ZIP file") from error
    if not any(name.startswith("xl/workbook.xml") for name in archive.namelist()):
        raise NotADiscussion(
            "is not an XLSX workbook: unpack a ZIP archive first, and save other documents as "
            "XLSX, CSV or text"
        )
    check_archive(archive, content.getbuffer().nbytes)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
    except _DAMAGE as error:
        raise ArgthreadError(f"is a damaged XLSX file: {error}") from error
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _filled(_sheet_rows(sheet))


# What openpyxl and its XML parser raise on a file that they cannot make sense of
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, TypeError, ValueError, OSError)


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [_cell_text(value) for value in values]
    except _DAMAGE as error:
        raise ArgthreadError(f"is a damaged XLSX file: {error}") from error


def _cell_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _XML_ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).upper() if isinstance(value, bool) else str(value)
