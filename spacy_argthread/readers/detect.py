"""Which format a file is in: by its content first, and by its name where that leaves doubt."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError, brief
from ..gold.brat import is_brat
from ..io import json_stream
from ..io.column_names import KNOWN, NAMES, fold
from ..io.sheets import sheets
from ..io.sources import NotADiscussion, Source
from ..sheet.loading import is_sheet_header
from . import native, own_results
from .formats import FORMATS, recognisers
from .letters.documents import kind_of
from .run import Run
from .tabular.headers import first_rows, sheet_tables
from .tabular.json_tables import json_table
from .tabular.table import SAMPLE_SIZE, Table

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TEXT_SUFFIXES = (".txt", ".text", ".md", ".markdown", "")
_MAIL_SUFFIXES = (".mbox", ".mbx", ".eml")
_DOCUMENTATION = re.compile(r"(?i:readme.*|licen[cs]e|copying)(?:[-._][A-Z\d.-]+)?")
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as XLSX, CSV or DOCX",
    rb"\{\\rtf": "an RTF file; save it as DOCX",
    rb"(?s).{257}ustar": "a tar archive; unpack it first",
    rb"7z\xbc\xaf|Rar!": "an archive; unpack it first",
    rb"SQLite format|ARROW1": "a database file; export its comments as CSV or JSONL",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image",
    rb"\x1f\x8b|\x28\xb5\x2f\xfd": "compressed twice; decompress it once first",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "HTML or XML; use a JSON or CSV export",
}


def is_corpus(folder: Path) -> bool:
    return is_brat(folder)


def detect(source: Source, wanted: str | None, run: Run) -> str:
    """The format's name. For a format that comes in both, set whether it is a table or JSON."""
    if wanted and wanted not in ("table", "json", "threads") and not _takes_records(wanted):
        return wanted
    if source.path.is_dir() or source.suffix == ".ann":
        return "brat"
    if source.in_folder:
        _check_wanted_in_folder(source)
    kind = _container(source, wanted)
    if kind not in ("table", "json"):
        return kind
    source.container = kind
    values = json_stream.sample(source, SAMPLE_SIZE) if kind == "json" else []
    if len(values) < SAMPLE_SIZE:  # else the last page may be further on
        for value in values:
            run.pages.note(source.name, value)
    if wanted not in (None, "table", "json", "threads"):
        return wanted
    if kind == "table":
        return _detect_table(source, run)
    return _detect_json(source, values, run, is_native=wanted == "threads")


def companion_of(source: Source, wanted: str | None) -> str | None:
    """The format of the export that the file belongs to without holding its posts."""
    name = None if source.path.is_dir() else _recognise("is_companion", source)
    return name if wanted in (None, name) or source.in_folder else None


def _recognise(function: str, evidence: Any) -> str | None:
    return next((name for name, fits in recognisers(function).items() if fits(evidence)), None)


def _takes_records(name: str) -> bool:
    return name in recognisers("matches_json") or name in recognisers("matches_table")


def _check_wanted_in_folder(source: Source) -> None:
    if _DOCUMENTATION.fullmatch(source.stem) or source.suffix in (".md", ".markdown"):
        raise NotADiscussion("it looks like documentation")


def _container(source: Source, wanted: str | None) -> str:
    start, suffix = source.head(1 << 14), source.suffix
    if (name := _recognise("matches", start)) and wanted in (None, name):
        return name
    if kind_of(start, suffix):
        return "letters"
    if wanted is None:
        own_results.check_start(start)
    for magic, what in _OTHER_FILES.items():
        if re.match(magic, start):
            raise NotADiscussion(f"unknown format: it is {what}")
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith(b"PK\x03\x04"):
        return "table"
    if start and (suffix == ".spacy" or start.startswith(b"\x78\x9c")):
        return "docbin"
    head = source.text_head().lstrip()
    if not head and source.is_blank():
        return "empty"
    if wanted in ("table", "json"):
        return wanted
    if (name := _recognise("matches_text", source)) and wanted in (None, name):
        return name
    is_json = bool(re.match(r'[\[\s]*\{\s*["}]|\[\s*\]\s*$', head))
    is_json_only = wanted and wanted not in recognisers("matches_table")
    if is_json or suffix in _JSON_SUFFIXES or is_json_only:
        return "json"
    if suffix in _TABLE_SUFFIXES or wanted or _has_header(source):
        return "table"
    if suffix in _MAIL_SUFFIXES:
        raise ArgthreadError('is not mail: it starts with neither a "From " line nor mail headers')
    if suffix in _TEXT_SUFFIXES and (suffix or not source.in_folder):
        return "text"
    raise NotADiscussion(
        "unknown format: it is not JSON, a table with a header, mail or a 2ch thread. "
        "--format text reads it as one post, and --format csv as a table"
    )


