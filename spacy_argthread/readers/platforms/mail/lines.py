"""A body as lines, each with its depth of quoting."""

from __future__ import annotations

import re
from typing import NamedTuple

RULE = re.compile(r"[_=*-]{20,}\s*|--~[-~]+")
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++(?:@| at )[\w-]++(?:\.[\w-]++)+")

# Not marks: comparisons, and the arrows around GroupWise's attribution
_QUOTE_MARKS = re.compile(r"(?!>=|>\d+%|>>> .{10,200} >>>)(?: {0,3}[>＞])+ ?")
# Yahoo runs its attribution on from the author's last line.
_RUN_ON = re.compile(r"(?<=\S) {2,8}(?=On \w+, .{0,40}\d:\d\d.{0,150}wrote: *$)", re.MULTILINE)
# Samsung runs its banner on from there too, and the header on from the banner.
_BANNER = re.compile(r"(?<!-)-{8} Original message -{8}(?=From: )")


class Line(NamedTuple):
    depth: int
    words: str
    is_history: bool = False  # a quote that may go, unless an answer follows it


def split_lines(text: str) -> list[Line]:
    text = _BANNER.sub(r"\n\g<0>\n", _RUN_ON.sub("\n", text))
    return [_split(line) for line in text.split("\n")]


def _split(line: str) -> Line:
    marks = _QUOTE_MARKS.match(line)
    depth = len(marks[0].replace(" ", "")) if marks else 0
    words = line[marks.end() if marks else 0 :].replace("\xa0", " ")
    return Line(depth, "-- " if re.fullmatch("-- +", words) else words.rstrip())
