"""What is particular to each language, and which language a text is in. See docs/languages.md.

Importing this package imports neither spaCy nor the language identifier.
"""

from .base import Lang
from .identification import choose_language, identify, language_shares
from .registry import DEFAULT, LANGUAGES, blank, get_language
from .segment import sentences_of, split_sentences

__all__ = [
    "DEFAULT",
    "LANGUAGES",
    "Lang",
    "blank",
    "choose_language",
    "get_language",
    "identify",
    "language_shares",
    "sentences_of",
    "split_sentences",
]
