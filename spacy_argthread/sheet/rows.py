"""The rows of an exported sheet, and what the analyst changed in each."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ..errors import ArgthreadError, brief
from ..export.added import Cells, checksum
from ..export.record import Record
from ..export.sheet import folded
from ..export.stances import ATTACK, NEITHER, SUPPORT
from ..export.view import Place
from ..gold.edits import Edit

_ROLES = {
    **dict.fromkeys(("claim", "主張"), "claim"),
    **dict.fromkeys(("premise", "根拠", "前提"), "premise"),
    **dict.fromkeys(("none", "なし"), "none"),
}
_STANCES = {
    **dict.fromkeys((SUPPORT, "supports", "支持", "賛成"), SUPPORT),
    **dict.fromkeys((ATTACK, "attacks", "反論", "反対"), ATTACK),
    **dict.fromkeys((NEITHER, "neutral", "no side", "中立", "どちらでもない"), NEITHER),
    "": None,
}
TICKS = {
    **dict.fromkeys(("yes", "y", "x", "true", "1", "はい", "○"), "yes"),
    **dict.fromkeys(("", "no", "n", "false", "0", "いいえ"), None),
}
_KEPT = TICKS | {"role": "role"}
_GROUPED = re.compile(r"(\d{1,3}(?:[,.' ]\d{3})+)(?:[.,]0{1,2})?")
_WHOLE = re.compile(r"(?:row |#)?(\d{1,12})(?:[.,]0+)?")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Row:
    """A row's record, and its labels as they stand now. `to` is a row number."""

    record: Record
    where: str
    role: str | None = None
    to: int | None = None
    stance: str | None = None
    kept: str | None = None
    sets_role: bool = False
    sets_link: bool = False
    problem: str | None = None  # why its cells cannot be understood
    added: Cells = field(default_factory=dict, compare=False)  # in the analyst's own columns
    is_prefilled: bool = field(default=False, compare=False)  # by a model

    @property
    def is_edited(self) -> bool:
        return self.sets_role or self.sets_link

    @property
    def is_changed(self) -> bool:
        """Was it changed since the export? A correction carried over from a run is not."""
        record = self.record
        then = (record.role, record.to or None, record.stance, record.corrected, record.added)
        now = (self.role, self.to, self.stance, self.kept, checksum(self.added))
        return bool(self.problem) or now != then

    def to_edit(self, place: Place, target: Place | None, target_role: str | None) -> Edit:
        return Edit(
            place,
            self.where,
            self.role,
            sets_role=self.sets_role,
            sets_link=self.sets_link,
            target=target if self.sets_link else None,
            stance=self.stance,
            target_role=target_role,
        )


def read_row(record: Record, cells: Mapping[str, str], where: str) -> Row:
    try:
        role = None
        if cells["role"] or record.role:
            role = choose(cells, "role", _ROLES, "claim, premise or none")
        stance = choose(cells, "stance", _STANCES, "support or attack, or else neither")
        kept = choose(cells, "corrected", _KEPT, "yes, role or empty")
        to = row_number(cells["links_to"])
        if to is None and folded(cells["links_to"]) not in ("", "-", "none"):
            raise ArgthreadError(f"links_to must be one row number, not {brief(cells['links_to'])}")
        if to and not record.first <= to < record.first + record.rows:
            raise ArgthreadError(f"it links to row {to}, which is not in the same thread")
        if stance and not to and not record.to:
            raise ArgthreadError("it has a stance, but no row in links_to")
        row = Row(record, where, role, to or None, stance if to else None, kept)
        if record.index is None:
            if role or to:
                raise ArgthreadError("this post was not analysed, so it takes no labels")
            return row
    except ArgthreadError as error:
        return Row(record, where, problem=str(error))
    return replace(
        row,
        sets_role=role is not None and (role != record.role or kept is not None),
        sets_link=(row.to, row.stance) != (record.to or None, record.stance)
        or (kept == "yes" and role is not None),
    )


def choose(cells: Mapping[str, str], column: str, choices: Mapping[str, T], allowed: str) -> T:
    value = cells.get(column, "")
    if folded(value) not in choices:
        name = column.partition(" ")[0]
        raise ArgthreadError(f"{name} must be {allowed}, not {brief(value) if value else 'empty'}")
    return choices[folded(value)]


def row_number(cell: str) -> int | None:
    match = _GROUPED.fullmatch(folded(cell)) or _WHOLE.fullmatch(folded(cell))
    return int(re.sub(r"\D", "", match[1])) if match else None
