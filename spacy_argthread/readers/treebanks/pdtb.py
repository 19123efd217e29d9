"""The pipe files of the Penn Discourse Treebank: 2.0 with its text, 3.0 and GDTB with offsets."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from ...errors import ArgthreadError, ThreadError, brief
from ...io.sources import Source
from ...thread import Thread
from ..run import Run
from .relation_pairs import detokenize, pair_thread

_ROW = re.compile(r"(?:Implicit|Explicit|AltLexC?|EntRel|NoRel|Hypophora)(?:\|[^|\n]*){31}")
_SPANS = re.compile(r"\d{1,9}\.\.\d{1,9}(?:;\d{1,9}\.\.\d{1,9})*")
_V2_COLUMNS = 48
_V3_COLUMNS = range(32, 36)

_Piece = tuple[int, str]  # where it starts, and its text


def matches_text(source: Source) -> bool:
    return bool(_ROW.match(source.text_head().lstrip()))


def read(source: Source, run: Run) -> Iterator[Thread]:
    raw = cache(partial(_raw_text, source))
    for number, line in enumerate(source.lines(), 1):
        cells = line.rstrip("\r\n").split("|")
        if len(cells) in _V3_COLUMNS:
            raw()  # its absence is the file's fault, not each row's
        if line.strip():
            with run.guard(f"{source.name}:{number}"):
                source.check_decoded(line)
                thread = _read_row(cells, raw, source.stem, f"{source.label}:{number}")
                thread.source = f"{source.name}:{number}"
                yield thread


def _read_row(cells: list[str], raw: Callable[[], str], document: str, name: str) -> Thread:
    is_explicit = cells[0] == "Explicit"
    if len(cells) == _V2_COLUMNS:
        document, sense = f"wsj_{cells[1]:0>2}{cells[2]:0>2}", cells[11]
        arg1, arg2, *connective = (
            [(_spans(cells[i])[0][0], cells[i + 2])] for i in (22, 32, 3)[: 2 + is_explicit]
        )
    elif len(cells) in _V3_COLUMNS:
        sense = cells[8]
        is_explicit &= bool(cells[1])  # GDTB leaves the span of some connectives empty
        arg1, arg2, *connective = (_cut(raw(), cells[i]) for i in (14, 20, 1)[: 2 + is_explicit])
    else:
        raise ThreadError(f"the row has {len(cells)} columns: PDTB 2.0 has 48, and 3.0 has 34")
    # Users' sentences have their connectives, so an explicit one goes back into its argument.
    for start, words in (piece for pieces in connective for piece in pieces):
        if not any(at <= start < at + len(text) for at, text in arg1 + arg2):
            arg2.append((start, words))
    first, second = (
        " ".join(text for _, text in pieces) for pieces in sorted([sorted(arg1), sorted(arg2)])
    )
    if len(cells) != _V2_COLUMNS and raw().count(" , ") > raw().count(",") / 2:
        first, second = detokenize(first), detokenize(second)
    return pair_thread(first, second, name=name, document=document, kind=cells[0], sense=sense)


def _spans(cell: str) -> list[list[int]]:
    if not _SPANS.fullmatch(cell):
        raise ThreadError(f"{brief(cell)} is not a list of spans such as 12..40;45..60")
    return [list(map(int, span.split(".."))) for span in cell.split(";")]


def _cut(text: str, cell: str) -> list[_Piece]:
    spans = _spans(cell)
    if any(end > len(text) for _, end in spans):
        raise ThreadError(f"the span {cell} lies beyond the raw text's {len(text):,} characters")
    return [(start, text[start:end]) for start, end in spans]


def _raw_text(source: Source) -> str:
    """gold/00/NAME has its text in raw/00/NAME."""
    path = source.path.absolute()
    path = path.parent.parent.parent / "raw" / path.parent.name / source.stem
    if not path.is_file():
        raise ArgthreadError(f"holds only offsets, and their text is not in {path}")
    return "".join(Source(path, str(path), source.given_encoding).lines())
