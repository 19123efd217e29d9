"""A message's bytes and encoded headers as text."""

from __future__ import annotations

import base64
import codecs
import email.errors
import email.header
import email.policy
import re

from ....io.decoding import damaged_utf8_line, detect_encoding

# Mail programs label these with the standard's name, and write the vendor's superset.
_SUPERSETS = {
    **dict.fromkeys(("shift_jis", "shift-jis", "x-sjis", "sjis", "windows-31j"), "cp932"),
    **dict.fromkeys(("iso-8859-1", "latin1"), "cp1252"),
    **dict.fromkeys(("us-ascii", "ascii"), None),  # the default label, whatever the bytes
    "euc-jp": "euc_jis_2004",
    **{"iso-2022-jp": "iso2022_jp_ext", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"},
}
_ENCODED_WORD = re.compile(r"=\?([\w-]+)\?[BQbq]\?[^?\s]*\?=")
_AS_WINDOWS = "argthread.cp50220"


def decode(data: bytes, declared: str | None) -> str:
    codec = _SUPERSETS.get(declared or "", declared) or _detect(data)
    try:
        return data.decode(codec, _AS_WINDOWS if codec.startswith("iso2022_jp") else "replace")
    except (LookupError, ValueError):  # labels such as "unknown-8bit"
        return data.decode(_detect(data), "replace")


def header_text(header: str) -> str:
    """A header on one line, with its encoded words decoded."""
    line = _ENCODED_WORD.sub(_in_utf8, " ".join(header.split())[:2000])
    return " ".join(str(email.policy.default.header_factory("subject", line)).split())


def _in_utf8(word: re.Match[str]) -> str:
    if (charset := word[1].lower()) not in _SUPERSETS:
        return word[0]
    try:
        data = email.header.decode_header(word[0])[0][0]
    except email.errors.HeaderParseError:
        return word[0]
    return f"=?utf-8?B?{base64.b64encode(decode(data, charset).encode()).decode()}?="


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Windows writes ① and ㈱ in rows of JIS that no Python codec for ISO-2022-JP has."""
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.end]
    if len(pair) != 2 or not all(0x21 <= byte <= 0x7E for byte in pair):
        return "\ufffd", error.end
    lead, trail = divmod((pair[0] - 0x21) * 94 + pair[1] - 0x21, 188)
    shifted = [lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)]
    return bytes(shifted).decode("cp932", "replace")[0], error.end


codecs.register_error(_AS_WINDOWS, _as_windows)


def _detect(data: bytes) -> str:
    codec = detect_encoding(data, default="cp1252") or "utf-8"
    return "utf-8" if damaged_utf8_line(data, codec) else codec