def _has_header(source: Source) -> bool:
    """Whether a file whose name says nothing starts like a table of comments."""
    try:
        rows = [
            cells for _, found in sheets(source, checked=False) for _, cells in first_rows(found)
        ]
    except ArgthreadError:
        return False
    for i, cells in enumerate(rows[:10]):
        names, below = {fold(cell) for cell in cells}, rows[i + 1 :]
        is_even = 10 * sum(len(row) == len(cells) for row in below) >= 9 * len(below) > 0
        is_plain = all(len(cell) <= 40 and not cell.startswith(" ") for cell in cells)
        n_known = len(names & KNOWN)
        if len(cells) > 1 and (
            n_known >= 3 or (is_even and is_plain and (n_known or len(below) >= 5))
        ):
            return True
    return False


def _detect_table(source: Source, run: Run) -> str:
    tables = sheet_tables(source, run)
    if any(is_sheet_header(table.sample) for table in tables):
        return "sheet"
    for table in () if run.columns and not source.in_folder else tables:
        own_results.check_header(table.sample)
    return _detect_platform(tables, run) or "table"


def _detect_platform(tables: list[Table], run: Run) -> str | None:
    for name, matches in recognisers("matches_table").items():
        may_be = FORMATS[name].is_table or (len(tables) == 1 and not run.columns)
        if may_be and any(map(matches, tables)):
            return name
    return None


def _detect_json(source: Source, values: list[Any], run: Run, *, is_native: bool) -> str:
    if not is_native and not run.columns:
        for name, matches in recognisers("matches_json").items():
            if any(map(matches, values[:5])):
                return name
    if len(values) == 1:
        own_results.check_value(values[0])
    objects = [value for value in values if isinstance(value, dict)]
    if source.in_folder and objects and all(type(o.get("posts")) is int for o in objects):
        raise NotADiscussion("it counts posts and holds none")
    if len(values) == len(objects) == 1 and _is_error_reply(objects[0]):
        raise NotADiscussion(f"holds a server's error and no posts: {brief(objects[0])}")
    if not values or any(map(_is_native_thread, values)):
        return "threads"
    if is_native:
        return "posts" if any(map(native.is_post, objects)) else "threads"
    if not (run.columns or source.is_frame) and objects and all(map(_is_native_post, objects)):
        return "posts"
    return _detect_platform([json_table(source, run, limit=20)], run) or "json"


def _is_error_reply(value: dict[str, Any]) -> bool:
    signs = {"error", "errors", "error_type", "documentation_url", "error_id"}
    details = {"message", "status", "reason", "ok", "error_name", "error_message"}
    return bool(value.keys() & signs) and value.keys() <= signs | details


def _is_native_thread(value: Any) -> bool:
    """A thread, sound or not, unless its posts use other programs' names for their fields."""
    if isinstance(value, list):
        return bool(value) and all(map(_is_native_post, value))
    if not native.is_thread(value):
        return False
    posts = value["posts"] if isinstance(value["posts"], list) else []
    return "version" in value or not any(map(_has_foreign_names, posts[:SAMPLE_SIZE]))


def _is_native_post(value: Any) -> bool:
    is_by_column = isinstance(value, dict) and all(
        isinstance(v, dict | list) for v in value.values()
    )
    return (
        native.is_post(value)
        and not is_by_column
        and (
            (value.keys() <= native.POST_KEYS and not isinstance(value.get("author"), dict))
            or (bool(value.keys() & {"sentences", "meta"}) and not _has_foreign_names(value))
        )
    )


def _has_foreign_names(post: Any) -> bool:
    if not isinstance(post, dict) or "sentences" in post:
        return False
    names = {fold(key) for key in post.keys() - native.POST_KEYS}
    return any(
        field not in post and not names.isdisjoint(NAMES[field]) for field in ("text", "parent")
    ) or any(
        isinstance(post.get(key), list) and any(map(native.is_post, post[key]))
        for key in ("replies", "children", "responses", "answers", "comments")
    )
