"""The paragraphs of one PDF, DOCX or text file, within the limits on a post."""

from __future__ import annotations

import io
import logging
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any

from ...errors import ArgthreadError, ThreadError
from ...io.sources import MAX_RECORD_CHARS, NotADiscussion, Source, check_archive
from ...thread import MAX_POST_CHARS
from .. import own_results
from ..run import Run
from ..values import tidy

_TOO_LONG = f"the file is one post, and the limit is {MAX_POST_CHARS:,} characters a post"
# A text box is stored twice, the second time for old programs.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del | ancestor::w:moveFrom | w:rPr/w:vanish[not(@w:val)])]"

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # it logs every flaw that it mends


class NoText(ArgthreadError):
    """The file is sound, and has no words that can be read."""


def kind_of(head: bytes, suffix: str) -> str | None:
    """PDF or DOCX, by the first bytes."""
    if head.lstrip(b"\xef\xbb\xbf\0\r\n\t ").startswith(b"%PDF") or (
        suffix == ".pdf" and b"%PDF-" in head[:1024]
    ):
        return "PDF"
    if head.startswith(b"PK\x03\x04") and (suffix == ".docx" or b"word/" in head):
        return "DOCX"
    return None


def read_document(source: Source, run: Run) -> str:
    kind = kind_of(source.head(1 << 14), source.suffix)
    try:
        text = ""
        for piece in _binary_pieces(source, kind, run) if kind else [plain_text(source)]:
            if len(text := text + piece) > MAX_POST_CHARS:
                raise ThreadError(_TOO_LONG)
    except (NoText, NotADiscussion):
        raise
    except ArgthreadError as error:
        raise ThreadError(getattr(error, "reason", str(error)), source.name) from error
    except Exception as error:  # neither library has a class for all that a bad file may cause
        raise ThreadError(f"is a damaged {kind or 'text'} file: {error}", source.name) from error
    if not any(map(str.isalnum, text)):
        raise NoText("it holds no text. If it is a scan, run OCR on it first")
    return tidy(text)


def plain_text(source: Source) -> str:
    text = ""
    for piece in source.lines(limit=MAX_POST_CHARS):
        if len(text := text + piece) > MAX_POST_CHARS:
            raise ThreadError(_TOO_LONG, source.name, source.label, "1")
    source.check_decoded(text)
    return text


def _binary_pieces(source: Source, kind: str, run: Run) -> Iterator[str]:
    with source.open() as stream:
        data = stream.read(MAX_RECORD_CHARS)
    if len(data) == MAX_RECORD_CHARS:
        raise ThreadError(f"is larger than the limit of {MAX_RECORD_CHARS:,} bytes a letter")
    if kind == "PDF":
        from .pdf import pdf_paragraphs

        found = pdf_paragraphs(data, partial(run.warn, source=source.name))
    else:
        found = _docx_paragraphs(data)
    return (f"{paragraph.strip()}\n\n" for paragraph in found if paragraph.strip())


def _docx_paragraphs(data: bytes) -> Iterator[str]:
    """With those in tables, text boxes and form fields, and with tracked changes accepted."""
    import docx

    check_archive(zipfile.ZipFile(io.BytesIO(data)), len(data))
    document = docx.Document(io.BytesIO(data))
    own_results.check_document(document)
    for paragraph in document.element.body.xpath(_PARAGRAPHS):
        runs: list[Any] = paragraph.xpath(_RUNS)
        text = "".join(run.text for run in runs if run.xpath("ancestor::w:p[1]") == [paragraph])
        is_item = paragraph.xpath("w:pPr[w:numPr or starts-with(w:pStyle/@w:val, 'ListBullet')]")
        yield f"- {text}" if is_item and text.strip() else text
