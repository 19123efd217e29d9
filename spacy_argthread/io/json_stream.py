"""The values in a JSON or JSONL file, one at a time.

The standard decoder does the parsing. ijson cannot stand in: it gives no line numbers, cannot go on
after a bad value, and refuses the NaN and raw tabs that exports hold.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..errors import ArgthreadError, ThreadError
from .sources import Source, check_record_size

MAX_NESTING = 800

_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_NESTING} levels"
_DECODER = json.JSONDecoder(strict=False)  # a raw tab or line break in a string is kept
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_NUMBER_MAY_GO_ON = re.compile(r"(?:\.|[eE][+-]?)?")
_CHUNK = 1 << 16
_STRUCTURE = re.compile(r'\\.?|["\[\]{},]', re.DOTALL)

OnError = Callable[[ThreadError], object]


class _PastLimit(ThreadError):
    """A value that is well formed as far as is known, so that reading can go on after it."""


@dataclass(slots=True)
class Record:
    """A top-level value, or an item of the top-level list that starts on line `list_line`."""

    value: Any
    line: int
    place: str
    list_line: int | None = None
    number: int = 0


def records(source: Source, on_error: OnError) -> Iterator[Record]:
    """A bad line of JSONL goes to `on_error`, as does a value that is past a limit or does not
    decode. Anything else that is malformed in a document ends the reading."""
    is_lines = _is_line_by_line(source)
    found = _read_lines(source, on_error) if is_lines else _Document(source, on_error).records()
    for number, record in enumerate(found, 1):
        record.number = number
        yield record


def sample(source: Source, size: int) -> list[Any]:
    """The first values that can be read. Errors are left for the reader to report."""
    values = []
    try:
        for record in islice(records(source, lambda error: None), size):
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


def _read_lines(source: Source, on_error: OnError) -> Iterator[Record]:
    for number, line in enumerate(source.lines(mark_long=True), 1):
        place, values, problem = f"{source.name}:{number}", [], None
        try:
            source.check_decoded(line)
            start = _skip_space(line, 0)
            while start < len(line):
                value, end = _decode(line, start)
                values.append(value)
                start = _skip_space(line, end)
        except json.JSONDecodeError as error:
            problem = _malformed(error, place, error.pos + 1)
        except ArgthreadError as error:
            problem = ThreadError(str(error), place)
        if problem:
            on_error(problem)
        for value in values:
            if isinstance(value, list):
                yield from (Record(item, number, place, number) for item in value)
            else:
                yield Record(value, number, place)


class _Document:
    """Values that follow one another. A top-level list is never held whole."""

    def __init__(self, source: Source, on_error: OnError) -> None:
        self._source, self._on_error = source, on_error
        self._pieces = source.lines(limit=_CHUNK)
        self._text = ""
        self._start = 0
        self._line = 1

    def records(self) -> Iterator[Record]:
        while first := self._peek():
            if first != "[":
                yield from self._next(None)
                continue
            list_line = self._line
            self._advance(self._start + 1)
            while self._peek() != "]":
                yield from self._next(list_line)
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

    def _next(self, list_line: int | None) -> Iterator[Record]:
        self._peek()
        try:
            record = self._take(list_line)
        except _PastLimit as error:
            problem = ThreadError(error.reason, f"{self._source.name}:{self._line}")
        else:
            yield record
            return
        self._pass_over()
        self._on_error(problem)

    def _pass_over(self) -> None:
        """Move to the end of the value without holding it."""
        depth, in_string = 0, False
        while True:
            end = len(self._text)
            for match in _STRUCTURE.finditer(self._text, self._start):
                mark = match[0]
                if mark == "\\":  # what it escapes is yet to be read
                    end = match.start()
                elif mark == '"':
                    in_string = not in_string
                elif in_string:
                    continue
                elif not depth and mark in ",]":
                    return self._advance(match.start())
                elif mark in "[]{}" and not (depth := depth + (1 if mark in "[{" else -1)):
                    return self._advance(match.end())
            self._advance(end)
            if not self._read_more():
                return self._advance(len(self._text))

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
                if not (_NUMBER_MAY_GO_ON.fullmatch(self._text, end) and self._read_more()):
                    break
        _check(check_record_size, end - self._start)
        _check(self._source.check_decoded, self._text[self._start : end])
        record = Record(value, self._line, f"{self._source.name}:{self._line}", list_line)
        self._advance(end)
        return record

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._start, end)
        self._start = end

    def _read_more(self) -> bool:
        """Quadruple what is held, so that a long value is parsed in linear time."""
        held = len(self._text) - self._start
        _check(check_record_size, held)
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


def _check(check: Callable[[Any], None], value: Any) -> None:
    try:
        check(value)
    except ArgthreadError as error:
        raise _PastLimit(str(error)) from None


def _skip_space(text: str, start: int) -> int:
    match = _SPACE.match(text, start)
    return match.end() if match else start


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise _PastLimit(_TOO_DEEP) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise _PastLimit("malformed JSON: a number has too many digits") from None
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
    raise _PastLimit(_TOO_DEEP)


def _ends_early(error: json.JSONDecodeError) -> bool:
    """Whether more text could mend the error: at most part of one word or escape is left."""
    rest = error.doc[error.pos :].strip()
    return error.msg.startswith("Unterminated") or bool(re.fullmatch(r"[\w\\.+-]{0,12}", rest))


def _malformed(error: json.JSONDecodeError, place: str, column: int | None) -> ThreadError:
    if _ends_early(error) and error.pos > 0:
        return ThreadError("malformed JSON: it ends early, so it may be truncated", place)
    where = f" at column {column}" if column else ""
    return ThreadError(f"malformed JSON: {error.msg.removesuffix(' at')}{where}", place)
