"""One spelling for the many ways of typing a name or a number."""

from __future__ import annotations

import unicodedata

CJK = "\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
# Japanese has no spaces, so a name may start or end anywhere in it.
LETTER = rf"[^\W_{CJK}]"


class _Plain(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code))
        base, marks = parts[0], parts[1:]
        is_accented = base.isalnum() and base < "\u0530" and all(map(unicodedata.combining, marks))
        return self.setdefault(code, base if is_accented or not marks else chr(code))


_PLAIN = _Plain(
    dict.fromkeys(map(ord, "’‘ʼ´′"), "'") | dict.fromkeys(map(ord, "‐‑‒–−"), "-") | {0xBA: "º"}
)
_TYPED = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss", "'": "", "’": ""}
)


def plain(text: str) -> str:
    """Without accents, curly apostrophes, dashes and full-width forms. Offsets stay the same."""
    return text if text.isascii() else text.translate(_PLAIN)


def spellings(name: str) -> set[str]:
    """What `plain` makes of the name, with accents composed or not, or typed as in `Mueller`."""
    composed, decomposed = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    return {plain(composed), plain(decomposed), plain(composed.translate(_TYPED))}
