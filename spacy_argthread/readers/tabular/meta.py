"""The cells of a row that are none of a post's fields."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import Any

from ..values import as_dict, to_text
from .cells import cell_text
from .columns import Columns
from .table import Item


class Meta:
    """`kinds` has the keys that hold a side, a contact or an id, which later steps treat apart."""

    def __init__(self, columns: Columns) -> None:
        fields = {name for field, name in columns.fields.items() if field != "title"}
        ignored = {column.name for column in columns.of_kind("ignore")}
        self._used = {*fields, *ignored, *columns.texts, *columns.names}
        self._keys: dict[str, str] = {}
        taken = set()
        for name, column in columns.all.items():
            self._keys[name] = f"{name} {column.label}" if column.label in taken else column.label
            taken.add(column.label)
        closed = columns.of_kind("category", "side")
        self._spellings = {column.name: usual_spellings(column.counts) for column in closed}
        self._closed = {self._keys[column.name] for column in closed}
        apart = (c for c in columns.of_kind("side", "contact", "id") if c.name not in self._used)
        self.kinds = {self._keys[column.name]: column.kind for column in apart}

    def of(self, item: Item) -> dict[str, Any]:
        meta = dict(as_dict(item.values.get("meta")))
        for name, cell in item.values.items():
            if name in self._used or (name == "meta" and isinstance(cell, dict)):
                continue
            if isinstance(cell, str):
                cell = cell_text(cell)
                if name in self._spellings and cell:
                    cell = self._spellings[name].setdefault(spelling_key(cell), unlisted(cell))
            if cell not in (None, "") and str(cell) not in ("nan", "inf", "-inf"):
                meta[self._keys.get(name, name)] = cell
        return meta

    def ticks(self, meta: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in meta.items() if key in self._closed}


def usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """Of `North`, `north` and `NORTH`, the commonest, or else the one with a capital to start."""
    ranked = sorted(counts, key=lambda value: (counts[value], value.istitle(), value))
    return {spelling_key(value): unlisted(value) for value in ranked}


def spelling_key(value: str) -> str:
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", value.casefold()))
    return " ".join(re.sub(r"(?<=[^\W\d])(-(?=[^\W\d])|\.)", " ", bare).split())


def unlisted(value: str) -> str:
    """Decidim writes a choice as `["Yes"]`."""
    match = re.fullmatch(r'\["(.*)"\]', value)
    return to_text(re.sub(r'", ?"', "; ", match[1])) if match else value
