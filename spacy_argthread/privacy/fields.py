"""Which fields of `meta` hold contact details, and which plain categories, numbers or dates."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from ..thread import Thread
from .contacts import URL, find_contacts
from .nesting import Path, leaves
from .personal_keys import is_contact_key, is_reference_key, is_time_key
from .spelling import plain

# What the survey reader notes in `extra`
COLUMN_KINDS, TICKS, ROW = "columns", "ticks", "row"

# The readers' and the training's own keys, whatever their values
_OWN = {
    "thread": {"title", "group", "fold", "supervises", "subreddit", "docket", "type"},
    "post": {"group", "fold", "supervises", "anchors", ROW, "clock"},
}
_COUNTS = {"score", "votes", "likes", "agrees", "disagrees", "moderated", "post_number"}
_MAX_VALUES = 1000
_MAX_CATEGORY_CHARS = 100
_MAX_POSTS_EACH = 5
_NOTHING = {"", "-", "n/a", "na", "none", "null", "nan"}
_NUMBER = re.compile(r"[-$€£¥]?(?P<whole>0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?P<rest>[.,]\d+)? ?%?")
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?:{_YEAR}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:{_YEAR}|\d\d)"
    rf"|(?:\d\d? (?:MONTH)|(?:MONTH) \d\d?),? {_YEAR})"
    r"(?:(?:T|,? )\d\d?:[\d:.]+(?: ?[AP]M)? ?(?:Z|[A-Z]{3,4})?(?:[+-][\d:]{1,5})?)?".replace(
        "MONTH", "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
    )
)
_CODE = re.compile(r"\d(?:[ ()./-]{0,2}\d){6}")
# Under a heading such as "Postcode" or "May we phone you?"
_HARMLESS = re.compile(r"(?i)[a-z]{1,2}\d[a-z\d]?|yes|no|true|false|oui|non|si|ja|nein|はい|いいえ")
# A phone number that a spreadsheet took for a number, a postcode, or a place on the map
_BARE_CONTACT = re.compile(r"\d{9,12}(?<!000)(?:\.0)?|\d{5}(?<!00)|\d{3}-\d{4}|-?\d{1,3}\.\d{5,}")


@dataclass
class _Field:
    """Only so many values and people are remembered as it takes to tell."""

    holders: dict[str, set[str]] = field(default_factory=dict)  # up to two of each value
    people: set[str] = field(default_factory=set)
    n_values: int = 0
    n_contacts: int = 0  # values that are mostly a contact detail
    n_bare: int = 0  # and those that could be one
    is_harmless: bool = True
    is_figures: bool = True  # numbers and dates only
    is_codes: bool = True  # all like postcodes or serial numbers
    is_whole_numbers: bool = True  # of four digits or more
    has_contacts: bool = False
    has_digits: bool = False

    @property
    def is_choice(self) -> bool:
        """As the answers to "How do you get your mail?" are, and house names are not."""
        return not self.has_digits and 3 * len(self.holders) <= len(self.people)

    @cached_property
    def is_serial(self) -> bool:
        is_unshared = all(len(people) == 1 for people in self.holders.values())
        return self.is_whole_numbers and is_unshared and len(self.holders) > 2

    @cached_property
    def is_category(self) -> bool:
        """Are most of its values shared, or do they come twice on average?"""
        n_values, n_shared = len(self.holders), sum(len(h) > 1 for h in self.holders.values())
        repeats = 2 * n_values <= len(self.people) or 2 * n_shared >= n_values
        return repeats and n_values < _MAX_VALUES and not (self.has_contacts or self.is_names)

    @property
    def is_names(self) -> bool:
        """Where a table names no author, those who wrote twice would make a category of names."""
        words = [text.split() for text in self.holders if text.istitle() and " " in text]
        ends = ({each[0] for each in words}, {each[-1] for each in words})
        is_varied = all(2 * len(end) > max(len(self.holders), 2) for end in ends)
        return is_varied and len(self.people) < _MAX_POSTS_EACH * len(self.holders)


class Fields:
    """Judges each field by its values in a whole run, so meet them all before asking."""

    def __init__(self) -> None:
        self._fields: dict[Path, _Field] = defaultdict(_Field)
        self._kinds: dict[str, str] = {}
        self.contacts_in = lru_cache(maxsize=100_000)(
            lambda text: find_contacts(text, is_field=len(text) <= _MAX_CATEGORY_CHARS)
        )

    def meet_thread(self, thread: Thread) -> None:
        self._kinds = column_kinds(thread) | self._kinds
        self.meet([thread.meta, other_extra(thread)], "thread", thread.id or "")
        for tick in ticks_of(thread):
            self.meet([tick["meta"]], "post", str(tick.get(ROW)))

    def meet(self, fields: list[dict[str, Any]], holder: str, person: str) -> None:
        for own in filter(None, fields):
            for path, value in leaves(own, (holder,)):
                if not is_blank(value):
                    self._meet(path, plain(str(value)).strip(), person)

    def holds_contacts(self, path: Path) -> bool:
        if _is_own(path) or path[-1] in _COUNTS or path not in self._fields:
            return False
        seen = self._fields[path]
        if self._kinds.get(path[1]) == "contact" or 2 * seen.n_contacts >= seen.n_values > 0:
            return True
        if self._kinds.get(path[1]) == "side":
            return False
        if any(map(is_contact_key, path[1:])):
            return not (seen.is_harmless or seen.is_choice)
        is_other = is_time_key(path[-1]) or is_reference_key(path[-1])
        return 5 * seen.n_bare > 4 * seen.n_values and not is_other

    def is_plain(self, path: Path, value: Any) -> bool:
        text = plain(str(value)).strip()
        if _is_own(path) or (path[-1] in _COUNTS and _NUMBER.fullmatch(text)):
            return True
        if kind := self._kinds.get(path[1]):
            return kind == "side"
        seen = self._fields[path]
        if any(map(is_contact_key, path[1:])) or seen.is_codes or self.holds_contacts(path):
            return False
        if is_reference_key(path[-1]) and not 3 * len(seen.holders) <= len(seen.people):
            return False
        if seen.is_figures:
            return is_time_key(path[-1]) or not seen.is_serial
        if not seen.is_category or len(text) > _MAX_CATEGORY_CHARS:
            return False
        # Among choices, what one person alone wrote may be an answer to "Other, please say".
        return len(seen.holders[text]) > 1 or (len(text) <= 30 and len(text.split()) <= 3)

    def _meet(self, path: Path, text: str, person: str) -> None:
        """Count people and not posts: one person's address, however often given, is no category."""
        seen, is_figure = self._fields[path], _is_figure(text, path[-1])
        contacts = [] if is_figure or text.isdigit() else self.contacts_in(text)
        seen.n_values += 1
        seen.n_contacts += 3 * sum(found.end - found.start for found in contacts) > len(text)
        seen.n_bare += bool(_BARE_CONTACT.fullmatch(text)) and not text.startswith("0.")
        seen.is_harmless &= bool(_HARMLESS.fullmatch(text))
        seen.is_figures &= is_figure
        seen.is_codes &= bool(re.fullmatch(r"\d{5,6}(?<!00)", text))
        seen.is_whole_numbers &= text.isdigit() and len(text) > 3
        seen.has_digits |= bool(re.search(r"\d|@", text))
        seen.has_contacts |= not is_figure and bool(
            contacts or URL.search(text) or _CODE.search(text)
        )
        if len(seen.people) < 2 * _MAX_VALUES:
            seen.people.add(person)
        if len(seen.holders) < _MAX_VALUES or text in seen.holders:
            holders = seen.holders.setdefault(text[: _MAX_CATEGORY_CHARS + 1], set())
            if len(holders) < 2:
                holders.add(person)


