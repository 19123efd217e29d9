"""Checks of single JSON values."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any

from ..errors import ThreadError, brief


def as_id(value: Any, what: str) -> str | None:
    """Ids are strings. Numbers are accepted, and 12.0 is the same id as 12."""
    if value is None or isinstance(value, str):
        return value or None
    if is_number(value):
        if value != value:  # NaN is how a data frame spells an empty cell
            return None
        return str(int(value)) if value % 1 == 0 else str(value)
    raise ThreadError(f"{what} must be a string or a number, not {describe(value)}")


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
