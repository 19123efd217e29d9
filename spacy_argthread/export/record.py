"""The sheet's last column: what a row was when it was exported.

A spreadsheet program turns ids into numbers and dates, and drops characters when it saves in
another encoding. It leaves a cell of ASCII text alone, so each row carries its identity, its exact
text and its first labels there, as JSON with a checksum. docs/gold.md gives the format.
"""

from __future__ import annotations

import hashlib
import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from ..thread import Thread
from ..thread.codec import dumps
from .stances import ATTACK, NEITHER, SUPPORT
from .text import escape_in_json

VERSION = 1
COLUMN = re.compile(r"argthread_record_v(?P<version>\d{1,4})(?:_(?P<part>\d{1,4}))?")

_PART_CHARS = 30_000  # an Excel cell holds 32,767
_CONTINUED = "~"
_CHECK_CHARS = 8
# XLSX reads _x0041_ as "A", and programs trim or merge spaces.
_FRAGILE = re.compile(r"_(?=x)|(?<=x005F)_|(?<= ) |\x7f")
_SPACE = re.compile(" ")
# Codes, so that replacing "premise" with "claim" all over the sheet leaves the record whole.
# They are part of the stored format, whatever the labels are called.
_CODES = {
    "role": {"claim": "c", "premise": "p", "none": "n"},
    "stance": {SUPPORT: "s", ATTACK: "a", NEITHER: "n"},
}
_WORDS = {key: {code: word for word, code in codes.items()} for key, codes in _CODES.items()}


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    row: int
    thread: str | None = None
    first: int  # the thread's first row
    rows: int  # and how many it has
    digest: str  # see thread_digest
    post: str
    order: int  # the post's position in the thread
    parent: str | None = None
    author: str | None = None
    writer: str | None = None  # see writer_key
    index: int | None = None  # the sentence's number in the post; None if the post has none
    before: str = ""  # the post's text is before + text + after of each of its rows
    text: str = ""
    after: str = ""
    quote: bool = False
    code: bool = False
    role: str | None = None
    to: int | None = None  # the row linked to; 0 for no link, None if that is not known
    stance: str | None = None
    corrected: str | None = None  # as in the column of that name
    added: int | None = None  # a checksum of the cells in the analyst's own columns
    # The other fields of the thread format, on the first row of a post and of a thread
    about_post: dict[str, Any] | None = field(default=None, hash=False)
    about_thread: dict[str, Any] | None = field(default=None, hash=False)

    def to_cells(self) -> list[str]:
        data = {
            spec.name: _CODES[spec.name][value] if spec.name in _CODES else value
            for spec in fields(self)
            if (value := getattr(self, spec.name)) != spec.default
        }
        compact = json.dumps(json.loads(dumps(data)), separators=(",", ":"))
        text = escape_in_json(_FRAGILE, compact)
        if len(text) + _CHECK_CHARS > _PART_CHARS:  # no part may end in a space
            text = escape_in_json(_SPACE, text)
        text += _checksum(text)
        rest = range(_PART_CHARS, len(text), _PART_CHARS)
        return [text[:_PART_CHARS], *(_CONTINUED + text[i : i + _PART_CHARS] for i in rest)]

    @classmethod
    def from_cells(cls, cells: Iterable[str]) -> Record | None:
        """The record, or None if it is missing or was changed."""
        text = "".join(cell.strip().removeprefix(_CONTINUED) for cell in cells)
        text, check = text[:-_CHECK_CHARS], text[-_CHECK_CHARS:]
        if not text or not text.isascii() or check != _checksum(text):
            return None
        data = json.loads(text)
        return cls(**data | {key: _WORDS[key][data[key]] for key in _WORDS if key in data})


def column_names(n_parts: int) -> list[str]:
    name = f"argthread_record_v{VERSION}"
    return [name, *(f"{name}_{part}" for part in range(2, n_parts + 1))]


def thread_digest(thread: Thread) -> str:
    """The same for two threads whose sheets have the same rows, whatever their labels."""
    layout = [
        [post.id, post.parent, post.text, [[s.start, s.end] for s in post.sentences or ()]]
        for post in thread.posts
    ]
    return hashlib.sha256(dumps(layout, ensure_ascii=True).encode()).hexdigest()[:12]


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
