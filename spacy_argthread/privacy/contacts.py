"""E-mail addresses, phone numbers and home addresses, in text that `plain` has been through."""

from __future__ import annotations

import re
from collections.abc import Iterator

from phonenumbers import Leniency, PhoneNumberMatch, PhoneNumberMatcher, is_valid_number

from .spelling import CJK, LETTER

_PART = rf"(?:{LETTER}|[\u0300-\u036f_-])"
_LOCAL = rf"(?:{_PART}|[.+%])"
_DOMAIN = rf"(?:{_PART}++(?:\.{_PART}++)+|[{CJK}]{{1,20}}+(?:(?:\.{_PART}++)+|\.[{CJK}]{{2,3}}))"
EMAIL = re.compile(
    rf"(?:(?<!{_LOCAL})(?:{_LOCAL}{{1,20}}')?{_LOCAL}++|[{CJK}]{{1,8}})"
    rf"(?:@| ?[\[(]at[\])] ?){_DOMAIN}"
    rf"|(?<=<){_LOCAL}++ at {_DOMAIN}(?=>)"  # as list archives write them
    rf"|(?<!{_LOCAL})\w++(?:[.+]\w++)+ at {_DOMAIN}"
)
URL = re.compile(r"(?:https?://|www\.)\S+")

_KINDS = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Close|Way|Court|Ct|Place|Pl|Terrace|Crescent|"
    "Gardens|Grove|Row|Square|Hill|Boulevard|Blvd|Highway|Hwy|Walk|Mews"
)
_STREET = (
    rf"\b\d{{1,5}}[A-Za-z]?,? (?:[A-Z0-9][\w'.-]* ){{1,3}}(?i:{_KINDS})\b"
    r"|\b\d{1,4},? (?i:rue|avenue|boulevard|chemin|impasse) [^\n,.]{3,40}"
    r"|\b(?i:calle|carrer|avenida|avinguda|plaza|placa|via) [^\n\d.]{3,40}\d{1,4}"
    r"|\b[A-Z]\w{1,30}(?:stra(?:ss|ß)e|str\.|weg|platz) \d{1,4}"
    r"|\d丁目|\d番地|[市区町村][^\s\d]{0,8}\d{1,3}-\d"
)
STREET = re.compile(_STREET)
# Elsewhere in a text, an address is more likely to be the subject, as of a planning application.
_HOME = re.compile(
    rf"(?i:\b(?:lives?|lived|living|reside|residing) (?:at|in)|\bmy address(?: is|:)) ({_STREET})"
)
_UNDER_A_NAME = re.compile(rf"\n *((?:{_STREET})(?:[ ,.]+[A-Z\d#][\w-]*){{0,8}})\.? *\r?$", re.M)

# A number with no country code is tried as one of each of these.
_REGIONS = ("GB", "US", "JP", "ES", "FR", "DE", "AU", "IN", "BR", "MX")
_DIGITS = re.compile(r"(?:\+ ?)?\(?\d(?:[ ()./ー-]{0,3}\d){6,}")
_CUE = re.compile(
    r"(?i:\b(?:call|ring|text|reach|tel\w*|phone\w*|mobile?|cell|fax|whatsapp|movil|llam\w+)\b"
    r"|電話|携帯)[^\d\n]{0,16}$"
)
_DIALLED = re.compile(r"\+|\(?0(?:\D*\d){8}|(?:1[ .-])?\(?\d{3}(?:\) ?|[ .-])\d{3}[ .-]\d{4}\b")
_NO_PREFIX = re.compile(r"\d{9,11}|\d{2,3}(?: \d{2,3}){2,3}")  # as in the US and Spain
_OTHER_NUMBER = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?: |$)|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b|\d\d[-/.]\d\d[-/.]\d\d "
    r"|(?:19|20)\d\d ?[-/ ] ?(?:19|20)\d\d$|[1-9][\d .]*000$|\d\.\d+$|\d\d?\.\d\d ?- ?\d\d?\.\d\d$"
    r"|\d{1,3}(?:\.\d{3})+$"
)
_ATTACHED = re.compile(rf"(?:{LETTER}[-_/]?|[$€£¥#=])\Z")


def homes(text: str) -> Iterator[tuple[int, int]]:
    """Addresses that are said to be the writer's, or fill a line as in a letter's ending."""
    return (m.span(1) for pattern in (_HOME, _UNDER_A_NAME) for m in pattern.finditer(text))


def phones(text: str) -> Iterator[tuple[int, int]]:
    """Any run of digits is possible somewhere, so it must also be written as people dial."""
    for run in _DIGITS.finditer(text):
        before = text[max(0, run.start() - 30) : run.start()]
        is_announced = bool(_CUE.search(before))
        if _ATTACHED.search(before) and not is_announced:
            continue
        found = {
            (run.start() + match.start, run.start() + match.end)
            for region in _REGIONS
            for match in PhoneNumberMatcher(run[0], region, Leniency.POSSIBLE, max_tries=20)
            if _is_dialled(match, is_announced)
        }
        done = 0
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if start >= done:
                yield start, (done := end)


def _is_dialled(match: PhoneNumberMatch, is_announced: bool) -> bool:
    written = match.raw_string
    if _OTHER_NUMBER.match(written) or sum(map(str.isdigit, written)) < 7:
        return False
    if is_announced or _DIALLED.match(written):
        return True
    is_national = match.number.country_code in (1, 34) and bool(_NO_PREFIX.fullmatch(written))
    return is_national and is_valid_number(match.number)
