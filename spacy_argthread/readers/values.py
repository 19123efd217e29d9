"""Small conversions for the loosely typed values in other programs' files."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from ..errors import ThreadError
from ..thread.values import as_id, describe

_REMOVAL = re.compile(
    r"\\?\[ ?(?:deleted|removed|unavailable|deleted by user"
    r"|removed by (?:reddit|mod).{0,200}?) ?\\?\]",
    re.IGNORECASE,
)
_FALSE = frozenset({"0", "0.0", "false", "f", "no", "n", "いいえ", "なし"})
_NULLS = frozenset({"", "null", "none", "nan", "na", "n/a", "#n/a", "<na>", "nil", "\\n", "-"})


def is_null(value: Any) -> bool:
    """Whether the value is one of the ways in which tables spell "nothing"."""
    return (
        value is None
        or value != value
        or (isinstance(value, str) and value.strip().lower() in _NULLS)
    )


def is_removal(text: str) -> bool:
    """Whether the text is what Reddit and its like leave in place of a post."""
    return bool(_REMOVAL.fullmatch(text))


def is_true(value: Any) -> bool:
    """A flag, or the date on which it was set."""
    return not is_null(value) and str(value).strip().lower() not in _FALSE


def to_id(value: Any, what: str = "id") -> str | None:
    """An id as the platform had it, before a spreadsheet made it `12.0` or `1,234`."""
    if value is False or is_null(value):
        return None
    text = (as_id(value, what) or "").strip()
    number = unicodedata.normalize("NFKC", text)
    if match := re.fullmatch(r"(-?\d{1,3}(?:,\d{3})+|-?\d+)(?:[.,]00?)?", number, re.ASCII):
        return match[1].replace(",", "")
    return text


def required_id(value: Any) -> str:
    if (id := to_id(value)) is None:
        raise ThreadError("a post has no id")
    return id


def to_int(value: Any) -> int | None:
    text = to_id(value) if isinstance(value, str | int | float) and value is not True else None
    return int(text) if text and re.fullmatch(r"-?\d{1,18}", text) else None


def to_text(value: Any) -> str:
    """Text with plain line ends and no space around it. Null is empty."""
    if value is None or value != value:
        return ""
    if not isinstance(value, str):
        raise ThreadError(f"text must be a string, not {describe(value)}")
    return re.sub(r"\r\r?\n|\r", "\n", value.replace("\0", "")).strip()


def tidy(text: str) -> str:
    """Without the marks of the program that saved it: split accents, hard and trailing spaces."""
    lines = to_text(unicodedata.normalize("NFC", text).replace("\xa0", " ")).split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def present(**fields: Any) -> dict[str, Any]:
    """The fields that say something: not null, false or empty."""
    return {
        name: value
        for name, value in fields.items()
        if value is not False and value not in (None, "", [], {})
    }


def pick(record: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return present(**{name: record.get(name) for name in names})


def first(record: Mapping[str, Any], *names: str) -> Any:
    """The first of the fields that is not null."""
    return next((record[name] for name in names if record.get(name) is not None), None)


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def dig(value: Any, *keys: str) -> Any:
    """`value[a][b]`, or None where the path ends early."""
    for key in keys:
        value = as_dict(value).get(key)
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
