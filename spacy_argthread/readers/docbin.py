"""spaCy DocBin files whose Docs hold threads."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

from ..errors import ArgthreadError
from ..io.sources import Source, check_expansion
from ..thread import Thread
from .run import Run


def read(source: Source, run: Run) -> Iterator[Thread]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    from ..doc import to_thread

    with source.open() as stream:
        data = stream.read()
    try:
        _check_size(data)
        docs = DocBin(store_user_data=True).from_bytes(data)
    except ArgthreadError:
        raise
    except (zlib.error, ValueError, KeyError, TypeError) as error:
        raise ArgthreadError("is not a spaCy DocBin, or is truncated") from error
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        with run.guard(place := f"{source.name}:{number}"):
            thread = to_thread(doc)
            thread.source, thread.id = place, thread.id or f"{source.label}:{number}"
            yield thread


def _check_size(data: bytes) -> None:
    unpacker, size, step = zlib.decompressobj(), 0, 1 << 14
    for start in range(0, len(data), step):
        size += len(unpacker.decompress(data[start : start + step]))
        check_expansion(start + step, size)
