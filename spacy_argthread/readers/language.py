"""Rough checks of a thread's language."""

from __future__ import annotations

import re

from ..thread import Thread

NAMES = {"en": "English", "ja": "Japanese"}

_SAMPLE_CHARS = 4000
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|https?://\S+", re.DOTALL)
_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_JAPANESE = re.compile("[\u3041-\u30ff\uff66-\uff9f\u4e00-\u9fff]")
_LATIN_WORD = re.compile("[a-z\u00df-\u024f]+")
_LETTER = re.compile(r"[^\W\d_]")
# Words that are frequent in English and in no other language written in Latin letters
_ENGLISH = re.compile(
    r"the|and|to|of|that|it|you|this|with|not|are|be|have|but|they|we|my|should|would|will|can|"
    r"there|what|from|if|or|has|more|because|is|for|was|at|by|too|how|why|your|our|their|about"
)


def detect_language(thread: Thread) -> str:
    """Japanese or English, by whether it has as many kana and kanji as Latin words."""
    if all(post.text.isascii() for post in thread.posts):
        return "en"
    text = _sample(thread)
    n_letters = len(_JAPANESE.findall(text))
    is_chinese = n_letters >= 20 and not _KANA.search(text)
    return "ja" if n_letters >= max(1, len(_LATIN_WORD.findall(text))) and not is_chinese else "en"


def _sample(thread: Thread) -> str:
    text = ""
    for post in thread.posts:
        if not post.is_skipped:
            text += _NOT_PROSE.sub(" ", post.text[:_SAMPLE_CHARS]).lower() + "\n"
        if len(text) > _SAMPLE_CHARS:
            break
    return text


def is_other_language(thread: Thread, lang: str) -> bool:
    """False where the text is too short to tell, or `lang` is not one of `NAMES`."""
    text = _sample(thread)
    n_letters = len(_LETTER.findall(text))
    if lang == "ja":
        return n_letters >= 20 and len(_KANA.findall(text)) < 0.05 * n_letters
    if lang != "en" or n_letters < 8:
        return False
    words = _LATIN_WORD.findall(text)
    if sum(map(len, words)) < 0.6 * n_letters:
        return True
    n_english = sum(_ENGLISH.fullmatch(word) is not None for word in words)
    return len(words) >= 15 and n_english < 0.06 * len(words)
