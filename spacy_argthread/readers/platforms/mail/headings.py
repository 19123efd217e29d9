"""What a mail program puts above a message that it quotes: header fields, or an attribution."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from .earlier import SURE, Context, letters, weight
from .lines import ADDRESS, Line

_BANNER = re.compile(
    r"[- ]{2,40}(?:Original Message|Ursprüngliche Nachricht|Original-?Nachricht|Message d'origine"
    r"|Message transféré|Mensaje (?:original|reenviado)|Missatge original|元のメッセージ"
    r"|転送メッセージ|Forwarded message)[- ]{2,40}|Begin forwarded message:",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"[_-]{5,200}|-{2,40} ?[^-]{1,40}-{2,40}")
_FIELD = re.compile(
    r"\*{0,2}([^\W\d_][^\s:：*]{0,15}(?: [^\s:：*]{1,10}){0,2})\*{0,2} ?[:：](?!//)"
)
_SENDER = re.compile(
    r"from|von|de|da|van|fr[aå]n?|od|от|差出人|送信者|送信元|发件人|寄件者|보낸 사람"
)
_OTHER_FIELD = re.compile(
    r"sent|date|to|cc|subject|reply-to|importance|gesendet|datum|an|betreff|envoyé|à|pour|objet"
    r"|enviad[oa](?: el| em)?|enviat(?: el)?|fecha|data|para|per a|asunto|assunto|assumpte|tema"
    r"|inviato|a|oggetto|verzonden|aan|onderwerp|送信日時|日付|日時|宛先|件名"
)
_SENT = re.compile(r"sent|gesendet|envoyé|enviad[oa].*|送信日時")
_WROTE = (
    r"(?:wrote|writes|schrieb|a écrit|escribió|va escriure|escreveu|ha scritto|schreef|skrev"
    r"|書きました|のメール|のメッセージ)"
)
_ENDS_WROTE = re.compile(rf"{_WROTE} ?[:：]$|(?:schrieb|schreef|skrev) .{{1,60}}:$")
_NAME_WROTE = re.compile(rf"(?:Quoting )?(.{{1,60}}?) ?(?:さんは)?{_WROTE} ?[:：]")
_OPENS_DATED = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|At|Den)\b(?: \S+){0,2} \d|\d{4}[-/年]")
_EARLY_NUMBER = re.compile(r"(?:\S+ ){0,4}\(?\d")
_CLOCK = re.compile(r"\d[:.h]\d\d(?![./\d])")
_YEAR = re.compile(r"(?:19|20)\d\d|\d[/.]\d\d?[/.]\d\d")
_BRACKETED = re.compile(rf"(?:<|\[mailto:) ?{ADDRESS.pattern}")
_STOPS = tuple(".!?。！？")
_MAX_CHARS = 250
_MAX_FIELD_LINES = 40


class Kind(Enum):
    POSSIBLE = auto()  # fields in any language: a heading only if an earlier message follows
    ATTRIBUTION = auto()  # "On Monday, X wrote:"
    FIELDS = auto()  # those of a mail header, but a letter or a notice may have them too
    CERTAIN = auto()  # with a banner, the sender's address, or all the usual fields and a time


class Heading(NamedTuple):
    start: int
    end: int
    kind: Kind


def find_headings(lines: list[Line], context: Context) -> Iterator[Heading]:
    texts = [line.words.strip() for line in lines]
    i = done = 0
    while i < len(lines):
        kinds = (_fields, _wrote, _unlabelled) if texts[i] else ()
        found = next(filter(None, (kind(lines, texts, i, context) for kind in kinds)), None)
        if not found:
            i += 1
            continue
        start = above = i
        while above > done and (not texts[above - 1] or _DIVIDER.fullmatch(texts[above - 1])):
            above -= 1
            start = above if texts[above] else start
        yield found._replace(start=start)
        i = done = found.end


def _fields(lines: list[Line], texts: list[str], start: int, context: Context) -> Heading | None:
    has_banner = bool(_BANNER.fullmatch(texts[start]))
    first = _label(texts[start])
    if not has_banner and not (
        first and (_is_known(first) or _is_about_mail(texts[start], context))
    ):
        return None
    labels: list[str] = []
    end, sender = start + has_banner, ""
    for i in range(end, min(len(lines), start + _MAX_FIELD_LINES)):
        label, is_next = _label(texts[i]), i == end
        if lines[i].depth != lines[start].depth or label in labels:
            break
        if label and (_is_known(label) or (is_next and _may_be_field(texts[i], labels, context))):
            labels.append(label)
            sender = texts[i] if _SENDER.fullmatch(label) else sender
            end = i + 1
        elif texts[i] and is_next and labels and _runs_on(texts, i):
            end = i + 1
        elif texts[i]:
            break
    n_known = sum(map(_is_known, labels))
    is_timed = sender and n_known >= 4 and any(map(_CLOCK.search, texts[start:end]))
    if has_banner or is_timed or (n_known >= 2 and ADDRESS.search(sender)):
        return Heading(start, end, Kind.CERTAIN)
    if sender and (n_known >= 3 or any(map(_SENT.fullmatch, labels))):
        return Heading(start, end, Kind.FIELDS)
    if len(labels) >= 2 and any(_is_about_mail(text, context) for text in texts[start:end]):
        return Heading(start, end, Kind.POSSIBLE)
    return None


def _label(text: str) -> str | None:
    match = _FIELD.match(text)
    return match[1].casefold() if match else None


def _is_known(label: str) -> bool:
    return bool(_SENDER.fullmatch(label) or _OTHER_FIELD.fullmatch(label))


def _is_about_mail(field: str, context: Context) -> bool:
    value = re.split("[:：]", field, maxsplit=1)[-1][:_MAX_CHARS]
    is_name = len(value.split()) <= 4 and context.mentions_author(value)
    return is_name or bool(ADDRESS.search(value) or (_CLOCK.search(value) and _YEAR.search(value)))


def _may_be_field(text: str, labels: list[str], context: Context) -> bool:
    """Right below a header in a language that is known, "Note: ..." is the message's first line."""
    return sum(map(_is_known, labels)) < 3 or _is_about_mail(text, context)


