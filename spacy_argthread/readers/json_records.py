"""The values in a JSON or JSONL file, one at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..errors import ArgthreadError, ThreadError
from ..io.sources import Source, check_record_size
from .run import Run

MAX_NESTING = 800

_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_NESTING} levels"
_DECODER = json.JSONDecoder(strict=False)  # a raw tab or line break in a string is kept
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_CHUNK = 1 << 16


@dataclass(slots=True)
class Record:
    """A top-level value, or an item of the top-level list that starts on line `list_line`."""

    value: Any
    line: int
    place: str
    list_line: int | None = None
    number: int = 0


def records(source: Source, run: Run) -> Iterator[Record]:
    """A malformed line of JSONL is refused alone; in a document, it ends the reading."""
    found = _read_lines(source, run) if _is_line_by_line(source) else _Document(source).records()
    for number, record in enumerate(found, 1):
        record.number = number
        yield record


def sample(source: Source, size: int) -> list[Any]:
    """The first values that can be read. Errors are left for the reader to report."""
    values = []
    try:
        for record in islice(records(source, Run().quiet()), size):
            values.append(record.value)
    except ArgthreadError:
        pass
    return values


def _is_line_by_line(source: Source) -> bool:
    found = re.finditer(r"\S[^\r\n]*", source.text_head())
    lines = [match[0].rstrip() for match in islice(found, 20)]
    if len(lines) < 2:
        return not lines or not lines[0].startswith("[")
    if lines[0] == "[":
        return False
    if _is_whole(lines[0]) or 2 * sum(map(_is_whole, lines)) >= len(lines):
        return True
    return source.suffix in (".jsonl", ".ndjson") and not lines[0].endswith(("{", "[", ","))


def _is_whole(line: str) -> bool:
    try:
        return isinstance(_DECODER.decode(line), dict | list)
    except (ValueError, RecursionError):
        return False


def _read_lines(source: Source, run: Run) -> Iterator[Record]:
    for number, line in enumerate(source.lines(), 1):
        place, values = f"{source.name}:{number}", []
        with run.guard(place):
            start = _skip_space(line, 0)
            while start < len(line):
                try:
                    value, end = _decode(line, start)
                except json.JSONDecodeError as error:
                    raise _malformed(error, place, error.pos + 1) from None
                source.check_decoded(line[start:end])
                values.append(value)
                start = _skip_space(line, end)
        for value in values:
            if isinstance(value, list):
                yield from (Record(item, number, place, number) for item in value)
            else:
                yield Record(value, number, place)


class _Document:
    """Values that follow one another. A top-level list is never held whole."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._pieces = source.lines(limit=_CHUNK)
        self._text = ""
        self._start = 0
        self._line = 1

    def records(self) -> Iterator[Record]:
        while first := self._peek():
            if first != "[":
                yield self._take(None)
                continue
            list_line = self._line
            self._advance(self._start + 1)
            while self._peek() != "]":
                yield self._take(list_line)
                if self._peek() == ",":
                    self._advance(self._start + 1)
                elif self._peek() != "]":
                    raise self._explain(
                        json.JSONDecodeError("Expecting ',' or ']'", self._text, self._start)
                    )
            self._advance(self._start + 1)

    def _peek(self) -> str:
        while True:
            self._advance(_skip_space(self._text, self._start))
            if self._start < len(self._text) or not self._read_more():
                return self._text[self._start : self._start + 1]

    def _take(self, list_line: int | None) -> Record:
        while True:
            try:
                value, end = _decode(self._text, self._start)
            except json.JSONDecodeError as error:
                if not _ends_early(error):
                    raise self._explain(error) from None
                problem = self._explain(error)
                if not self._read_more():
                    raise problem from None
            else:
                if end < len(self._text) or not self._read_more():  # a number may go on
                    break
        self._source.check_decoded(self._text[self._start : end])
        record = Record(value, self._line, f"{self._source.name}:{self._line}", list_line)
        self._advance(end)
        return record

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._start, end)
        self._start = end

    def _read_more(self) -> bool:
        """Quadruple what is held, so that a long value is parsed in linear time."""
        held = len(self._text) - self._start
        check_record_size(held)
        pieces, wanted = [], max(_CHUNK, 3 * held)
        for piece in self._pieces:
            pieces.append(piece)
            if (wanted := wanted - len(piece)) <= 0:
                break
        if pieces:
            self._text, self._start = self._text[self._start :] + "".join(pieces), 0
        return bool(pieces)

    def _explain(self, error: json.JSONDecodeError) -> ThreadError:
        line = self._line + self._text.count("\n", self._start, error.pos)
        column = error.colno if error.lineno > 1 else None
        return _malformed(error, f"{self._source.name}:{line}", column)


def _skip_space(text: str, start: int) -> int:
    match = _SPACE.match(text, start)
    return match.end() if match else start


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ThreadError(_TOO_DEEP) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise ThreadError("malformed JSON: a number has too many digits") from None
    if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING:
        _check_nesting(value)
    return value, end


def _check_nesting(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            item
            for holder in level
            for item in (holder.values() if isinstance(holder, dict) else holder)
            if isinstance(item, dict | list)
        ]
        if not level:
            return
    raise ThreadError(_TOO_DEEP)


def _ends_early(error: json.JSONDecodeError) -> bool:
    """Whether more text could mend the error: at most part of one word or escape is left."""
    rest = error.doc[error.pos :].strip()
    return error.msg.startswith("Unterminated") or bool(re.fullmatch(r"[\w\\.+-]{0,12}", rest))


def _malformed(error: json.JSONDecodeError, place: str, column: int | None) -> ThreadError:
    if _ends_early(error) and error.pos > 0:
        return ThreadError("malformed JSON: it ends early, so it may be truncated", place)
    where = f" at column {column}" if column else ""
    return ThreadError(f"malformed JSON: {error.msg.removesuffix(' at')}{where}", place)
