"""Dates as people and programs spell them, brought to ISO 8601 in UTC."""

from __future__ import annotations

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from ..errors import brief
from .values import is_null

ORDERS = ("dmy", "mdy", "ymd")

CLOCK = re.compile(r"(?:0 days )?(\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M)?)", re.IGNORECASE)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925}
_ZONE_HOURS = {
    **{"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4},
    **{"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "WEST": 1, "WIB": 7},
    **{"SGT": 8, "HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?", re.ASCII)
_SHORT_FIRST = re.compile(r"(?<![\d:/.-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_REWRITES = {
    r"\([^)]*\)|[月火水木金土日]曜日?|\ba l[ae]s?\b|\bd['’]": " ",
    r"(\d+)\s*年\s*(\d+)\s*月\s*(\d+)\s*日": r"\1/\2/\3 ",
    r"(午[前後])\s*([\d:時分秒]+)": r"\2 \1",
    r"(?:GMT|UTC)\s*(?=[+-]\d)": "",  # dateutil would flip the sign, as POSIX does
}
_MONTHS = (
    "enero ene gener gen janvier janv januar|febrero febrer février févr februar"
    "|marzo març mars märz mär|abril abr avril avr|mayo maig mai|junio juny juin juni"
    "|julio juliol juillet juil juli|agosto agost ago août|septiembre setembre set septembre"
    "|octubre octobre oktober okt|noviembre novembre|diciembre dic desembre décembre déc"
    " dezember dez"
)
_FILLERS = (
    "de del le er à um uhr den lunes martes miércoles jueves viernes sábado domingo dilluns dimarts"
    " dimecres dijous divendres dissabte diumenge lundi mardi mercredi jeudi vendredi samedi"
    " dimanche montag dienstag mittwoch donnerstag freitag samstag sonntag"
)


class _Words(parser.parserinfo):
    """What dateutil knows in English, in the other five languages."""

    JUMP = (*parser.parserinfo.JUMP, *_FILLERS.split())  # type: ignore[assignment]
    MONTHS = tuple(  # type: ignore[assignment]
        (*english, *others.split())
        for english, others in zip(parser.parserinfo.MONTHS, _MONTHS.split("|"), strict=True)
    )
    AMPM = (("am", "a", "午前"), ("pm", "p", "午後"))  # type: ignore[assignment]


_PARSER = parser.parser(_Words())


def to_time(value: Any, order: str | None = None) -> str | None:
    """None if the value is no date, or needs an `order` of day, month and year that is not given.

    A time with no zone is taken as UTC.
    """
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if not 0 < len(text) < 100:
        return None
    try:
        moment = _from_number(text) if _NUMBER.fullmatch(text) else _from_text(text, order)
        if moment is None:
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


class DateColumn:
    """`note` every value, and then `convert` them. What is no date is kept as it is written."""

    def __init__(self, order: str | None) -> None:
        self._order = order
        self._finder = _OrderFinder()
        self._unread: Any = None

    def note(self, date: Any, clock: Any = None) -> tuple[Any, str] | None:
        """`clock` is the time of day, where that has a column of its own."""
        if is_null(date) or not isinstance(date, str | int | float) or isinstance(date, bool):
            return None
        self._finder.see(date)
        match = CLOCK.fullmatch(str(clock).strip())
        return date, match[1] if match else ""

    def convert(self, noted: tuple[Any, str] | None) -> str | float | None:
        if noted is None:
            return None
        date, clock = noted
        order = self._order or self._finder.order()
        is_ambiguous = order is None and _short_first(date) is not None
        time = None if is_ambiguous and self._finder.is_consistent else to_time(date, order)
        if time and clock and time.endswith("T00:00:00Z"):
            time = to_time(f"{time[:10]} {clock}") or time
        if time is None:
            self._unread = self._unread or date
            return f"{date} {clock}".strip() if isinstance(date, str) else date
        return time

    def problem(self) -> str | None:
        if self._unread is None:
            return None
        if self._order is None and self._finder.order() is None and _short_first(self._unread):
            return (
                f"the order of day and month in dates such as {brief(self._unread)} cannot be "
                "told, so they are kept as written; give --date-order dmy, mdy or ymd"
            )
        return f"times such as {brief(self._unread)} are not understood, and are kept as written"


class _OrderFinder:
    """Works out from a whole column whether 01/02/2024 is in January or February."""

    def __init__(self) -> None:
        self._matters = False
        self._possible = set(ORDERS)
        self._firsts: set[str] = set()
        self._lasts: set[str] = set()

    def see(self, value: Any) -> None:
        if not (match := _short_first(value)):
            return
        first, mark, middle, last = match.groups()
        fits = {order for order in ORDERS if _is_date(match, order)}
        if mark == "." and "dmy" in fits:
            fits.discard("mdy")
        if fits:
            self._possible &= fits
            self._firsts.add(first)
            self._lasts.add(last)
        self._matters |= int(first) != int(middle) or len(last) < 4

    @property
    def is_consistent(self) -> bool:
        return bool(self._possible)

    def order(self) -> str | None:
        possible = set(self._possible)
        if "ymd" in possible and len(possible) > 1:  # of two-digit numbers, years vary least
            if len(self._firsts) < len(self._lasts):
                return "ymd"
            if len(self._firsts) > len(self._lasts):
                possible.remove("ymd")
        if possible and not self._matters:
            return "dmy"
        return possible.pop() if len(possible) == 1 else None


def _short_first(value: Any) -> re.Match[str] | None:
    """A date in figures that does not start with a year of four digits."""
    if not isinstance(value, str):
        return None
    return _SHORT_FIRST.search(value[:100] if value.isascii() else _plain(value[:100]))


def _from_number(text: str) -> datetime | None:
    if re.fullmatch(r"(19|20)\d{6}(\d{6})?", text):
        return datetime.strptime(text.ljust(14, "0"), "%Y%m%d%H%M%S")
    number = float(text.replace(",", "."))
    if 25_569 <= number < 73_051:  # a spreadsheet's days, from 1970 to 2099
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    while number >= 1e11 and number < 1e20:  # milliseconds or finer
        number /= 1000
    return _EPOCH + timedelta(seconds=number) if number >= 1e8 else None


@lru_cache(maxsize=1 << 16)  # a respondent's time comes again in each question
def _from_text(text: str, order: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = _plain(text)
    if match := _SHORT_FIRST.search(text):
        if order is None:
            finder = _OrderFinder()
            finder.see(text)
            if (order := finder.order()) is None:
                return None
        text = text.replace(match[0], f"{_date(match, order):%Y-%m-%d}", 1)
    moment = _PARSER.parse(text, default=datetime(2000, 1, 1), tzinfos=_zone)
    if moment.year == 2000 or 1 in (moment.month, moment.day):  # a part may be missing
        other = _PARSER.parse(text, default=datetime(2004, 3, 2), tzinfos=_zone)
        return moment if moment == other else None
    return moment


def _plain(text: str) -> str:
    """Rewrite what dateutil does not know: Japanese dates, and weekdays in brackets."""
    text = re.sub(
        rf"^({'|'.join(_ERAS)})\s*(\d\d?|元)",
        lambda match: str(_ERAS[match[1]] + int(match[2].replace("元", "1"))),
        unicodedata.normalize("NFKC", text),
    )
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return re.sub(r"(\d+)時(?:(\d+)分)?(?:(\d+)秒)?", lambda m: ":".join(m.groups("00")), text)


def _date(match: re.Match[str], order: str) -> datetime:
    parts = dict(zip(order, (match[1], match[3], match[4]), strict=True))
    if len(parts["y"]) == 1:
        raise ValueError("a year has two or four digits")
    year = int(parts["y"])
    year += 0 if year > 99 else 1900 if year >= 70 else 2000
    return datetime(year, int(parts["m"]), int(parts["d"]))


def _is_date(match: re.Match[str], order: str) -> bool:
    try:
        _date(match, order)
    except ValueError:
        return False
    return True


def _zone(name: str | None, offset: int | None) -> int:
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset is None else offset
