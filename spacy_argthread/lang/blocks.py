"""The line structure of forum text: prose, `>` quotes and code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .registry import SCRIPTS

Kind = Literal["prose", "quote", "code"]

LIST_MARKER = re.compile(
    r"(?:[-*+•‣◦–]\s|[・･①-⑳]|（\d{1,3}）|\d{1,3}[．）]"
    r"|\(?(?:\d{1,3}(?:\.\d{1,3}){0,4}|[a-zA-Z]|[ivx]{2,4})(?:\.\)|[.)])(?=\s|$))"
)

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]*+(?:\r\n|.|\Z)", re.DOTALL)
# Not quotes: anchors (>>12), comparisons (>= 3, >50%) and faces (>_<, >:-( )
_QUOTE = re.compile(r"(?![>＞]{2}\d|>=|>\d+%|>[_.]+<|>:\S)(?:[>＞]|&gt;)")
_QUOTE_PREFIX = re.compile(r"(?:[>＞]\s*|&gt;\s*)*+")
_FENCE = re.compile(r"(`{3,}+)[^`]*$|(~{3,}+)[\w+-]*$")
_CODE_SIGN = re.compile(r"[{}=\\]|\w\(|\w_\w|[;(\[]$|^[$#]|^(?:import|from \S+ import|return)\b")
_DANGLING = re.compile(
    r"(?:,|\b(?:a|an|and|as|at|because|but|by|for|from|if|in|is|of|on|or|than|that|the|to|with))$"
)
_WRAP_WIDTH = 45  # a shorter line was ended by its author, not by a mail program


class Block(NamedTuple):
    """A stretch that no sentence crosses, with no white space at either end."""

    start: int
    end: int
    kind: Kind


class _Line(NamedTuple):
    start: int
    text: str  # stripped
    indented: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def find_blocks(text: str) -> list[Block]:
    """One block for each line, each run of hard-wrapped lines and each piece of code."""
    lines = list(_lines(text))
    blocks: list[Block] = []
    for i, (line, in_code) in enumerate(zip(lines, _code_lines(lines), strict=True)):
        if not line.text:
            continue
        kind: Kind = "code" if in_code else "quote" if _QUOTE.match(line.text) else "prose"
        if blocks and blocks[-1].kind == kind and (in_code or _wraps(lines[i - 1].text, line.text)):
            blocks[-1] = blocks[-1]._replace(end=line.end)
        else:
            blocks.append(Block(line.start, line.end, kind))
    return blocks


def unquoted(text: str) -> str:
    """A line without its leading quote marks."""
    return _QUOTE_PREFIX.sub("", text, count=1)


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        raw = match[0]
        indent = len(raw) - len(raw.lstrip())
        yield _Line(match.start() + indent, raw.strip(), raw.startswith(("    ", "\t")))


def _code_lines(lines: list[_Line]) -> list[bool]:
    code = [False] * len(lines)
    fence, opened = "", 0
    for i, line in enumerate(lines):
        if not fence:
            if match := _FENCE.match(line.text):
                fence, opened = match[1] or match[2], i
            elif len(line.text) > 6 and line.text[:3] == line.text[-3:] == "```":
                code[i] = True
        elif line.text.endswith(fence):
            code[opened : i + 1] = [True] * (i + 1 - opened)
            fence = ""
    if fence.startswith("`"):  # never closed; a lone row of tildes is only decoration
        code[opened:] = [True] * (len(lines) - opened)
    # People indent paragraphs, lists and quotes too, so indented lines must also look like code.
    run: list[int] = []
    for i, line in enumerate([*lines, _Line(0, "", False)]):
        marked = _QUOTE.match(line.text) or LIST_MARKER.match(line.text)
        if line.indented and line.text and not marked:
            run.append(i)
            continue
        if any(_looks_like_code(lines[j].text) for j in run):
            code[run[0] : i] = [True] * len(run)
        run = []
    return code


def _looks_like_code(line: str) -> bool:
    return line[-1] not in ".?!。" and "://" not in line and bool(_CODE_SIGN.search(line))


def _wraps(above: str, line: str) -> bool:
    line = unquoted(line)
    if not line or LIST_MARKER.match(line):
        return False
    if any(script.runs_on(above, line) for script in SCRIPTS):
        return True
    if len(above) < _WRAP_WIDTH:
        return False
    if _DANGLING.search(above[-12:]):
        return True
    is_word = above[-1].isalnum() and above[-1] < "\u3000"  # a Japanese line needs no full stop
    return is_word and line[0].islower() and not line.startswith(("http", "ttp", "www."))
