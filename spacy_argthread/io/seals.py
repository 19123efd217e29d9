"""A checksum inside an exported file, which shows whether anyone has saved over it since."""

from __future__ import annotations

import io
import re
import zipfile
import zlib

BLANK = "argthread_export_00000000"
_SEAL = re.compile(rb"argthread_export_[0-9a-f]{8}")


def sealed(content: bytes) -> bytes:
    """Puts the checksum in place of the first BLANK."""
    return content.replace(BLANK.encode(), b"argthread_export_%08x" % zlib.crc32(content), 1)


def sealed_archive(content: bytes) -> bytes:
    """For XLSX and DOCX. The seal is the ZIP file's comment, which no reader shows."""
    packed = io.BytesIO(content)
    with zipfile.ZipFile(packed, "a") as archive:
        archive.comment = BLANK.encode()
    return sealed(packed.getvalue())


def is_intact(content: bytes) -> bool:
    blank, n_seals = _SEAL.subn(BLANK.encode(), content, 1)
    return bool(n_seals) and sealed(blank) == content
