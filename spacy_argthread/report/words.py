"""The report's own words, from the words.json of each language's folder."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from .. import lang as languages
from ..errors import ArgthreadError, brief

_FILES = {code: files(languages).joinpath(code, "words.json") for code in languages.LANGUAGES}
LANGUAGES = [code for code, path in _FILES.items() if path.is_file()]

_LONGEST_WORD = 20

if TYPE_CHECKING:
    PageLanguage = str
else:
    PageLanguage = StrEnum("PageLanguage", LANGUAGES)


def choose_language(wanted: str | None, of_posts: str | None) -> str:
    """The language asked for, else that of the posts if the report has it, else the default."""
    if wanted is None:
        return str(of_posts) if of_posts in LANGUAGES else languages.DEFAULT
    if wanted not in LANGUAGES:
        raise ArgthreadError(
            f"the language must be one of {', '.join(LANGUAGES)}, not {brief(wanted)}"
        )
    return str(wanted)


@cache
def _load(lang: str) -> dict[str, Any]:
    return json.loads(_FILES[lang].read_text("utf-8"))


def shorten(text: str, width: int) -> str:
    """On one line, and cut between words if there are any. A Japanese character is two wide."""
    text = " ".join(text.split())
    if cell_len(text) <= width:
        return text
    start = set_cell_size(text, width - 1)
    words, _, rest = start.rpartition(" ")
    return (words if words and cell_len(rest) < _LONGEST_WORD else start) + "…"


class Words:
    """Phrases, numbers and lists, as one language writes them."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self._phrases = _load(lang)

    def __call__(self, key: str, n: int | None = None, **values: object) -> str:
        """Fill in a phrase. One that is stored as a pair has a singular and a plural."""
        template = self._phrases[key]
        if isinstance(template, list):
            template = template[n != 1]
        return template.format(n=self.number(n or 0), **values)

    def number(self, n: int) -> str:
        return f"{n:,}".replace(",", self._phrases["thousands"])

    def percent(self, share: float) -> str:
        """Only nobody is 0%, and only everybody is 100%."""
        if 0 < share < 0.005:
            return "<" + self("percent", 1)
        if 0.995 <= share < 1:
            return ">" + self("percent", 99)
        return self("percent", math.floor(round(100 * share, 9) + 0.5))

    def share(self, n: int, share: float) -> str:
        return self("aside", text=self.number(n), aside=self.percent(share))

    def people(self, n: int, share: float) -> str:
        return self("aside", text=self("n_people", n), aside=self.percent(share))

    def counted(self, name: str, n: int) -> str:
        return self("aside", text=name, aside=self.number(n))

    def quoted(self, text: str) -> str:
        return self("quoted", text=text)

    def series(self, items: Iterable[str], last: str = "and") -> str:
        *others, final = items
        return self("comma").join(others) + self(last) + final if others else final

    def sentences(self, *sentences: str) -> str:
        return self("space").join(filter(None, sentences))
