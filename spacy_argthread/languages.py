"""Blank pipelines, with a clear error where a language needs more than is installed."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .errors import ArgthreadError, brief

if TYPE_CHECKING:
    from spacy.language import Language

JAPANESE_TOKENIZER = {"@tokenizers": "argthread.JapaneseTokenizer.v1"}
NO_SUDACHI = (
    'Japanese needs the Sudachi tokenizer: pip install "spacy-argthread[ja]", or in a clone '
    'pip install ".[ja]"'
)


def can_tokenize_japanese() -> bool:
    return bool(find_spec("sudachipy") and find_spec("sudachidict_core"))


def require_sudachi() -> None:
    if not can_tokenize_japanese():
        raise ArgthreadError(NO_SUDACHI)


def blank(lang: str) -> Language:
    import spacy

    from .doc import japanese  # noqa: F401  (registers the tokenizer)

    config: dict[str, Any] = {"nlp": {"tokenizer": JAPANESE_TOKENIZER}} if lang == "ja" else {}
    try:
        return spacy.blank(lang, config=config)
    except ImportError as error:
        raise ArgthreadError(f"cannot tokenize the language {brief(lang)}: {error}") from error
