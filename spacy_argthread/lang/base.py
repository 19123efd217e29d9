"""What a language's folder fills in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec

from ..errors import ArgthreadError
from .full_stops import FullStops

EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55"


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    """A tokenizer in place of spaCy's own for the language."""

    name: str  # in spaCy's registry
    module: str  # which registers it
    library: str  # as messages call it
    imports: tuple[str, ...]  # what must be installed
    extra: str  # of this package, which installs that
    chunk_bounds: Callable[[str], list[int]]  # from 0 to a text's length, in steps that it takes


@dataclass(frozen=True, kw_only=True)
class Script:
    """Sentence rules that the characters call for, whatever the language of the text around."""

    sentence_gaps: Callable[[str, int, int], Iterable[tuple[int, int]]]
    runs_on: Callable[[str, str], bool]


@dataclass(frozen=True, kw_only=True, eq=False)
class Lang:
    """One language. docs/languages.md describes each field."""

    code: str
    name: str
    full_stops: FullStops | None = None
    script: Script | None = None
    tokenizer: Tokenizer | None = None
    stemmer: str | None = None
    more_stop_words: frozenset[str] = frozenset()
    is_evident: Callable[[str], bool] | None = None
    has_prose: Callable[[str], bool] | None = None
    question: re.Pattern[str] = re.compile("[?？]")
    contrast: str | None = None
    both: str = "{} & {}"
    and_more: str = ", etc."
    word_attr: str = "NORM"

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """spaCy's, if it has any, and the folder's own. This imports spaCy."""
        try:
            known = import_module(f"spacy.lang.{self.code}.stop_words").STOP_WORDS
        except ModuleNotFoundError:
            known = ()
        return self.more_stop_words.union(known)

    @property
    def extra(self) -> str | None:
        """The extra of this package that the language needs."""
        return self.tokenizer.extra if self.tokenizer else None

    def missing(self) -> str | None:
        """What to install before the language can be tokenized, as a message, or None."""
        if self.tokenizer is None or all(map(find_spec, self.tokenizer.imports)):
            return None
        return (
            f"{self.name} needs the {self.tokenizer.library} tokenizer: pip install "
            f'"spacy-argthread[{self.extra}]", or in a clone pip install ".[{self.extra}]"'
        )

    def require(self) -> None:
        if message := self.missing():
            raise ArgthreadError(message)
