"""Mail: mbox archives and single messages, threaded by References and then by Subject."""

from __future__ import annotations

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from hashlib import sha1

import chardet

from ...errors import ThreadError
from ...io.sources import JAPANESE, MAX_RECORD_CHARS, Source, check_record_size
from ...thread import Thread
from ...thread.tree import timestamp
from ..dates import to_time
from ..drafts import Draft
from ..markup import html_to_text
from ..pool import join
from ..run import Run
from ..values import paragraphs, present
from .mail_text import clean_body, unflow

_SUBJECT_LASTS = 45 * 86_400  # seconds; after that, only "Re:" joins a thread by its subject
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S.{0,300}?\d:\d\d.{0,40}|From -?\s*")
_HEADER = re.compile(rb"[!-9;-~]+:")
_REPLY = r"(?:re|aw|sv|antw|rv|fwd?|wg|tr|返信|転送)\s*(?:\[\d+\]|\^\d+)?\s*[:：]"
_SUBJECT_PREFIX = re.compile(rf"(?:\s*(?:{_REPLY}|\[(?!patch|rfc)[^\]]*\]))*\s*", re.IGNORECASE)
# Mail programs label these with the standard's name, and write the vendor's superset.
_SUPERSETS = {
    **dict.fromkeys(("shift_jis", "shift-jis", "x-sjis", "sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("iso-8859-1", "latin1"), "cp1252"),
    **{"iso-2022-jp": "iso2022_jp_ext", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"},
}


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
    envelopes: dict[Source, list[_Envelope]] = {source: [] for source in sources}
    for source in sources:
        with run.quiet().guard(source.name):
            for _, data in _messages(source):
                envelopes[source].append(_envelope(data, source.given_encoding))
    _thread([envelope for listed in envelopes.values() for envelope in listed])

    def collect(source: Source, run: Run) -> Iterator[Draft]:
        for (line, data), envelope in zip(_messages(source), envelopes[source], strict=False):
            with run.guard(place := f"{source.name}:{line}", 1):
                if not _HEADER.match(data.lstrip()):
                    raise ThreadError("this is not a mail message: it has no headers")
                yield _draft(envelope, _body(data, source.given_encoding, place, run), place)

    return join(sources, run, collect)


@dataclass(slots=True)
class _Envelope:
    id: str
    references: list[str]
    subject: str
    author: str | None
    time: str | None
    root: _Envelope | None = None
    parent: str | None = None
    is_inferred: bool = False

    @property
    def topic(self) -> str:
        return _SUBJECT_PREFIX.sub("", self.subject, count=1) or self.subject


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    """Each message and its first line. A line of prose that starts with "From " splits nothing."""
    lines: list[bytes] = []
    start, size, held = 1, 0, b""
    with source.open() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARS), b""), 1):
            if held and _HEADER.match(line):
                if any(map(bytes.strip, lines)):
                    yield start, b"".join(lines)
                start, lines, size = number - 1, [], 0
            elif held:
                lines.append(held)
            held = line if _SEPARATOR.fullmatch(line.rstrip()) else b""
            if not held:
                lines.append(line[1:] if line.startswith(b">From ") else line)
                check_record_size(size := size + len(line))
    if any(map(bytes.strip, lines)):
        yield start, b"".join(lines)


def _decode(data: bytes, declared: str | None) -> str:
    try:
        return data.decode(_SUPERSETS.get(declared or "", declared) or _detect(data), "replace")
    except (LookupError, ValueError):  # labels such as "unknown-8bit"
        return data.decode(_detect(data), "replace")


def _detect(data: bytes) -> str:
    candidates = ("ascii", "utf-8", "iso2022_jp_2", "iso2022_jp_ext", *JAPANESE, "cp1252")
    found = chardet.detect(data, include_encodings=candidates, compat_names=False)
    return found["encoding"] or "utf-8"


def _envelope(data: bytes, encoding: str | None) -> _Envelope:
    block = re.split(rb"\r?\n\r?\n", data, maxsplit=1)[0]
    headers = email.message_from_string(_decode(block, encoding) + "\n\n", policy=_RAW_HEADERS)

    def ids(name: str) -> list[str]:
        value = str(headers.get(name, ""))
        found = re.findall(r"<([^<>]+)>", value) or re.findall(r"^\s*(\S+@\S+)\s*$", value)
        return ["".join(id.split()) for id in found]

    id = next(iter(ids("Message-ID")), None) or sha1(data, usedforsecurity=False).hexdigest()[:16]
    # In-Reply-To may also hold the sender's address, so References has the last word.
    references = ids("References")
    references += [other for other in ids("In-Reply-To")[:1] if other not in references]
    date = str(headers.get("Date", ""))
    return _Envelope(
        id,
        [other for other in references if other != id],
        _words(headers.get("Subject", "")),
        _author(_words(headers.get("From", ""))),
        to_time(date),
    )


