"""The languages that have a folder here. A new folder is found by itself."""

from __future__ import annotations

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import ArgthreadError, brief
from .base import Lang
from .names import NAMES

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT = "en"
LANGUAGES: dict[str, Lang] = {
    folder.name: import_module(f"{__package__}.{folder.name}").LANG
    for folder in pkgutil.iter_modules([str(Path(__file__).parent)])
    if folder.ispkg
}
SCRIPTS = [lang.script for lang in LANGUAGES.values() if lang.script]


@cache
def get_language(code: str) -> Lang:
    """The language of any code. One with no folder has a name, and nothing else of its own."""
    return LANGUAGES.get(code) or Lang(code=code, name=NAMES.get(code, code))


def register_tokenizers() -> None:
    for lang in LANGUAGES.values():
        if lang.tokenizer:
            import_module(lang.tokenizer.module)


def blank(code: str) -> Language:
    """A blank pipeline, with a clear error where the language needs more than is installed."""
    import spacy

    register_tokenizers()
    own = get_language(code).tokenizer
    config = {"nlp": {"tokenizer": {"@tokenizers": own.name}}} if own else {}
    try:
        return spacy.blank(code, config=config)
    except ImportError as error:
        raise ArgthreadError(f"cannot tokenize the language {brief(code)}: {error}") from error
