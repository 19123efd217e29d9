"""A PDF's paragraphs. The file has only lines on pages, so they are told by the layout."""

from __future__ import annotations

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdf

from ...errors import ArgthreadError
from ...io.sources import check_expansion
from ...thread import MAX_POST_CHARS

_STAMP_CHARS = 60  # a scanner's name or a page number, on a page that is otherwise a picture
_SCAN_PIXELS = 400_000
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:p[aá]g\w*\.? ?|seite )?\d{1,3}(?: ?(?:/|of|de|sur|von) ?\d+)?\W*"
)
_ITEM = re.compile(r"[■・]|[-–*] |\(?(?:\d{1,2}|[a-z])[.)] ")
_ENDED = re.compile(r"[.!?:。！？][\"'”’)）」]*$")
_WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


@dataclass
class _Line:
    text: str
    x: float
    y: float
    size: float
    page: int


def pdf_paragraphs(data: bytes, warn: Callable[[str], None]) -> Iterator[str]:
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise ArgthreadError("is protected by a password; save a copy without one")
    pages, scans, n_bytes, n_chars = [], [], 0, 0
    for number, page in enumerate(reader.pages, 1):
        n_bytes += len(content.get_data()) if (content := page.get_contents()) is not None else 0
        check_expansion(len(data), n_bytes)
        lines = _lines(page, number)
        size = sum(len(line.text) for line in lines)
        if size < _STAMP_CHARS and _largest_picture(page) >= (_SCAN_PIXELS if size else 1):
            scans.append(str(number))
        elif lines:
            pages.append(lines)
        if (n_chars := n_chars + size) > 2 * MAX_POST_CHARS:  # enough to be refused
            yield from (line.text for lines in pages for line in lines)
    if pages and scans:
        warn(f"pages that are pictures, and are not read: {', '.join(scans)}")
    yield from _paragraphs(_without_margins(pages))
    yield from (str(answer) for answer in reader.get_form_text_fields().values() if answer)


def _largest_picture(page: Any) -> int:
    """In pixels. A drawing, which may hold pictures, counts as one."""
    inner = page
    for key in ("/Resources", "/XObject"):
        if key not in inner:
            return 0
        inner = inner[key]
    found = [one.get_object() for one in inner.values()]
    sizes = (one["/Width"] * one["/Height"] if "/Width" in one else 1 for one in found)
    return max(sizes, default=0)


def _lines(page: Any, number: int) -> list[_Line]:
    lines: list[_Line] = []
    is_open = False

    def visit(text: str, outer: list[float], inner: list[float], font: Any, size: float) -> None:
        nonlocal is_open
        _, _, _, scale, x, y = pypdf.mult(inner, outer)
        for i, piece in enumerate(text.split("\n")):
            if is_open and not i:
                lines[-1].text += piece
            elif is_open := bool(piece.strip()):
                lines.append(_Line(piece, x, y, abs(size * scale) or size, number))

    page.extract_text(visitor_text=visit)
    for line in lines:
        line.text = re.sub("[ﬀ-ﬆ]", lambda m: unicodedata.normalize("NFKC", m[0]), line.text)
        line.text = re.sub(r"[ \t\xa0]+", " ", line.text).strip()
        line.text = re.sub(r"^[•●▪◦\uf0b7\uf0a7] ?", "- ", line.text)
    return lines


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Drop page numbers, and the headers and footers that most pages repeat."""

    def key(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.y)

    uses = Counter(one for lines in pages for one in set(map(key, lines)))
    kept = []
    for lines in pages:
        heights = sorted({line.y for line in lines})
        for line in lines:
            is_number = line.y in (heights[0], heights[-1]) and _PAGE_NUMBER.fullmatch(line.text)
            is_outer = len(heights) > 2 and line.y in (*heights[:2], *heights[-2:])
            is_repeated = is_outer and uses[key(line)] > max(1, len(pages) / 2)
            if not (is_number or is_repeated):
                kept.append(line)
    return kept


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    if not lines:
        return
    full = sorted(len(line.text) for line in lines)[len(lines) * 9 // 10]
    gaps = [
        (above.y - below.y) / below.size
        for above, below in pairwise(lines)
        if above.y - below.y > below.size / 2 > 0 and not _ENDED.search(above.text)
    ]
    leading = sorted(gaps)[len(gaps) // 4] if gaps else 1.2
    words = set(re.findall(r"\w+", " ".join(line.text for line in lines).lower()))
    text = lines[0].text
    for above, below in pairwise(lines):
        is_ended = bool(_ENDED.search(above.text))
        room = (
            full - len(above.text) - (1 if _WIDE.match(below.text) else len(below.text.split()[0]))
        )
        is_short = room > full * (0.15 if is_ended else 0.4)
        is_apart = above.page == below.page and above.y - below.y > 1.2 * leading * below.size
        is_marked = below.x - above.x > below.size or above.page != below.page
        if is_apart or (is_ended and (is_short or is_marked or _ITEM.match(below.text))):
            yield text
            text = below.text
        elif is_short and not below.text[0].islower():  # as in an address or a list
            text += f"\n{below.text}"
        else:
            text = _joined(text, below.text, words)
    yield text


def _joined(text: str, line: str, words: set[str]) -> str:
    """A hyphen at a line's end stays, unless the letter has the word without it elsewhere."""
    if broken := re.search(r"(\w+)[-‐\xad]$", text[-50:]):
        is_one = text[-1] == "\xad" or (broken[1] + re.split(r"\W", line)[0]).lower() in words
        return text[:-1] + line if is_one else text + line
    return text + ("" if _WIDE.match(text[-1]) and _WIDE.match(line) else " ") + line
