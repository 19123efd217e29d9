"""HTML as a post's text, with `>` before quotes and fences around code."""

from __future__ import annotations

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..errors import ThreadError

MAX_TAGS = 50_000
_MAX_PREFIX = 40

_HIDDEN = {"script", "style", "head", "svg", "template", "noscript"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "table", "dl", "details", "aside"}
_LINES = {"div", "tr", "dt", "dd", "summary", "section", "article", "figure", "header", "footer"}
_WRAPPERS = {"code": "`", "del": "~~", "s": "~~", "strike": "~~"}
_OTHER_TAGS = {"a", "b", "i", "u", "em", "strong", "br", "img", "sub", "sup", "kbd", "ins", "tt"}
_OTHER_TAGS |= {"span", "ul", "ol", "li", "pre", "blockquote", "td", "th", "thead", "tbody", "q"}
_KNOWN_TAGS = _PARAGRAPHS | _LINES | _OTHER_TAGS | set(_WRAPPERS) | {"picture", "source", "video"}

_TAG = re.compile(r"<(?=/?([A-Za-z][\w-]*))")


def escape_unknown_tags(html: str) -> str:
    return _TAG.sub(lambda match: "<" if match[1].lower() in _KNOWN_TAGS else "&lt;", html)


def html_to_text(html: str, prepare: Callable[[LexborHTMLParser], None] | None = None) -> str:
    """`prepare` may edit the parsed page first."""
    if html.count("<") > MAX_TAGS:
        raise ThreadError(f"a post has more HTML tags than the limit of {MAX_TAGS:,}")
    page = LexborHTMLParser(html.encode("utf-8", "replace").decode())
    if prepare:
        prepare(page)
    writer = _Writer()
    pending: list[LexborNode | Callable[[], object]] = [page.body] if page.body else []
    while pending:
        step = pending.pop()
        if not isinstance(step, LexborNode):
            step()
        elif close := writer.open(step):
            pending.append(close)
            pending += reversed(list(step.iter(include_text=True)))
    return writer.finish()


class _Writer:
    """Builds lines. A break is owed until text follows it, so empty elements leave no trace."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._words: list[str] = []
        self._quote_depth = self._line_depth = 0
        self._owed = 0
        self._marker = ""
        self._counters: list[int | None] = []

    def open(self, node: LexborNode) -> Callable[[], object] | None:
        """Start an element. Return what ends it, or None if its children are not to be read."""
        tag = node.tag or ""
        if tag == "-text":
            self._write(node.text_content or "")
        elif tag == "br":
            self._owed = min(self._owed + 1, 2)
        elif tag == "pre":
            self._code(node.text())
        elif tag == "img":
            self._image(node)
        elif tag == "a":
            return self._link(node)
        elif tag == "blockquote":
            self._quote(1)
            return lambda: self._quote(-1)
        elif tag in ("ul", "ol"):
            return self._list(node)
        elif tag == "li":
            return self._item()
        elif tag in _WRAPPERS:
            self._write(_WRAPPERS[tag])
            return lambda: self._write(_WRAPPERS[tag])
        elif tag in ("td", "th"):
            self._write("" if self._owed else " | ")
            return lambda: None
        elif tag not in _HIDDEN and not tag.startswith("-"):
            size = (
                2 if tag in _PARAGRAPHS and not self._counters else int(tag in _LINES | _PARAGRAPHS)
            )
            self._break(size)
            return lambda: self._break(size)
        return None

    def finish(self) -> str:
        self._end_line()
        return "\n".join(self._lines).strip()

    def _break(self, size: int) -> None:
        self._owed = max(self._owed, size)

    def _write(self, text: str) -> None:
        if self._owed or not self._words:
            if not text.strip().strip("\u200b"):
                return
            self._start_line()
        self._words.append(text)

    def _start_line(self) -> None:
        self._end_line()
        if self._owed > 1 and self._lines:
            self._lines.append(_prefix(min(self._line_depth, self._quote_depth)).rstrip())
        self._words, self._marker = [self._marker], ""
        self._owed, self._line_depth = 0, self._quote_depth

    def _end_line(self) -> None:
        if line := re.sub(r"[ \t\r\n\f\xa0]+", " ", "".join(self._words)).strip():
            self._lines.append(_prefix(self._line_depth) + line)
        self._words = []

    def _quote(self, change: int) -> None:
        self._break(2)
        self._quote_depth += change

    def _code(self, code: str) -> None:
        self._break(2)
        if not code.strip():
            return
        self._marker = ""
        self._start_line()
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
        lines = [fence, *code.strip("\n").rstrip().split("\n"), fence]
        self._lines += [(_prefix(self._quote_depth) + line).rstrip() for line in lines]
        self._break(2)

    def _image(self, node: LexborNode) -> None:
        is_emoji = "emoji" in (node.attributes.get("class") or "")
        self._write((node.attributes.get("alt") or "") if is_emoji else "[image]")

    def _link(self, node: LexborNode) -> Callable[[], object] | None:
        address, label = node.attributes.get("href") or "", node.text().strip()
        if not label or label[0] in "@#" or not re.match(r"https?://", address):
            return lambda: None
        if label.startswith(("http://", "https://")) and label.rstrip(".…") in address:
            self._write(address)  # sites shorten the addresses that they show
            return None
        return lambda: self._write("" if "." in label and label in address else f" ({address})")

    def _list(self, node: LexborNode) -> Callable[[], object]:
        size = 1 if self._counters else 2
        start = node.attributes.get("start") or "1"
        first = int(start) if re.fullmatch(r"[0-9]{1,9}", start) else 1
        self._break(size)
        self._counters.append(first if node.tag == "ol" else None)

        def close() -> None:
            self._counters.pop()
            self._marker = ""
            self._break(size)

        return close

    def _item(self) -> Callable[[], object]:
        number = self._counters[-1] if self._counters else None
        if number is not None:
            self._counters[-1] = number + 1
        self._break(1)
        self._marker = "- " if number is None else f"{number}. "
        return lambda: self._break(1)


def _prefix(depth: int) -> str:
    return "> " * min(depth, _MAX_PREFIX)
