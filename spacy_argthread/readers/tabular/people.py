"""Which rows of a table are one person's, and what that person is called."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ...io.column_names import fold, plain
from ..authors import Authors, is_anonymous
from ..values import is_null, to_id
from .cells import EMAIL, is_role
from .columns import Columns
from .headings import is_name, rank

_NOBODYS = re.compile(r"(?i)(no-?reply|none|no|na|nomail|noemail|anon\w*|unknown|x+)@")
_OF_A_DEVICE = re.compile(r"^ip|ip(address|hash)?$|latitude|longitude")


class People:
    """Rows are one person's if they have one account or e-mail address, or else one name and the
    same other details. In a survey a name alone is not enough, unless all answers agree too.

    `repeats` counts a person's further rows, and `namesakes` those who were kept apart.
    """

    def __init__(self, columns: Columns, *, trust_names: bool) -> None:
        self.repeats = self.namesakes = 0
        self._names, self._is_survey = columns.names, columns.is_survey
        ids = [column.name for column in columns.of_kind("id", "author")]
        self._accounts = [name for name in ids if rank(name, "account") is not None]
        contacts = [c for c in columns.of_kind("contact") if not _OF_A_DEVICE.search(fold(c.name))]
        self._contacts = [column.name for column in contacts if not is_name(column.label)]
        self._trust_names = trust_names
        self._authors = Authors()
        self._known: dict[str, str] = {}
        self._first_of_name: dict[str, str] = {}
        self._holders: dict[str, list[str]] = {}

    def key(self, cells: Mapping[str, str], answers: str) -> str | None:
        """Who wrote the row, or None if nothing tells. `answers` stands for all that it says."""
        name = self._name(cells)
        if name and self._trust_names and self._is_survey:
            return f"name {name}"
        details = [cells[column] for column in self._contacts if cells.get(column)]
        ids = (to_id(cells.get(column)) for column in self._accounts)
        account = next((f"id {id}" for id in ids if id and _is_account(id)), None)
        email = self._by_email(details, plain(name))
        if self._is_survey:  # some tools give each response a new "respondent id"
            if email or (account and not (name and details)):
                return email or account
            return f"name {plain(name)} {fold(''.join(details)) or answers}" if name else None
        if account or email or not name:
            return account or email
        if details:
            return f"name {_spelling(name)} {fold(''.join(details))}"
        return self._first_of_name.get(_spelling(name), f"only {_spelling(name)}")

    def author(self, key: str | None, cells: Mapping[str, str], stand_in: str) -> str | None:
        """In a survey someone with no name has `stand_in`, to be one person in every question."""
        if key is None:
            return stand_in if self._is_survey else None
        if key in self._known:
            self.repeats += self._is_survey or key.startswith("mail")
            return self._known[key]
        name = self._name(cells)
        first = self._first_of_name.setdefault(_spelling(name), key)
        if first != key and first.startswith("only"):  # the details were left blank at first
            self._first_of_name[_spelling(name)], self._known[key] = key, self._known[first]
        else:
            self._known[key] = self._authors.name(name or stand_in, key)
            self.namesakes += bool(name) and self._known[key] != name
        return self._known[key]

    def _name(self, cells: Mapping[str, str]) -> str:
        parts = (cells.get(column, "") for column in self._names)
        given = [part for part in parts if not is_null(part) or part in ("Na", "Nan", "Nil")]
        kept = (to_id(part) or part for part in given if not (is_anonymous(part) or is_role(part)))
        return " ".join(dict.fromkeys(kept))

    def _by_email(self, details: list[str], name: str) -> str | None:
        """A household or a clerk may give one address for people whose names differ."""
        found = (match[0].casefold() for cell in details if (match := EMAIL.search(cell[:300])))
        if not (address := next((each for each in found if not _NOBODYS.match(each)), None)):
            return None
        holders = self._holders.setdefault(address, [])
        number = next((i for i, held in enumerate(holders) if _may_be_one(name, held)), None)
        if number is None:
            number = len(holders)
            holders.append(name)
        holders[number] = holders[number] or name
        return f"mail {number} {address}"


def _is_account(id: str) -> bool:
    """Guests have the id 0, and a spreadsheet rounds long ids until they are the same."""
    return not (re.fullmatch(r"0|.*E\+\d+|\d{6,}0000", id) or is_anonymous(id))


def _spelling(name: str) -> str:
    """Capitals tell handles apart, but not full names."""
    return " ".join(name.casefold().split()) if " " in name else name


def _may_be_one(name: str, other: str) -> bool:
    """As "Tom Wren", "T Wren", "Wren, Tom" and "Tom" may."""
    fewer, more = sorted((name.split(), other.split()), key=len)
    return all(any(a.startswith(b) or b.startswith(a) for b in more) for a in fewer)
