"""From a message's parts to its text."""

from __future__ import annotations

import email
import re
from collections.abc import Callable
from email.message import Message

from ....errors import ThreadError
from ...markup import html_to_text
from ...values import paragraphs
from .charsets import decode

# Logos, signatures and cards come with many messages, and hold none of their words.
_NO_DOCUMENT = re.compile(r"^image/|signature|pgp|pkcs7|vcard")


def content_of(data: bytes, encoding: str | None, warn: Callable[[str], None]) -> tuple[str, int]:
    """The author's words, and how many documents are attached to them."""
    try:
        message = email.message_from_bytes(data)
        parts = _text_parts(message)
        files = [part for part in message.walk() if part.get_filename() and part not in parts]
    except RecursionError:
        raise ThreadError("the message's parts are nested too deeply") from None
    if any(type(defect).__name__.startswith("CloseBoundary") for defect in message.defects):
        warn("the message ends early, so the file may be truncated")
    n_documents = sum(not _NO_DOCUMENT.search(file.get_content_type()) for file in files)
    return paragraphs(*(_part_text(part, encoding) for part in parts)), n_documents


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
    usable = [parts for parts in found if parts and any(map(_says_something, parts))]
    return min(usable, key=lambda parts: parts[0].get_content_subtype() != "plain", default=[])


def _says_something(part: Message) -> bool:
    data = part.get_payload(decode=True)
    text = decode(data, part.get_content_charset() or "utf-8") if isinstance(data, bytes) else ""
    return bool(text.replace("\ufeff", "").replace("\u200b", "").strip())


def _part_text(part: Message, encoding: str | None) -> str:
    declared = part.get_content_charset()
    data = part.get_payload(decode=True)
    text = decode(
        data if isinstance(data, bytes) else b"",
        encoding if declared in (None, "us-ascii") else declared,
    )
    text = re.sub(r"\r\r?\n|\r", "\n", text)
    if part.get_content_subtype() == "html":
        return html_to_text(text)
    if str(part.get_param("format")).lower() == "flowed":
        return unflow(text, str(part.get_param("delsp")).lower() == "yes")
    return text


def unflow(text: str, drop_space: bool) -> str:
    """Undo format=flowed (RFC 3676), in which a line that ends with a space goes on."""
    lines: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(words := line.lstrip(">"))
        words = words.removeprefix(" ")
        goes_on = words.endswith(" ") and words != "-- "
        if depth != open_depth or words == "-- ":
            lines.append(["> " * depth])
        lines[-1].append(words[:-1] if goes_on and drop_space else words)
        open_depth = depth if goes_on else None
    return "\n".join(map("".join, lines))
