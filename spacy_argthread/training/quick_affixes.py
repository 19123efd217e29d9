"""spaCy's English tokenizer, giving the same tokens in less time."""

from __future__ import annotations

import re

from spacy.lang.en import English
from spacy.language import Language
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex


def skip_hopeless_places(nlp: Language) -> None:
    """spaCy tries hundreds of affixes at each letter of each new word. But a prefix starts the
    word, an infix never starts with a letter, and a suffix never starts between two letters."""
    rules = English.Defaults
    guards = {
        "prefix_search": (r"\A", compile_prefix_regex(rules.prefixes or ())),
        "suffix_search": ("(?!(?<=[A-Za-z])[A-Za-z])", compile_suffix_regex(rules.suffixes or ())),
        "infix_finditer": ("(?![A-Za-z])", compile_infix_regex(rules.infixes or ())),
    }
    for name, (guard, stock) in guards.items():
        if getattr(getattr(nlp.tokenizer, name, None), "__self__", None) == stock:
            guarded = re.compile(f"{guard}(?:{stock.pattern})")
            setattr(nlp.tokenizer, name, getattr(guarded, name.partition("_")[2]))
