"""Where a text says how to reach someone."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .addresses import addresses
from .phones import UNIT, phones
from .postcodes import postcodes
from .spelling import CJK, LETTER, plain

EMAIL, PHONE, ADDRESS, POSTCODE, IP, NUMBER = KINDS = (
    "[email]",
    "[phone]",
    "[address]",
    "[postcode]",
    "[ip]",
    "[number]",
)

_PART = rf"(?:{LETTER}|[\u0300-\u036f_-])"
_LOCAL = rf"(?:{_PART}|[.+%])"
_DOT = r"(?i: ?[\[(](?:dot|punkt|punto|punt|point)[\])] ?| (?:dot|punkt|punto|punt|point) )"
_TOP = r"(?:com|org|net|edu|gov|info|eu|uk|de|fr|es|cat|jp|ca|au|ie|ch|example)\b"
_DOMAIN = (
    rf"(?:{_PART}++(?:(?:\.|{_DOT}){_PART}++){{1,6}}(?<!\d)"
    rf"|[{CJK}]{{1,20}}+(?:(?:\.{_PART}++)+|\.[{CJK}]{{2,3}}))"
)
_WEB_DOMAIN = rf"(?:{_PART}++\.){{1,4}}{_TOP}(?:\.[a-z]{{2}}\b)?"
_NAME = rf"(?<!{_LOCAL}){_LOCAL}++"
EMAIL_PATTERN = re.compile(
    rf"(?:(?<!{_LOCAL})(?:{_LOCAL}{{1,20}}')?{_LOCAL}++|[{CJK}]{{1,8}})"
    rf"(?:@|%40| ?(?i:[\[({{](?:at|@|arroba|arobase)[\])}}]) ?){_DOMAIN}"
    rf"|{_NAME}(?: @ |@ |[★☆]){_WEB_DOMAIN}"
    rf"|(?<=<){_LOCAL}++ at {_DOMAIN}(?=>)"  # as list archives write them
    rf"|(?<!{_LOCAL})[^\W\d]\w++(?:[.+]\w++)+ at {_WEB_DOMAIN}"
    rf"|(?:{_NAME}{_DOT})?{_NAME} (?i:at|arroba|arobase) (?:{_PART}++{_DOT}){{1,3}}(?i:{_TOP})"
)
_MAY_HAVE_EMAIL = re.compile(
    r"(?i)[@★☆]|%40|[\[({]at|arroba|arobase| at [\w-]+(?:\.\w|" + _DOT + ")"
)
_SPELLED_EMAIL = re.compile(rf"{_LOCAL}++ at {_WEB_DOMAIN}")
URL = re.compile(r"(?:https?://|www\.)\S+")
_CHAT_LINK = re.compile(r"(?:wa\.me/|[?&]phone=)(\+?\d{7,15})")
_IP = re.compile(
    r"(?<![A-Za-z\d.$£€])(?:\d{1,3}\.){3}\d{1,3}(?![A-Za-z\d]|\.\d)"
    r"|(?<![A-Za-z\d:])[\dA-Fa-f]{1,4}(?::[\dA-Fa-f]{0,4}){2,7}(?![A-Za-z\d])"
)
_IP_CUE = re.compile(r"(?i)(?<![a-z])ip(?:v[46])?(?![a-z])[^\d\n]{0,20}$")
_NUMBERING = re.compile(
    r"(?i)(?:§|\b(?:v|version|section|para\w*|clause|policy|table|item|art\w*|apartado?|punto?"
    r"|abschnitt|kapitel|chapitre)\b)\W*$"
)
# Bank accounts, and the personal numbers of the US, the UK and Spain
_PERSONAL_NUMBER = re.compile(
    r"(?<![\w/-])(?:(?:GB|IE|DE|AT|CH|FR|BE|ES|AD)\d\d(?: ?[A-Z]{4})?(?: ?\d){12,23}"
    r"|\d{3}-\d\d-\d{4}|[A-Z]{2}(?: ?\d\d){3} ?[A-D]|(?:\d{8}|[XYZ]\d{7})-?[A-Z])(?![\w/-])"
)


class Mention(NamedTuple):
    """`label` is one of KINDS, or else the person who is meant."""

    start: int
    end: int
    label: str


def find_contacts(text: str, subject: str = "", *, is_field: bool = False) -> list[Mention]:
    """From left to right. `subject` and `is_field` are as for `addresses`."""
    text, found = plain(text), []
    if _MAY_HAVE_EMAIL.search(text):
        found += [Mention(*match.span(), EMAIL) for match in EMAIL_PATTERN.finditer(text)]
        if is_field and _SPELLED_EMAIL.fullmatch(text):
            found.append(Mention(0, len(text), EMAIL))
    if re.search(r"\d|丁目|番地", text):
        found += _in_figures(text, plain(subject), is_field)
    return without_overlaps(found)


def without_overlaps(mentions: Iterable[Mention]) -> list[Mention]:
    """Of those that start together the longest stays, and of equal ones the first."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
        elif mention.end > kept[-1].end:
            kept[-1] = kept[-1]._replace(end=mention.end)
    return kept


def _in_figures(text: str, subject: str, is_field: bool) -> Iterator[Mention]:
    yield from (Mention(*match.span(), IP) for match in _IP.finditer(text) if _is_ip(match))
    yield from (Mention(*match.span(1), PHONE) for match in _CHAT_LINK.finditer(text))
    text = URL.sub(lambda link: "_" * len(link[0]), text)
    yield from (Mention(*match.span(), NUMBER) for match in _PERSONAL_NUMBER.finditer(text))
    streets = list(addresses(text, subject, is_field=is_field))
    yield from (Mention(*span, ADDRESS) for span in streets)
    for start, end in postcodes(text, [end for _, end in streets]):
        yield Mention(start, end, POSTCODE)
        text = text[:start] + " " * (end - start) + text[end:]  # or a phone after it joins it
    yield from (Mention(*span, PHONE) for span in phones(text))


def _is_ip(match: re.Match[str]) -> bool:
    """As against paragraph 4.2.1.3, and the sum 1.200.150.100."""
    try:
        address = ipaddress.ip_address(match[0])
    except ValueError:
        return False
    before = match.string[max(0, match.start() - 30) : match.start()]
    if _IP_CUE.search(before) or match[0] == match.string:
        return True
    if address.version == 6:
        return len(re.findall(r"\w+", match[0])) > 2
    is_other = _NUMBERING.search(before) or UNIT.match(match.string, match.end())
    return not is_other and address.packed[0] >= 10 and max(address.packed) > 30
