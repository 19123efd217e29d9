"""What a cell's value is, by its looks alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from ...io.column_names import plain
from ..dates import CLOCK, to_time
from ..values import to_text

EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
NUMBER = re.compile(r"[-+$€£¥<>]? ?\d[\d.,]*(?:[eE]\+?\d+)? ?[%+€]?")

_CONTACT = re.compile(
    r"(?:\d{1,3}\.){3}[\d*x]{1,3}|(?:[\da-f]{0,4}:){3,7}[\da-f]{1,4}"  # IP addresses
    r"|(?:\+|\(?0)\d(?:[ ()./-]{0,2}\d){7,13}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{3,4}"  # telephones
    r"|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|〒?\d{3}-\d{4}",  # postcodes
    re.IGNORECASE,
)
_STREET = re.compile(
    r"^\d+[a-z]?,? (?:[A-Z][\w'.]* ){1,3}(?:Road|Rd|Street|St|Lane|Avenue|Ave|Close|Drive|Way)\b"
    r"|^\d+,? (?i:rue|avenue|boulevard) |^(?:Calle|Carrer|C/|Avda)\D{2,40}\d"
    r"|^[\w -]{2,30}(?i:stra(?:ß|ss)e|str\.|weg) \d|[市区町村]\D{1,10}\d+(?:丁目|-\d)"
)
_MACHINE = re.compile(r"(?:https?://|www\.)\S+|Mozilla/\d.*|\{\s*\".*\}|true|false", re.IGNORECASE)
_STOPS = tuple(".!?。！？")
_UNANSWERED = ("Not Answered", "-99")  # as Citizen Space and Qualtrics write a blank
_ROLE = re.compile(
    r"(a |local |private )*(resident|business( owner)?|individual|citizen|visitor|organi[sz]ation"
    r"|member of (the )?public|particular|vecin[oa]|veina?|ciudadan[oa]|ciutadana?|habitante?"
    r"|particulier|citoyen(ne)?|burger(in)?|anwohner(in)?|privatperson|個人|団体|市民|住民)"
)


def is_role(name: str) -> bool:
    """What a sheet says in place of a name, such as "Local resident"."""
    return bool(_ROLE.fullmatch(plain(name)))


def cell_text(value: Any) -> str:
    """Any value as text. That of a question that was passed over is empty."""
    if value in (None, [], {}) or value != value:
        return ""
    text = to_text(value if isinstance(value, str) else str(value))
    return "" if text in _UNANSWERED else text


def share(counts: Mapping[str, int], test: Callable[[str], object]) -> float:
    """Of the cells, the part that pass the test."""
    return sum(n for value, n in counts.items() if test(value)) / max(sum(counts.values()), 1)


def size_in_words(text: str) -> float:
    return len(text[:1000].split()) + len(re.findall("[\u3041-\u9fff]", text[:1000])) / 2.5


def is_sentence(text: str) -> bool:
    size = size_in_words(text)
    return size >= 10 or (size >= 3 and text.endswith(_STOPS))


def is_words(text: str) -> bool:
    is_written = not (_MACHINE.fullmatch(text) or EMAIL.fullmatch(text) or NUMBER.fullmatch(text))
    return is_written and any(map(str.isalpha, text))


def is_date(text: str) -> bool:
    """A date or a time of day. A bare number is one only where a heading says so."""
    if len(text) > 80 or (NUMBER.fullmatch(text) and text.count(".") != 2):
        return False
    if not re.search(r"\d\D+\d", text):
        return False
    return bool(CLOCK.fullmatch(text) or to_time(text, "dmy") or to_time(text, "mdy"))


def is_contact(text: str) -> bool:
    if len(text) > 120:
        return False
    if EMAIL.search(text):
        return size_in_words(EMAIL.sub("", text)) < 5
    return bool(_CONTACT.fullmatch(text) or (_STREET.search(text) and size_in_words(text) < 10))


def is_code(text: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)[\w/.:#+=-]{1,80}", text, re.ASCII))
