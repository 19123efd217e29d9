"""MediaWiki talk pages: their source, Special:Export's XML, or the API's JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...io.json_stream import records
from ...io.sources import Source, check_record_size
from ...io.xml_stream import elements
from ...thread import Thread
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import as_dict, paragraphs, present, tidy
from .logs import first_lines
from .wikitext import OUTDENT, SIGNED, read_signature, wikitext_to_text, without_templates

_SECTION = re.compile(r"(={1,6})\s*(.+?)\s*\1\s*")
_HOLDERS = ("parse", "query", "pages", "revisions", "slots", "main", "wikitext")

Line = tuple[int, str]  # the depth of its indent, and its words


def matches(head: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<mediawiki\b", head))


def matches_text(source: Source) -> bool:
    lines = first_lines(source)
    return bool(lines) and not re.match(r'[\[\s]*\{(?:\s*"|$)', lines[0]) and _is_signed(lines)


def matches_json(value: Any) -> bool:
    return any(_is_signed(text.splitlines()) for _, text in _api_pages(value, ""))


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    return join(sources, run, _collect)


def _is_signed(lines: list[str]) -> bool:
    return any("[[" in line and SIGNED.search(tidy(line)) for line in lines)


def _api_pages(value: Any, title: str) -> Iterator[tuple[str, str]]:
    node = as_dict(value)
    title = str(node.get("title", title))
    is_page = node.keys() & {"contentmodel", "content_model", "pageid", "*"}
    for key in ("*", "content", "source", "wikitext") if is_page else ():
        if isinstance(node.get(key), str):
            yield title, node[key]
    for key in filter(node.__contains__, _HOLDERS):
        inner = list(node[key].values()) if key == "pages" and as_dict(node[key]) else node[key]
        listed = inner if isinstance(inner, list) else [inner]
        for part in listed[:1] if key == "revisions" else listed:
            yield from _api_pages(part, title)


def _pages(source: Source, run: Run) -> Iterator[tuple[str, str]]:
    if source.container == "json":
        for record in records(source, run.refuse):
            yield from _api_pages(record.value, source.label)
    elif matches(source.head(1000)):
        yield from _exported_pages(source)
    else:
        text = ""
        for line in source.lines():
            source.check_decoded(line)
            check_record_size(len(text := text + line))
        yield source.label, text


def _exported_pages(source: Source) -> Iterator[tuple[str, str]]:
    """The last revision of each page that is a discussion."""
    text = ""
    for element in elements(source, "revision", "page"):
        if element.tag.endswith("revision"):
            text = element.findtext("{*}text", "")
        elif _is_signed(text.splitlines()):
            yield element.findtext("{*}title", source.label), text


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    for page, text in _pages(source, run):
        for number, (title, lines) in enumerate(_sections(without_templates(tidy(text)))):
            for draft in _drafts(number, title, lines, source.name, run):
                draft.thread, draft.thread_meta = f"{page}:{number}", present(title=title)
                yield draft


def _drafts(section: int, title: str, lines: list[Line], place: str, run: Run) -> Iterator[Draft]:
    above: list[tuple[int, str]] = []  # the depth and id of each comment that may be answered
    for number, comment in enumerate(_comments(lines), 1):
        id = f"{section}.{number}"
        with run.guard(place, 1, id):
            body, author, time = read_signature("\n".join(words for _, words in comment))
            text = wikitext_to_text(body)
            if not (author or (text and section)):  # a banner, or the page's own notes
                continue
            text = text if above else paragraphs(title, text)
            depth = min(comment[0][0], comment[-1][0])
            above = [one for one in above if one[0] < depth]
            yield Draft(place, None, id, text, above[-1][1] if above else None, author, time)
            above.append((depth, id))


def _sections(text: str) -> list[tuple[str, list[Line]]]:
    """Each title, and the lines below it. Lower headings start no thread."""
    lines = [(_SECTION.fullmatch(line), line) for line in text.splitlines() if line.strip()]
    top = max(2, min((len(heading[1]) for heading, _ in lines if heading), default=2))
    sections: list[tuple[str, list[Line]]] = [("", [])]
    depth = 0
    for heading, line in lines:
        if not heading:
            words = line.lstrip(":*#")
            depth = depth + 1 if OUTDENT in words else len(line) - len(words)
            sections[-1][1].append((depth, words.replace(OUTDENT, "")))
        elif len(heading[1]) <= top:
            sections.append((wikitext_to_text(heading[2]), []))
    return sections


def _comments(lines: list[Line]) -> Iterator[list[Line]]:
    """A signature ends a comment. So does a reply to one that its author did not sign."""
    held: list[Line] = []
    for depth, words in lines:
        is_signed = SIGNED.search(words)
        is_reply = is_signed and depth and all(other != depth for other, _ in held)
        if held and is_reply and not held[-1][1].endswith(":"):
            yield held
            held = []
        held.append((depth, words))
        if is_signed:
            yield held
            held = []
    if held:
        yield held
