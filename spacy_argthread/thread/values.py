"""Checks of single JSON values."""

from __future__ import annotations

from datetime import date, time
from decimal import Decimal
from math import inf
from numbers import Integral, Real
from typing import Any
from uuid import UUID

from ..errors import ThreadError, brief


def as_id(value: Any, what: str) -> str | None:
    """Ids are strings. Numbers and UUIDs are accepted, and 12.0 is the same id as 12."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, UUID):
        return str(value)
    if is_number(value) or isinstance(value, Decimal):
        if value != value:  # NaN is how a data frame spells an empty cell
            return None
        return str(int(value)) if abs(value) != inf and value == int(value) else str(value)
    raise ThreadError(f"{what} must be a string or a number, not {describe(value)}")


def as_plain(value: Any) -> Any:
    """What JSON holds in place of a value from a database or a data frame."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | Decimal):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise ThreadError(f"meta must hold JSON values, not {type(value).__name__}")


def describe(value: Any) -> str:
    """Name a wrong value in JSON's terms."""
    if value is None:
        return "null"
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list | tuple):
        return "a list"
    return brief(value, 40)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def is_index(value: Any) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def check_object(value: Any, what: str) -> None:
    if not isinstance(value, dict):
        raise ThreadError(f"{what} must be an object, not {describe(value)}")
