"""spaCy's DocBin: a tokenized Doc for each thread, with its results."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import IO

from spacy.tokens import DocBin

from .. import languages
from ..doc import make_labelled_doc
from ..thread import Thread
from .view import model_of, segmented


def write_docbin(threads: Iterable[Thread], stream: IO[bytes]) -> None:
    blank = cache(languages.blank)
    docs = DocBin(store_user_data=True)
    for thread in threads:
        name, _ = model_of(thread)
        nlp = blank("ja" if name.startswith("ja_") else "en")
        docs.add(make_labelled_doc(nlp, segmented(thread)))
    stream.write(docs.to_bytes())
