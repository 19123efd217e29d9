"""Full postcodes, in text that `plain` has been through. A district such as OX4 is none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .addresses import HOME_CUE
from .phones import UNIT

_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[AL]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HK]|PA|RI|S[CD]|T[NX]"
    "|UT|V[AT]|W[AIVY]|(?<=, )(?:ID|IN|OR)"
)
_BRITISH = r"(?:[A-Z]{2}|[BEGLMNSW])\d[A-Z\d]?"
_NO_UNIT = r"(?!(?:am|pm|km|kg|cm|mm|st|nd|rd|th|hr|yr|ft|bn|ug|mg|gb|tb|kw|mw)\b)"
_SURE = re.compile(
    rf"(?<![\w/=-])(?:(?!(?:CO2|NO2|PM\d+) ){_BRITISH} {{0,2}}\d(?![AKP]M)[A-Z]{{2}}"
    rf"|(?i:{_BRITISH} \d{_NO_UNIT}[a-z]{{2}})"
    r"|[A-Z]\d[A-Z] ?\d[A-Z]\d"  # Canada
    r"|[ACDEFHKNPRTVWXY]\d\d [ACDEFHKNPRTVWXY](?:\d[A-Z\d]{2}|[A-Z]\d[A-Z\d]|[A-Z]{2}\d)"  # Ireland
    r")(?![\w/])"
    rf"|\b(?:{_STATES}),? +(?P<zip>\d{{5}}(?:-\d{{4}})?)\b"
    r"|\b(?:NSW|VIC|QLD|TAS) (?P<australian>\d{4})\b"
    r"|〒 ?\d{3}[-ー]?\d{4}|(?<![\d-])\d{3}[-ー]\d{4}(?= ?[\u4e00-\u9fff]{2,3}[都道府県市])"
)
_POSSIBLE = re.compile(
    rf"(?<![A-Za-z\d$£€.,/-])(?:(?:[DF]-)?\d{{5}}(?:-\d{{4}})?|\d{{3}}[-ー]?\d{{4}}"
    rf"|(?i:{_BRITISH} ?\d[a-z]{{2}}))(?![A-Za-z\d]|[.,/-]\d)"
)
_CUE = re.compile(
    r"(?:(?i:\b(?:post ?code|postal(?: code)?|zip(?: ?code)?|plz|postleitzahl|c\.? ?p)\b)|郵便番号)"
    r"[^\d\n]{0,12}$"
)
_LEADS_TO_A_TOWN = re.compile(r"(?:^|[,(\n]|\b(?:in|aus|a|en|at))\s*$")
_TOWN = re.compile(
    r" \(?(?!(?:Autos|Fahrzeuge|Unterschriften|Stimmen|Fallen|Haushalte|Wohnungen|Burger|Baume"
    r"|Personen|Kinder|Meter|Quadratmeter)n?\b)[A-Z][a-z]"
)
_AFTER_AN_ADDRESS = re.compile(r"[\s,.(-]*(?:(?:in|a|de|en|[A-Z][\w.'-]*)[\s,(]+){0,4}")


def postcodes(text: str, address_ends: Sequence[int] = ()) -> Iterator[tuple[int, int]]:
    """Five digits are a postcode only beside an address, a town or a word that says so."""
    yield from (match.span(match.lastgroup or 0) for match in _SURE.finditer(text))
    for match in _POSSIBLE.finditer(text):
        start, end = match.span()
        before = text[max(0, start - 60) : start]
        if UNIT.match(text, end):
            continue
        ends = (at for at in address_ends if 0 <= start - at < 60)
        is_in_address = any(_AFTER_AN_ADDRESS.fullmatch(text, at, start) for at in ends)
        is_led, is_home = _LEADS_TO_A_TOWN.search(before), HOME_CUE.search(before)
        names_town = len(match[0]) <= 7 and _TOWN.match(text, end) and not match[0].endswith("00")
        if _CUE.search(before) or is_in_address or (is_led and (is_home or names_town)):
            yield start, end