def column_kinds(thread: Thread) -> dict[str, str]:
    kinds = thread.extra.get(COLUMN_KINDS)
    is_ours = isinstance(kinds, dict) and all(
        k in ("side", "contact", "id") for k in kinds.values()
    )
    return thread.extra[COLUMN_KINDS] if is_ours else {}


def ticks_of(thread: Thread) -> list[dict[str, Any]]:
    """The rows of people who wrote nothing."""
    ticks = thread.extra.get(TICKS)
    is_ours = isinstance(ticks, list) and all(
        isinstance(tick, dict) and isinstance(tick.get("meta"), dict) for tick in ticks
    )
    return thread.extra[TICKS] if is_ours else []


def other_extra(thread: Thread) -> dict[str, Any]:
    noted = {COLUMN_KINDS: column_kinds(thread), TICKS: ticks_of(thread)}
    return {key: value for key, value in thread.extra.items() if not noted.get(key)}


def is_blank(value: Any) -> bool:
    """Flags and empty cells say nothing of who wrote them."""
    if isinstance(value, str):
        return value.strip().casefold() in _NOTHING
    return value is None or isinstance(value, bool)


def _is_own(path: Path) -> bool:
    return len(path) == 2 and path[1] in _OWN.get(path[0], ())


def _is_figure(text: str, key: str) -> bool:
    """A long number may be a phone or an account, and a precise one a place on the map."""
    number = _NUMBER.fullmatch(text)
    if number is None:
        return bool(_DATE.fullmatch(text))
    whole = number["whole"]
    if len(number["rest"] or "") > 4 and whole != "0":
        return is_time_key(key)
    return len(whole) <= 6 or "," in whole or whole.endswith("0000") or is_time_key(key)
