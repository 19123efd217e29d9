"""Mail: mbox archives and single messages. docs/mail.md gives the rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from ....errors import ThreadError
from ....io.sources import MAX_RECORD_CHARS, Source, check_record_size
from ....thread import Thread
from ...drafts import Draft
from ...pool import join
from ...run import Run
from ...values import paragraphs, present
from .body import clean_body
from .earlier import Context, Earlier
from .envelopes import Envelope, read_envelope, thread
from .mime import content_of

_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S.{0,300}?\d:\d\d.{0,40}|From -?\s*")
_HEADER = re.compile(rb"[!-9;-~]+:")
# With its history a body may be far longer than its post, so it waits outside the draft's text.
_BODY = "body"


def matches(head: bytes) -> bool:
    first, _, rest = head.lstrip().partition(b"\n")
    if _SEPARATOR.fullmatch(first.rstrip()):
        return bool(_HEADER.match(rest))
    headers = re.split(rb"\r?\n\r?\n", head, maxsplit=1)[0]
    return bool(_HEADER.match(first)) and all(
        re.search(pattern, headers, re.IGNORECASE | re.MULTILINE)
        for pattern in (rb"^from:", rb"^(message-id|mime-version|received):")
    )


def read(sources: list[Source], run: Run) -> Iterator[Thread]:
    """Read twice: the headers say which thread each message is in, and then come the bodies."""
    envelopes: dict[Source, list[Envelope]] = {source: [] for source in sources}
    for source in sources:
        with run.quiet().guard(source.name):
            for _, data, _ in _messages(source):
                envelopes[source].append(read_envelope(data, source.given_encoding))
    thread([envelope for listed in envelopes.values() for envelope in listed])

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        for (line, data, size), envelope in zip(_messages(source), envelopes[source], strict=False):
            place, root = f"{source.name}:{line}", envelope.root or envelope
            for id, parent in envelope.gaps.items():
                yield Draft(place, root.id, id, parent=parent, meta={"placeholder": True})
            with run.guard(place, 1, envelope.id):
                check_record_size(size)
                if not _HEADER.match(data.lstrip()):
                    raise ThreadError("this is not a mail message: it has no headers")
                content = content_of(data, source.given_encoding, partial(run.warn, source=place))
                yield _draft(envelope, *content, place)

    return join(sources, run, collect, _write_posts)


def _messages(source: Source) -> Iterator[tuple[int, bytes, int]]:
    """Each message's first line, its bytes up to the limit, and its size.

    A line of prose that starts with "From " splits nothing.
    """
    lines: list[bytes] = []
    start, size, held = 1, 0, b""
    with source.open() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARS), b""), 1):
            if held and _HEADER.match(line):
                if any(map(bytes.strip, lines)):
                    yield start, b"".join(lines), size
                start, lines, size = number - 1, [], 0
            elif held:
                lines.append(held)
            held = line if _SEPARATOR.fullmatch(line.rstrip()) else b""
            if not held and (size := size + len(line)) < MAX_RECORD_CHARS:
                lines.append(line[1:] if line.startswith(b">From ") else line)
    if any(map(bytes.strip, lines)):
        yield start, b"".join(lines), size


def _draft(envelope: Envelope, body: str, n_attached: int, place: str) -> Draft:
    root = envelope.root or envelope
    is_opener = envelope.id == root.id and envelope.parent is None
    return Draft(
        place,
        root.id,
        envelope.id,
        envelope.topic if is_opener else "",
        envelope.parent,
        envelope.author,
        envelope.time,
        present(subject=envelope.subject, parent_inferred=envelope.is_inferred)
        | present(attachments=n_attached or None)
        | {_BODY: (body, envelope.is_reply)},
        root=root.top,
        thread_meta=present(title=None if root.is_private else root.topic),
        account=envelope.account,
        is_private=envelope.is_private,
    )


def _write_posts(drafts: list[Draft]) -> None:
    """Clean one thread's bodies, each beside the messages that came before it."""
    earlier = Earlier()
    for draft in _parents_first([draft for draft in drafts if _BODY in draft.meta]):
        body, is_reply = draft.meta.pop(_BODY)
        parent = None if draft.meta.get("parent_inferred") else draft.parent
        text = clean_body(body, Context(earlier, draft.author, parent, is_reply))
        earlier.add(draft.id, parent, draft.author, body, text)
        draft.text = paragraphs(draft.text, text)


def _parents_first(drafts: list[Draft]) -> Iterator[Draft]:
    """Otherwise by time, which a sender's clock may have wrong."""
    waiting = {draft.id: draft for draft in drafts}
    for draft in sorted(drafts, key=lambda draft: draft.time or "~"):
        line, id = [], draft.id
        while id in waiting:
            line.append(waiting.pop(id))
            id = line[-1].parent or ""
        yield from reversed(line)
