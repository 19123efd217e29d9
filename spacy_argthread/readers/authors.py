"""An author's name stands for one person: people are counted by it."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from .values import tidy

_ANONYMOUS = re.compile(
    r"(?i)(?:\W*(?:anon|an[oóò]nim[oa]?|anonym(?:ous|e)?|unknown|unbekannt|inconnue?|guest|deleted|removed|n/a"
    r"|(?:name )?(?:withheld|redacted)|not (?:given|provided|answered)|no name"
    r"|匿名(?:希望)?|名無し(?:さん)?)(?: (?:user|account|respondent|resident|coward))?(?!\w))*+\W*"
)


def is_anonymous(name: str) -> bool:
    """Whether the name is one that a site or a form gives to everyone who has none."""
    has_words = any(map(str.isalnum, name))  # else it may be an emoji that someone goes by
    return bool(_ANONYMOUS.fullmatch(name)) and (has_words or name.isascii())


class Authors:
    """Gives each account one name, and no two accounts the same: `Alex`, `Alex (2)`."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def name(self, shown: Any, account: str | None) -> Any:
        if isinstance(shown, str):
            shown = None if is_anonymous(shown) else tidy(shown)
        if account is None or not isinstance(shown, str | None):
            return shown
        if account not in self._names:
            name = unique = shown or account
            while self._uses[unique]:
                self._uses[name] += 1
                unique = f"{name} ({self._uses[name]})"
            self._uses[unique] = 1
            self._names[account] = unique
        return self._names[account]
