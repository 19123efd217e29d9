"""spaCy's Japanese tokenizer, made safe for long texts and for threads of execution."""

from __future__ import annotations

import threading
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from spacy.lang import ja
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from . import LANG
from .chunks import chunk_bounds


@registry.tokenizers("argthread.JapaneseTokenizer.v1")
def make_japanese_tokenizer() -> Callable[[Language], JapaneseTokenizer]:
    LANG.require()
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
