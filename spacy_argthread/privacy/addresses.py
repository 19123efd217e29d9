"""Street addresses, in text that `plain` has been through. A road's name alone is none."""

from __future__ import annotations

import re
from collections.abc import Iterator

_ENGLISH_KINDS = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Close|Way|Court|Ct|Place|Pl|Terrace|Crescent|"
    "Gardens|Grove|Row|Square|Hill|Boulevard|Blvd|Highway|Hwy|Walk|Mews|Rise|Green|Park|View|"
    "Parade|Circle|Cir|Parkway|Pkwy|Trail|Cottages|Meadows?|Fields?|End|Croft|Vale|Wharf|Broadway"
)
_FRENCH_KINDS = (
    r"rue|avenue|av\.?|boulevard|bd\.?|chemin|impasse|allee|place|quai|route|cours|square"
    r"|passage|residence"
)
_IBERIAN_KINDS = (
    r"(?:calle|carrer|avenida|avinguda|plaza|placa|paseo|passeig|passatge|pasaje|camino|cami"
    r"|rambla|ronda|travesia|travessera|via|carretera) |(?:c/|c\.|avda\.?|av\.|pza\.|pg\.) ?"
)
_GERMAN_KINDS = r"stra(?:ss|ß)e|str\.?|weg|platz|allee|gasse|ring|damm|ufer|chaussee|markt"
_PARTICLES = r"(?:(?:de|du|des|del|dels|la|las|le|les|los|el|i|y) |[dl]')*"
_NO_WORD = (
    r"(?!(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?i:mph|am|pm|miles?|minutes?|years?|the|and|on|of|from|in|to|tiene|desde|hace|des))\b)"
)
_NOT_A_MEASURE = (
    r"(?![\w%]|[.,:]\d| ?(?:%|(?i:km|m|met\w+|uhr|h|min\w*|jahre?n?|an[oy]s|euros?)\b))"
)
_HOUSE = r"\d{1,4}(?:-\d{1,4})?(?: ?[a-dA-D]\b(?! \w)|[a-dA-D])?"
_FLAT = r"(?i:flat|apartment|apt\.?|unit|suite) #?\d\w{0,3}"
_FLOOR = r"(?:,? \d{1,2}(?:\.?º|[rntea]\b)\.?(?:[ -]?(?:\d(?:\.?a|º)?|[A-D])\b)?)?"


def _streets(word: str) -> re.Pattern[str]:
    """`word` is the pattern of one word of a street's name."""
    name = rf"{_PARTICLES}{word}(?: {_PARTICLES}{word}){{0,3}}"
    number_first = r"(?<![\w$£€.,:/-])(?:\d{1,4}[-/])?\d{1,5}[A-Za-z]?"
    return re.compile(
        rf"(?:\b{_FLAT},? )?{number_first},? (?:(?:{word}\.?|\d+(?:st|nd|rd|th)) ){{1,3}}?"
        rf"(?i:{_ENGLISH_KINDS})\b(?: (?:Road|Street|Lane|Drive|Avenue|Close)\b)?"
        rf"(?:\.?,? (?:{_FLAT}|#\d+))?"
        rf"|{number_first}(?: bis| ter)?,? (?i:{_FRENCH_KINDS}) {name}"
        rf"|\b(?i:{_IBERIAN_KINDS}){name},? (?:(?i:n\.?[ºo°]\.?|num\.?|numero) ?)?"
        rf"{_HOUSE}{_NOT_A_MEASURE}{_FLOOR}"
        rf"|\b(?!(?i:bundes|land|landes|kreis|staats)str)(?:(?=\w{{3}}){word}(?:{_GERMAN_KINDS})"
        rf"|{word}(?:-|(?<=e[rn]) |(?<=e) )(?=[A-Z])(?i:{_GERMAN_KINDS}))"
        rf" ?(?:Nr\. ?)?{_HOUSE}{_NOT_A_MEASURE}"
    )


