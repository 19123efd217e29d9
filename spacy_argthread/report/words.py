"""The report's own words, from the words.json of each language's folder."""

from __future__ import annotations

import json
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from .. import lang as languages
from ..digest.corpus import Corpus
from ..errors import ArgthreadError, brief

_FILES = {code: files(languages).joinpath(code, "words.json") for code in languages.LANGUAGES}
_CODES = [code for code, path in _FILES.items() if path.is_file()]

if TYPE_CHECKING:
    PageLanguage = str
else:
    PageLanguage = StrEnum("PageLanguage", _CODES)


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


@cache
def all_words() -> dict[str, dict[str, Any]]:
    return {code: json.loads(_FILES[code].read_text("utf-8")) for code in _CODES}


def choose_language(corpus: Corpus, wanted: str | None) -> str:
    """The language asked for, else that of most posts if the report has it, else the default."""
    if wanted is None:
        return corpus.languages[0] if corpus.languages[0] in _CODES else languages.DEFAULT
    if wanted not in _CODES:
        raise ArgthreadError(
            f"the language must be one of {', '.join(_CODES)}, not {brief(wanted)}"
        )
    return str(wanted)


def phrase(lang: str, key: str, n: int | None = None, **values: object) -> str:
    """Fill in a phrase. One that is stored as a pair has a singular and a plural."""
    template = all_words()[lang][key]
    if isinstance(template, list):
        template = template[n != 1]
    return template.format(n=f"{n or 0:,}", **values)
