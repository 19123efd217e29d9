"""One input file as bytes or text, whatever it is compressed with."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any

from xopen import xopen

from ..errors import ArgthreadError, ThreadError
from .decoding import UNDECODED, damaged_utf8_line, detect_encoding

MAX_RECORD_CHARS = 128_000_000
MAX_EXPANSION = 500
EXPANSION_CHECKED_FROM = 32_000_000
HEAD_BYTES = 1 << 20

COMPRESSED_SUFFIXES = (".gz", ".zst", ".zstd", ".bz2", ".xz")

_LONG_LINE = "\udc00"  # no decoder gives it
_SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")  # pzstd starts so, unknown to xopen


class NotADiscussion(ArgthreadError):
    """The file holds no posts. That is an error only if the user named the file."""


@dataclass(eq=False)
class Source:
    """A file that can be opened any number of times. `name` is what messages call it."""

    path: Path
    name: str
    given_encoding: str | None = None
    folder: str | None = None  # the name of the given folder in which it was found
    container: str | None = None
    is_frame: bool = False  # the rows of a DataFrame, as JSONL
    label: str = field(default="", init=False)  # names the threads that have no id of their own
    tables: list[dict[str, Any]] = field(default_factory=list, init=False)  # for the receipt
    ends_with_newline: bool = field(default=True, init=False)
    position: int = field(default=0, init=False)
    skipped: bool = field(default=False, init=False)

    @property
    def in_folder(self) -> bool:
        return self.folder is not None

    @property
    def suffix(self) -> str:
        return self._plain_name.suffix.lower()

    @property
    def stem(self) -> str:
        return self._plain_name.stem

    @property
    def _plain_name(self) -> PurePath:
        name = PurePath(self.name)
        return name.with_suffix("") if name.suffix.lower() in COMPRESSED_SUFFIXES else name

    @cached_property
    def encoding(self) -> str:
        if self.given_encoding:
            return self.given_encoding
        head = self.head()
        if (found := detect_encoding(head)) is None:
            raise NotADiscussion("unknown format: it holds binary data, not text")
        if line := damaged_utf8_line(head, found):
            raise ThreadError(
                "this line has a byte that is not valid UTF-8, among text that is. Mend it, or "
                "give --encoding utf-8 to read all but the damaged records",
                f"{self.name}:{line}",
            )
        return found

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed."""
        # By its descriptor, as xopen would trust the name, which browsers keep when they unpack.
        with self.path.open("rb", 0) as file, open(file.fileno(), "rb", closefd=False) as raw:
            packing = "zst" if _SKIPPABLE_FRAME.match(raw.peek(4)) else None
            with xopen(raw, "rb", threads=0, format=packing) as content:
                yield io.BufferedReader(_Metered(self, raw, content), 1 << 16)

    def head(self, size: int = HEAD_BYTES) -> bytes:
        """The first bytes. Damage after the first of them is left for the reader to meet."""
        head = b""
        with self.open() as stream:
            try:
                while len(head) < size and (chunk := stream.read1(size - len(head))):  # type: ignore[attr-defined]
                    head += chunk
            except ArgthreadError:
                if not head:
                    raise
        return head

    def text_head(self, size: int = HEAD_BYTES) -> str:
        return self.head(size).decode(self.encoding, "replace").lstrip("\ufeff")

    def is_blank(self) -> bool:
        return not any(line.strip() for line in self.lines(limit=HEAD_BYTES, newline="\r"))

    def lines(
        self, *, limit: int | None = None, newline: str = "", mark_long: bool = False
    ) -> Iterator[str]:
        """Lines with their ends as written, in pieces of `limit` characters if that is given.

        Bytes that do not decode are left in for `check_decoded`, so they spoil one record only.
        With `mark_long`, so is a mark in place of a line past the limit.
        """
        encoding = self.encoding
        with (
            self.open() as stream,
            io.TextIOWrapper(stream, encoding, "surrogateescape", newline=newline) as text,
        ):
            try:
                line = text.readline(limit or MAX_RECORD_CHARS).lstrip("\ufeff")
                while line:
                    if mark_long and len(line) >= MAX_RECORD_CHARS:
                        line = _pass_over(line, text)
                    check_record_size(len(line))
                    self.ends_with_newline = line[-1] in "\r\n"
                    yield line
                    line = text.readline(limit or MAX_RECORD_CHARS)
            except UnicodeError as error:
                raise self._undecodable() from error

    def check_decoded(self, text: str) -> None:
        if text.isascii():
            return
        if _LONG_LINE in text:
            check_record_size(MAX_RECORD_CHARS)
        if UNDECODED.search(text):
            raise self._undecodable()

    def _undecodable(self) -> ArgthreadError:
        return ArgthreadError(
            f"has bytes that are not valid {self.encoding}: it is damaged or truncated, or needs "
            "another --encoding (such as utf-8, cp1252 or cp932)"
        )


def _pass_over(piece: str, text: IO[str]) -> str:
    """Read to the line's end. Its mark opens or closes a quoted cell if the line did."""
    n_quotes = piece.count('"')
    while piece and piece[-1] not in "\r\n":
        piece = text.readline(HEAD_BYTES)
        n_quotes += piece.count('"')
    return '"' * (n_quotes % 2) + _LONG_LINE + "\n"


def check_record_size(n_chars: int) -> None:
    if n_chars >= MAX_RECORD_CHARS:
        raise ArgthreadError(
            f"one line or record is longer than the limit of {MAX_RECORD_CHARS:,} characters"
        )


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_CHECKED_FROM, MAX_EXPANSION * packed):
        raise ArgthreadError(
            f"expands to more than {MAX_EXPANSION} times its size, the limit that guards against "
            "decompression bombs; if you trust it, decompress it first"
        )


def check_archive(archive: zipfile.ZipFile, size: int) -> None:
    """zipfile unpacks no more than a member declares."""
    check_expansion(size, sum(member.file_size for member in archive.infolist()))


class _Metered(io.RawIOBase):
    """Notes how far the file has been read, and stops at damage or a decompression bomb."""

    def __init__(self, source: Source, raw: IO[bytes], content: Any) -> None:
        self._source, self._raw, self._content = source, raw, content
        self._total = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._content.readinto1(buffer)
        except EOFError as error:
            raise ArgthreadError("is truncated: the compressed data ends early") from error
        except Exception as error:  # each decompressor has a class of its own
            raise ArgthreadError(f"is damaged: {error}") from error
        self._total += size
        self._source.position = self._raw.tell()
        check_expansion(self._source.position, self._total)
        return size
