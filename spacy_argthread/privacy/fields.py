"""Which fields of `meta` are plainly categories, numbers or dates, judged over a whole run."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .contacts import EMAIL, STREET, URL
from .personal_keys import is_contact_key, is_time_key
from .spelling import plain

Path = tuple[str, ...]
"""What holds the field (`thread`, `post` or `sentence`), and then the keys that lead to it."""

# The readers' and the training's own keys, whatever their values
_OWN = {
    "thread": {"title", "group", "fold", "supervises", "subreddit", "docket", "type"},
    "post": {"group", "fold", "supervises", "anchors"},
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
_CODE = re.compile(r"\d(?:[ ()./-]{0,2}\d){6}|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}\b")


@dataclass
class _Field:
    """Only so many values and people are remembered as it takes to tell."""

    holders: dict[str, set[str]] = field(default_factory=dict)  # up to two of each value
    people: set[str] = field(default_factory=set)
    is_figures: bool = True  # numbers and dates only
    is_codes: bool = True  # all like postcodes or serial numbers
    has_contacts: bool = False

    @property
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
    def __init__(self) -> None:
        self._fields: dict[Path, _Field] = defaultdict(_Field)
        self._categories: dict[Path, bool] = {}

    def meet(self, path: Path, value: Any, person: str) -> None:
        """Count people and not posts: one person's address, however often given, is no category."""
        if is_blank(value):
            return
        seen, text = self._fields[path], plain(str(value)).strip()
        is_figure = _is_figure(text, path[-1])
        seen.is_figures &= is_figure
        seen.is_codes &= bool(re.fullmatch(r"\d{5,6}(?<!00)", text))
        seen.has_contacts |= not is_figure and _is_contact(text[:1000])
        if len(seen.people) < 2 * _MAX_VALUES:
            seen.people.add(person)
        if len(seen.holders) < _MAX_VALUES or text in seen.holders:
            holders = seen.holders.setdefault(text[: _MAX_CATEGORY_CHARS + 1], set())
            if len(holders) < 2:
                holders.add(person)

    def is_plain(self, path: Path, value: Any) -> bool:
        """Ask only after all values have been met."""
        if len(path) == 2 and path[1] in _OWN.get(path[0], ()):
            return True
        text = plain(str(value)).strip()
        if path[-1] in _COUNTS and _NUMBER.fullmatch(text):
            return True
        seen = self._fields[path]
        if any(map(is_contact_key, path[1:])) or seen.is_codes:
            return False
        if seen.is_figures:
            return True
        if path not in self._categories:
            self._categories[path] = seen.is_category
        if not self._categories[path] or len(text) > _MAX_CATEGORY_CHARS:
            return False
        # Among choices, what one person alone wrote may be an answer to "Other, please say".
        return len(seen.holders[text]) > 1 or (len(text) <= 30 and len(text.split()) <= 3)


def is_blank(value: Any) -> bool:
    """Flags and empty cells say nothing of who wrote them."""
    if isinstance(value, str):
        return value.strip().casefold() in _NOTHING
    return value is None or isinstance(value, bool)


def leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*path, str(key)))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item, path)
    else:
        yield path, value


def _is_figure(text: str, key: str) -> bool:
    """A long number may be a phone or an account, and a precise one a place on the map."""
    number = _NUMBER.fullmatch(text)
    if number is None:
        return bool(_DATE.fullmatch(text))
    whole = number["whole"]
    if len(number["rest"] or "") > 4 and whole != "0":
        return is_time_key(key)
    return len(whole) <= 6 or "," in whole or whole.endswith("0000") or is_time_key(key)


def _is_contact(text: str) -> bool:
    return any(pattern.search(text) for pattern in (EMAIL, URL, STREET, _CODE))
