"""Which codec turns bytes into text."""

from __future__ import annotations

import re

import chardet

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
JAPANESE = ("cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_ext")
UNDECODED = re.compile("[\udc80-\udcff]")

_WESTERN = re.compile("[\xa0-\xff\u0152\u0153\u2010-\u2026\u20ac]")


def detect_encoding(
    data: bytes, among: tuple[str, ...] = (*UNICODE, *JAPANESE, "cp1252"), default: str = "utf-8"
) -> str | None:
    """None for binary data. Among all codecs, short texts are often taken for a rare one."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("ascii", *among),
        no_match_encoding=default,
        compat_names=False,
    )["encoding"]
    return "utf-8" if found == "ascii" else found


def damaged_utf8_line(data: bytes, detected: str) -> int | None:
    """The line of the first stray byte, if this is UTF-8 that the `detected` codec would garble.

    One stray byte makes chardet call a whole file CP1252. Japanese codecs often form valid UTF-8
    by chance, and CP1252 hardly ever.
    """
    if detected in UNICODE:
        return None
    text = data.decode("utf-8", "surrogateescape")
    stray = UNDECODED.findall(text)
    n_sound = len(text) - len(text.encode("ascii", "ignore")) - len(stray)
    if detected == "cp1252":
        n_sound += 9 * len(_WESTERN.findall(text))
    if not stray or n_sound < len(stray):
        return None
    return len(re.findall(r"\r\n?|\n", text[: text.index(stray[0])])) + 1
