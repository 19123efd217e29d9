"""spaCy's Japanese tokenizer, made safe for long texts and for threads of execution."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from spacy.lang import ja
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from ..languages import require_sudachi

# Sudachi takes 49,149 bytes, and 65,535 once normalised, where one character can become 33 bytes.
_MAX_CHARS = 1900
_BREAKS = [re.compile(rf"(?s).*{mark}") for mark in (r"[。！？\n](?=\S)", r"[、，\s](?=\S)")]


@registry.tokenizers("argthread.JapaneseTokenizer.v1")
def make_japanese_tokenizer() -> Callable[[Language], JapaneseTokenizer]:
    require_sudachi()
    return lambda nlp: JapaneseTokenizer(nlp.vocab)


class JapaneseTokenizer(ja.JapaneseTokenizer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._lock = threading.Lock()  # Sudachi refuses a second caller

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocab, self.split_mode)

    def __call__(self, text: str) -> Doc:
        tokenize = super().__call__
        with self._lock:
            docs = [tokenize(text[start:end]) for start, end in pairwise(chunk_bounds(text))]
        return docs[0] if len(docs) == 1 else Doc.from_docs(docs, ensure_whitespace=False)


def chunk_bounds(text: str) -> list[int]:
    """From 0 to the text's length, in steps that Sudachi takes, at sentence ends if possible."""
    bounds = [0]
    while (limit := bounds[-1] + _MAX_CHARS) < len(text):
        found = (pattern.match(text, bounds[-1], limit) for pattern in _BREAKS)
        bounds.append(next((match.end() for match in found if match), limit))
    return [*bounds, len(text)]
