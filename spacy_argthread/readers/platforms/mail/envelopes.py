"""What the headers say: who wrote a message, and where in which thread it stands."""

from __future__ import annotations

import email
import email.policy
import re
from dataclasses import dataclass, field
from hashlib import sha1
from itertools import pairwise

from ....thread.tree import timestamp
from ...authors import is_anonymous
from ...dates import to_time
from .charsets import decode, header_text

_DAY = 86_400
_SUBJECT_LASTS = 45 * _DAY  # from a thread's start; after that, only a reply joins by its subject
_THREAD_SLEEPS = 180 * _DAY  # from its last message; after that, not even a reply does
_REPLY = r"(?:re|aw|sv|antw|rv|fwd?|wg|tr|返信|転送)\s*(?:\[\d+\]|\^\d+)?\s*[:：]"
_SUBJECT_PREFIX = re.compile(rf"(?:\s*(?:{_REPLY}|\[(?!patch|rfc)[^\]]*\]))*\s*", re.IGNORECASE)


@dataclass(slots=True)
class Envelope:
    id: str
    references: list[str]
    subject: str
    author: str | None
    account: str | None
    time: str | None
    is_private: bool
    root: Envelope | None = None
    parent: str | None = None
    is_inferred: bool = False
    gaps: dict[str, str] = field(default_factory=dict)  # absent messages above, and their parents
    top: str = ""  # the id at the head of its thread, which may be an absent message's

    @property
    def topic(self) -> str:
        return _SUBJECT_PREFIX.sub("", self.subject, count=1) or self.subject

    @property
    def is_reply(self) -> bool:
        """Or a forward: either may hold other people's messages."""
        prefix = self.subject.removesuffix(self.topic)
        return bool(self.references or re.search(_REPLY, prefix, re.IGNORECASE))


def read_envelope(data: bytes, encoding: str | None) -> Envelope:
    block = re.split(rb"\r?\n\r?\n", data, maxsplit=1)[0]
    headers = email.message_from_string(decode(block, encoding) + "\n\n", policy=_RAW_HEADERS)

    def ids(name: str) -> list[str]:
        value = str(headers.get(name, ""))
        found = re.findall(r"<([^<>]+)>", value) or re.findall(r"^\s*(\S+@\S+)\s*$", value)
        return ["".join(id.split()) for id in found]

    id = next(iter(ids("Message-ID")), None) or sha1(data, usedforsecurity=False).hexdigest()[:16]
    # In-Reply-To may also hold the sender's address, so References has the last word.
    references = ids("References")
    references += [other for other in ids("In-Reply-To")[:1] if other not in references]
    date = str(headers.get("Date", ""))
    return Envelope(
        id,
        [other for other in references if other != id],
        header_text(headers.get("Subject", "")),
        *_sender(header_text(headers.get("From", ""))),
        to_time(date),
        bool(re.search(r"(?i)private|confidential", str(headers.get("Sensitivity")))),
    )


class _HeadersOnly(email.policy.Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_RAW_HEADERS = _HeadersOnly()


def _sender(sender: str) -> tuple[str | None, str | None]:
    """The name, and the account. A list or a web form sends for many people from one address, so
    the account has the name in it."""
    if match := re.fullmatch(r"(\S+(?:@| at | en )\S+) \((.*)\)", sender):  # as Pipermail has it
        address, name = match.groups()
    else:
        name, _, address = sender.rstrip(">").partition("<")
    name, is_relayed = re.subn(r" via \S+$", "", name.strip().strip("\"'"))
    name = name or address
    if is_relayed or is_anonymous(name):
        return name or None, None
    return name, re.sub(" (?:at|en) ", "@", f"{name} <{address}>").casefold()


def thread(envelopes: list[Envelope]) -> None:
    """Set each message's parent, and the message that opens its thread."""
    by_id: dict[str, Envelope] = {}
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
    latest: dict[str, float] = {}
    for envelope in envelopes:
        group = leader(envelope.id)
        latest[group] = max(latest.get(group, 0), timestamp(envelope.time) or 0)
    openers: dict[str, Envelope] = {}
    by_topic: dict[str, Envelope] = {}
    in_order = sorted(
        envelopes, key=lambda e: (any(id in by_id for id in e.references), e.time or "~")
    )
    for envelope in in_order:
        if (group := leader(envelope.id)) not in openers:
            topic = "".join(envelope.topic.casefold().split())
            earlier = by_topic.get(topic) if topic not in ("", "(nosubject)", "re:") else None
            if earlier and _goes_on(envelope, earlier, latest[leader(earlier.id)]):
                openers[group] = earlier
                latest[leader(earlier.id)] = max(latest[leader(earlier.id)], latest[group])
            else:
                openers[group] = by_topic[topic] = envelope
        envelope.root = openers[group]
        if envelope.root.id != envelope.id and envelope.parent is None:
            envelope.parent, envelope.is_inferred = envelope.root.id, True
    _bridge_gaps(in_order, by_id)


def _goes_on(message: Envelope, opener: Envelope, last_heard: float) -> bool:
    """Does a message belong to an earlier thread, with which it shares only the subject?"""
    now = timestamp(message.time) or 0
    if message.is_reply:
        return not last_heard or now - last_heard < _THREAD_SLEEPS
    return now - (timestamp(opener.time) or 0) < _SUBJECT_LASTS


def _bridge_gaps(envelopes: list[Envelope], by_id: dict[str, Envelope]) -> None:
    """Hang each absent parent from the nearest message that References names above it."""
    parents = {envelope.id: envelope.parent for envelope in envelopes}
    absent = {parent for parent in parents.values() if parent and parent not in by_id}

    def top(id: str) -> str:
        seen = set()
        while id not in seen and (above := parents.get(id)):
            seen.add(id)
            id = above
        return id

    for envelope in envelopes:
        line = [id for id in envelope.references if id in by_id or id in absent]
        for above, id in pairwise(line):
            if id not in parents and top(above) != id:  # wrong headers could close a circle
                parents[id] = envelope.gaps[id] = above
    for envelope in envelopes:
        if envelope.root is envelope:
            envelope.top = top(envelope.id)