class _HeadersOnly(email.policy.Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_RAW_HEADERS = _HeadersOnly()


def _words(header: str) -> str:
    """A header on one line, with its encoded words decoded."""
    return " ".join(
        str(email.policy.default.header_factory("subject", " ".join(header.split())[:2000])).split()
    )


def _author(sender: str) -> str | None:
    if match := re.fullmatch(r"\S+(?:@| at | en )\S+ \((.*)\)", sender):  # as Pipermail has it
        return match[1].strip('"') or sender.partition(" (")[0]
    name, _, address = sender.partition("<")
    return re.sub(r" via \S+$", "", name.strip().strip("\"'")) or address.rstrip(">") or None


def _thread(envelopes: list[_Envelope]) -> None:
    """Set each message's parent, and the message that opens its thread."""
    by_id: dict[str, _Envelope] = {}
    for number, envelope in enumerate(envelopes):
        first = by_id.setdefault(envelope.id, envelope)
        if (first.time, first.topic) != (envelope.time, envelope.topic):  # a reused id
            envelope.id += f"#{number + 1}"
            by_id[envelope.id] = envelope
    leaders: dict[str, str] = {}

    def leader(id: str) -> str:
        while (above := leaders.get(id, id)) != id:
            leaders[id] = id = leaders.get(above, above)
        return id

    for envelope in envelopes:
        envelope.parent = next(reversed(envelope.references), None)
        for other in envelope.references:
            leaders[leader(other)] = leader(envelope.id)
    openers: dict[str, _Envelope] = {}
    by_topic: dict[str, _Envelope] = {}
    for envelope in sorted(envelopes, key=lambda e: (e.parent in by_id, e.time or "~")):
        if (group := leader(envelope.id)) not in openers:
            openers[group] = _opener(envelope, by_topic)
        envelope.root = openers[group]
        if envelope.root.id != envelope.id and envelope.parent is None:
            envelope.parent, envelope.is_inferred = envelope.root.id, True


def _opener(first: _Envelope, by_topic: dict[str, _Envelope]) -> _Envelope:
    """The opener of an earlier thread with the same subject, or else the message itself."""
    topic = "".join(first.topic.casefold().split())
    earlier = by_topic.get(topic) if topic not in ("", "(nosubject)", "re:") else None
    is_reply = first.parent or re.search(
        _REPLY, first.subject.removesuffix(first.topic), re.IGNORECASE
    )
    if earlier and (
        is_reply or (timestamp(first.time) or 0) - (timestamp(earlier.time) or 0) < _SUBJECT_LASTS
    ):
        return earlier
    by_topic[topic] = first
    return first


def _body(data: bytes, encoding: str | None, place: str, run: Run) -> str:
    try:
        message = email.message_from_bytes(data)
        parts = _text_parts(message)
    except RecursionError:
        raise ThreadError("the message's parts are nested too deeply") from None
    if any(type(defect).__name__.startswith("CloseBoundary") for defect in message.defects):
        run.warn("the message ends early, so the file may be truncated", place)
    return clean_body(paragraphs(*(_part_text(part, encoding) for part in parts)))


def _text_parts(part: Message) -> list[Message]:
    """The parts that hold the author's words: of alternatives, plain text if it says anything."""
    payload = part.get_payload()
    if part.get_content_disposition() == "attachment" or not payload:
        return []
    if part.get_content_maintype() != "multipart":
        return [part] if part.get_content_type() in ("text/plain", "text/html") else []
    if not isinstance(payload, list):  # its boundary is missing
        return [part]
    found = [_text_parts(inner) for inner in payload if isinstance(inner, Message)]
    if part.get_content_subtype() != "alternative":
        return [inner for parts in found for inner in parts]
    usable = [parts for parts in found if parts and str(parts[0].get_payload()).strip()]
    return min(usable, key=lambda parts: parts[0].get_content_subtype() != "plain", default=[])


def _part_text(part: Message, encoding: str | None) -> str:
    declared = part.get_content_charset()
    data = part.get_payload(decode=True)
    text = _decode(
        data if isinstance(data, bytes) else b"",
        encoding if declared in (None, "us-ascii") else declared,
    )
    text = re.sub(r"\r\r?\n|\r", "\n", text)
    if part.get_content_subtype() == "html":
        return html_to_text(text)
    if str(part.get_param("format")).lower() == "flowed":
        return unflow(text, str(part.get_param("delsp")).lower() == "yes")
    return text


def _draft(envelope: _Envelope, body: str, place: str) -> Draft:
    root = envelope.root or envelope
    is_opener = envelope.id == root.id and envelope.parent is None
    return Draft(
        place,
        root.id,
        envelope.id,
        paragraphs(envelope.topic if is_opener else "", body),
        envelope.parent,
        envelope.author,
        envelope.time,
        present(subject=envelope.subject, parent_inferred=envelope.is_inferred),
        root=root.parent or root.id,
        thread_meta=present(title=root.topic),
    )