_CAPITALISED = _streets(rf"{_NO_WORD}[A-Z][\w'-]{{0,30}}")
_ANY_CASE = _streets(rf"{_NO_WORD}[A-Za-z][\w'-]{{0,30}}")
# After "I live at", a number and a name are enough, as is a German name with its number.
_UNLISTED = re.compile(
    r"(?i:\b(?:live|lives|living|lived|reside) at|\baddress(?: is|:)) "
    rf"((?:(?i:number|no\.?) )?\d{{1,4}}[a-z]?(?:,? (?:The )?{_NO_WORD}[A-Z][a-z'-]+)"
    r"(?: [A-Z][a-z'-]+){0,2})"
    r"|(?i:\bwohnen?|\bwohnhaft|\b(?:adresse|anschrift)(?: ist| lautet|:)) "
    rf"((?i:am|im|an der|auf de[mr]|unter den|zum|zur) (?:[A-Z][\w-]+ ){{1,2}}{_HOUSE})"
    + _NOT_A_MEASURE
)
_BOX = re.compile(
    r"\b(?i:p\.? ?o\.? box|postfach|apartado(?: de correos| postal)|apartat de correus"
    r"|boite postale) \d[\d ]{0,8}(?<! )"
)
_PLACE = r"[\u3005\u30a1-\u30fc\u4e00-\u9fff]"
_FIGURE = r"(?:\d{1,4}|[一二三四五六七八九十]{1,3})"
_JAPANESE = re.compile(
    rf"{_PLACE}{{0,20}}(?:{_FIGURE}丁目 ?(?:{_FIGURE}番地?(?!目|出口|線)(?:の?{_FIGURE}号?)?"
    rf"|\d{{1,3}}(?:[-ーの]\d{{1,4}})+)|\d{{1,3}}番\d{{1,3}}号)"
    rf"|{_PLACE}{{1,20}} ?{_FIGURE}番地(?:の?\d{{1,4}})?"
    rf"|{_PLACE}{{0,12}}[市区町村](?![内民])(?:{_PLACE}|[がのケ](?={_PLACE})){{0,8}} ?"
    rf"\d{{1,4}}(?:[-ー]\d{{1,4}}){{1,3}}(?![\d%かヶカつ]|(?!在住|号){_PLACE})"
)

_HOME_WORD = re.compile(
    r"(?i)\b(?:liv(?:es?|ed|ing)|resid\w+|address|(?:my|our) (?:\w+ )?(?:home|house|flat|property)"
    r"|(?:me|us|i'm|i am|we are|we're) at|write to|post it to|send it to|owners? of"
    r"|\w*habit(?:e|ons|ant)|domicil\w+|demeur\w+|adresse|chez moi|ecri(?:re|vez)\w*"
    r"|viv(?:o|imos|e|im)|visc|direccion|adreca|mi casa|casa meva|vecin[oa]|veina?|escri[bu]\w+"
    r"|wohn(?:e|en|t|haft)|anschrift|(?:mein|unser) haus)\b"
)
HOME_CUE = re.compile(_HOME_WORD.pattern + r"[^\n\d.!?;]{0,25}$")
_AT = re.compile(r"(?i)(?:\b(?:at|is|au|est|en|es|al|a|la|el|der|im|am|ist)|:) $")
# An address may be what the consultation is about, or a landmark.
_SUBJECT_CUE = re.compile(
    r"(?i)\b(?:application|site|develop\w+|propos\w+|plann\w+|demoli\w+|meeting|hall|library"
    r"|crossing|stop|junction|projec?te?o?|obras?|obres|travaux|chantier|bau\w+|neubau)\b"
    r"[^\n.!?]{0,30}$"
)
_LEADS_TO_A_HOUSE = re.compile(r"(?i)\b(?:at|au|number|no\.?) $")
_LEADS_TO_A_COUNT = re.compile(
    r"(?i)\b(?:the|option|phase|stage|route|bus|line|question|section|page|plan|item|by|near"
    r"|outside|opposite|past|between|and|in|since|until) $"
)
_ENDS = re.compile(r"\.? *(?:[,;:)\r\n!?]|$|[-–—] |[A-Z\d])|\. ")
_YEAR = re.compile(r"^(?:19|20)\d\d\b|\b(?:19|20)\d\d$")


def addresses(text: str, subject: str = "", *, is_field: bool = False) -> Iterator[tuple[int, int]]:
    """Those that may be someone's home. One in `subject` counts only if it is said to be.

    `is_field` says that the text is a cell of a form, where no sentence introduces an address.
    """
    yield from (match.span(match.lastindex or 0) for match in _UNLISTED.finditer(text))
    yield from (match.span() for match in _BOX.finditer(text))
    if re.search(r"丁目|番|\d[-ー]\d", text) and not text.isascii():
        yield from (match.span() for match in _JAPANESE.finditer(text) if match[0] not in subject)
    for match in _CAPITALISED.finditer(text):
        if is_field or _is_announced(match) or (match[0] not in subject and _is_house(match)):
            yield match.span()
    if is_field or _HOME_WORD.search(text):
        for match in _ANY_CASE.finditer(text):
            fills_field = is_field and match.start() == 0 and _ENDS.match(text, match.end())
            if fills_field or (_is_announced(match) and _AT.search(_before(match))):
                yield match.span()


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 60) : match.start()]


def _is_announced(match: re.Match[str]) -> bool:
    before = _before(match)
    is_dated = _YEAR.search(match[0]) and not _AT.search(before)
    return bool(HOME_CUE.search(before)) and not is_dated


def _is_house(match: re.Match[str]) -> bool:
    """As against "200 Mill Road residents" and "In 2019 Mill Road"."""
    before = _before(match)
    if _SUBJECT_CUE.search(before):
        return False
    if _LEADS_TO_A_HOUSE.search(before) and not before.lower().endswith("the number "):
        return True
    is_count = match[0][0].isdigit() and _LEADS_TO_A_COUNT.search(before)
    is_dated = _YEAR.search(match[0]) and before.strip() and not re.search(r"[,\n] *$", before)
    return not (is_count or is_dated) and bool(_ENDS.match(match.string, match.end()))
