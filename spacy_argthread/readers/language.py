"""A thread's language, among those that have a pipeline."""

from __future__ import annotations

from ..lang import DEFAULT, choose_language, get_language, identify
from ..thread import Thread

NAMES = {code: get_language(code).name for code in ("en", "ja")}


def detect_language(thread: Thread) -> str:
    if all(post.text.isascii() for post in thread.posts):
        return DEFAULT
    return choose_language(thread, NAMES) or DEFAULT


def is_other_language(thread: Thread, lang: str) -> bool:
    """False where the text is too short to tell, or `lang` is not one of `NAMES`."""
    return lang in NAMES and identify(thread) not in (None, lang)
