"""Phone numbers, in text that `plain` has been through."""

from __future__ import annotations

import re
from collections.abc import Iterator

from phonenumbers import Leniency, PhoneNumberMatch, PhoneNumberMatcher, is_valid_number

from .spelling import LETTER

# A number with no country code is tried as one of each of these.
_REGIONS = ("GB", "US", "JP", "ES", "FR", "DE", "AU", "IN", "BR", "MX")
_DIGITS = re.compile(r"(?:\+ ?)?\(?\d(?:[ ()./ー-]{0,3}\d){6,}")
_CUE = re.compile(
    r"(?i:\b(?:call|ring|text|reach|contact\w*|tel|tele[fp]\w*|tl?fn?o?|\w*phone\w*|mob|mobile?"
    r"|cell|fax|whatsapp|movil|llam\w+|tru[cq]\w+|portable|appele[rz]|joi[gn]n?\w+|handy\w*"
    r"|ruf(?:en|nummer)?|erreichbar|erreichen|(?:my|mi|mon|meu|meine) nu[mb]+ero?)\b"
    r"|電話|携帯|連絡先)[^\d\n]{0,16}$"
)
# Without "on" or a colon, these verbs may as well lead to a sum: "could reach 1.250.300"
_WEAK_CUE = re.compile(r"(?i)\b(?:reach|erreichen|call for|text of)(?: (?!me|us|sie|mich)\w+)* $")
_REFERENCE = re.compile(
    r"(?i:\b(?:ref|reference|referencia|application|case|order|invoice|docket|isbn|doi|expedient"
    r"|expediente|dossier|aktenzeichen|az)\b(?:\W|no|number|is)*|(?:受付|整理|案件)番号\W*)$"
)
_DIALLED = re.compile(r"\+|\(?0(?:\D*\d){8}|(?:1[ .-])?\(?\d{3}(?:\) ?|[ .-])\d{3}[ .-]\d{4}\b")
# As in the US and Spain
_NO_PREFIX = re.compile(r"\d{9,11}|\d{2,3}(?: \d{2,3}){2,3}|\d{3}(?:[.-]\d\d){3}|\d{3}-\d{3}-\d{3}")
_CLOCK = r"(?:[01]\d|2[0-4])\.?[0-5][05]"
_OTHER_NUMBER = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ -]|$)|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d\b"
    r"|\d\d[-/.]\d\d[-/.]\d\d(?: |-\d\d[/.])|\d\d\.\d\d\.? ?- ?\d\d\.\d\d"
    r"|(?:19|20)\d\d(?: ?[-/ ] ?(?:19|20)\d\d)+$|\d\.\d+$|\d\d?\.\d\d ?- ?\d\d?\.\d\d$"
    rf"|{_CLOCK}(?:[ /-]+{_CLOCK})+$"
)
_SUM = re.compile(r"[1-9][\d .]*000$|\d{1,3}(?:\.\d{3})+$")
_ATTACHED = re.compile(rf"(?:{LETTER}[-_/]?|[#=]|[$€£¥] ?)\Z")
_GOES_ON = re.compile(r"[a-fA-F]+\d")
UNIT = re.compile(
    r"(?:[,.]\d\d?)? ?(?:[€$£%円人件台]|(?i:(?:d'|de )?(?:euros?|eur|dollars?|pounds|yen|usd|gbp"
    r"|people|person[ea]s|personnes|habitant\w*|einwohner\w*|menschen|ton\w+|km|m2|kwh"
    r"|viaje\w+|viatge\w+|trips|journeys|passengers|vehic\w+))\b)"
)


def phones(text: str) -> Iterator[tuple[int, int]]:
    """Any run of digits is possible somewhere, so it must also be written as people dial."""
    for run in _DIGITS.finditer(text):
        before = text[max(0, run.start() - 40) : run.start()]
        is_announced = bool(_CUE.search(before)) and not _WEAK_CUE.search(before)
        is_code = _GOES_ON.match(text, run.end())
        is_other = is_code or _ATTACHED.search(before) or _REFERENCE.search(before)
        if not is_announced and (is_other or UNIT.match(text, run.end())):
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
    if _SUM.match(written):
        return is_announced and is_valid_number(match.number) and not written.endswith("000000")
    if is_announced or _DIALLED.match(written):
        return True
    is_national = match.number.country_code in (1, 34) and bool(_NO_PREFIX.fullmatch(written))
    return is_national and is_valid_number(match.number)
