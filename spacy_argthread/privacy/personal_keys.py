"""Which fields of `meta` identify a person, judged by their keys."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_WRITER = "author|user|speaker|sender|poster|participant|respondent|commenter|creator"
_OTHER = "owner|editor|moderator|recipient|assignee|reviewer"
_NAME = (
    "(?:(?:user|nick|full|display|real|screen|first|last|given|family|sur|your) ?)?name"
    "|login|handle|nick"
)
_OWN_NAME = re.compile(
    rf"(?:(?:{_WRITER}) )?(?:{_NAME})|{_WRITER}"
    r"|.*(?:氏名|お名前|ふりがな|フリガナ|ニックネーム|ハンドルネーム).*|名前|(?:投稿|発言|提出|回答)者名?"
)
# A bare "name" outside a post may be that of a forum or a topic.
_ANY_NAME = re.compile(
    rf"(?:.* )?(?:(?:{_WRITER}|{_OTHER})s?(?: (?:{_NAME}))?|usernames?|mentions|\w+ed by)"
    r"|from|to|cc|user group name"
)
_CONTACT = re.compile(
    r"(?:.* )?(?:e ?mail|mail|phone|telephone|tel|ip|address|avatar|gravatar|trip ?code)"
    r"(?: (?:address|number|url|template|id|hash))?|trip"
    rf"|(?:.* )?(?:{_WRITER}|{_OTHER}|account|profile)(?: \w+)? ?(?:id|uid|url|fullname)"
    r"|.*(?:メール|電話|住所|連絡先|ユーザー ?id|投稿者 ?id).*"
)


def is_own_name_key(key: str) -> bool:
    """On a post, does this field hold another name of its author?"""
    return bool(_OWN_NAME.fullmatch(_words(key))) and not is_contact_key(key)


def is_name_key(key: str) -> bool:
    words = _words(key)
    return words != "name" and bool(_ANY_NAME.fullmatch(words) or _OWN_NAME.fullmatch(words))


def is_contact_key(key: str) -> bool:
    """Addresses, phone numbers, account ids and pictures"""
    return bool(_CONTACT.fullmatch(_words(key)))


@lru_cache(maxsize=4096)
def _words(key: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", key[-200:]))
    return " ".join(re.findall(r"[^\W_]+", spaced)).lower()