def _runs_on(texts: list[str], i: int) -> bool:
    """A long list of recipients is wrapped."""
    is_followed = i + 1 < len(texts) and _is_known(_label(texts[i + 1]) or "")
    return is_followed or (len(texts[i - 1]) > 50 and bool(ADDRESS.search(texts[i][:_MAX_CHARS])))


def _wrote(lines: list[Line], texts: list[str], start: int, context: Context) -> Heading | None:
    """A mail program may have wrapped it, once or twice."""
    text = ""
    for i in range(start, min(start + 3, len(lines))):
        if not texts[i] or lines[i].depth != lines[start].depth:
            break
        if text and (_OPENS_DATED.match(texts[i]) or not _opens(text, context, is_wrapped=True)):
            break
        text += " " * bool(text) + texts[i]
        if text.endswith(("wrote", "wrote ----", " >>>")):
            text = text.strip("-> ") + ":"
        if text.endswith((":", "：")) and len(text) <= _MAX_CHARS:
            is_attribution = _is_attribution(text, context)
            return Heading(start, i + 1, Kind.ATTRIBUTION) if is_attribution else None
    return None


def _unlabelled(
    lines: list[Line], texts: list[str], start: int, context: Context
) -> Heading | None:
    """As Notes and Postbox have it: a sender and a time, then no sentence until the copy starts."""
    if (start and texts[start - 1]) or not context.mentions_author(texts[start].split()[0]):
        return None
    top = list(takewhile(bool, texts[start : start + 4]))
    dated = next((n for n, t in enumerate(top) if _CLOCK.search(t) and _YEAR.search(t)), None)
    if dated is None:
        return None
    previous = ""
    for i in range(start, min(len(lines), start + _MAX_FIELD_LINES)):
        if not (key := letters(texts[i])):
            continue
        if i > start + dated and (
            context.is_line(key) or (weight(key) >= SURE and context.has(key))
        ):
            return Heading(start, i, Kind.POSSIBLE)
        is_sentence = texts[i].endswith(_STOPS) or len(texts[i].split()) > 10
        if is_sentence and not _is_known(previous):
            break
        previous = key
    return None


def _opens(text: str, context: Context, *, is_wrapped: bool = False) -> bool:
    """A program starts with the date or the sender, where a person starts with a remark."""
    if is_wrapped and not (_YEAR.search(text) and text[-1] not in ".!?。"):
        return False
    opening = " ".join(text.split()[:3])
    return bool(
        _EARLY_NUMBER.match(text) or ADDRESS.search(opening) or context.mentions_author(opening)
    )


def _is_attribution(text: str, context: Context) -> bool:
    before, *address = _BRACKETED.split(text)
    is_dated = bool(_CLOCK.search(text) and _YEAR.search(text))
    if address and (len(before.split()) <= 4 or (_opens(text, context) and _YEAR.search(text))):
        return True
    if is_dated and _opens(text, context):
        return context.mentions_author(text) or bool(_ENDS_WROTE.search(text))
    if _OPENS_DATED.match(text) and _ENDS_WROTE.search(text):
        who = re.split(r"\d\S* ", _ENDS_WROTE.sub("", text))[-1]
        return _is_name(who)
    named = _NAME_WROTE.fullmatch(text)
    return named is not None and _is_name(named[1]) and _is_sender(named[1], context)


def _is_name(text: str) -> bool:
    """As against "the surveyor", whom the author cites."""
    words = ADDRESS.sub("X", text).rpartition(",")[2].split()
    return len(words) <= 1 or (
        len(words) <= 4 and not any(w.islower() for w in words[:1] + words[-1:])
    )


def _is_sender(name: str, context: Context) -> bool:
    if context.has_parent:
        return context.mentions_author(name) or bool(ADDRESS.search(name))
    return context.is_reply
