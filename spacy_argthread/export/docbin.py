"""spaCy's DocBin: a tokenized Doc for each thread, with its results."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import IO

from spacy.tokens import DocBin

from ..doc import make_labelled_doc
from ..lang import DEFAULT, LANGUAGES, blank
from ..thread import Thread
from .view import model_of, segmented


def write_docbin(threads: Iterable[Thread], stream: IO[bytes]) -> None:
    blank_of = cache(blank)
    docs = DocBin(store_user_data=True)
    for thread in threads:
        code = model_of(thread)[0].partition("_")[0]
        nlp = blank_of(code if code in LANGUAGES else DEFAULT)
        docs.add(make_labelled_doc(nlp, segmented(thread)))
    stream.write(docs.to_bytes())
