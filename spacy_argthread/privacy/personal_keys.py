"""Which fields of `meta` identify a person, judged by their keys."""

from __future__ import annotations

import re
from functools import lru_cache

from .spelling import plain

_WRITER = "author|user|speaker|sender|poster|participant|respondent|commenter|creator|submitter"
_WRITER += "|autora?|auteur|verfasser|usuario?|utilisateur|benutzer|participante"
_OTHER = "owner|editor|moderator|recipient|assignee|reviewer"
_NAME = (
    "(?:(?:user|nick|full|display|real|screen|first|middle|last|given|family|sur|fore|contact) ?)?"
    "names?|login|handle|nick|nombre(?: y apellidos| completo)?|apellidos?"
    "|nom(?: et prenom| i cognoms)?|prenom|cognoms?|vorname|nachname"
)
# What a form puts around the name of the thing that it asks for
_FILLER = re.compile(
    r"\b(?:q?\d+|what is|what s|please|enter|give|tell us|your|optional|required|votre|tu|su)\b"
)
_OWN_NAME = re.compile(
    rf"(?:(?:{_WRITER}) (?:s )?)?(?:first and )?(?:{_NAME})(?: and surname)?|{_WRITER}"
    r"|.*(?:氏名|お名前|ふりがな|フリガナ|ニックネーム|ハンドルネーム).*|名前|姓|名"
    r"|(?:投稿|発言|提出|回答)者名?|recipient (?:first|last) name"
)
# A bare "name" outside a post may be that of a forum or a topic.
_ANY_NAME = re.compile(
    rf"(?:.* )?(?:(?:{_WRITER}|{_OTHER})s?(?: (?:{_NAME}))?|usernames?|mentions|\w+ed by)"
    r"|from|to|cc|user group name"
)
_CONTACT = re.compile(
    r".*\b(?:e ?mail|mail|(?:tele|cell ?)?phone|tel|mobile|fax|ip|address\d?|avatar|gravatar"
    r"|trip ?code|post(?:al)? ?code|zip(?: ?code)?|plz|lat|latitude|lon|lng|longitude|dob"
    r"|birth ?(?:date|day)|date of birth|telefono?|direccion|adresse|adreca|code postal"
    r"|codigo postal|codi postal|house (?:number|no)|correo|correu|courriel|movil|mobil|portable"
    r"|handy\w*|telefon\w*|anschrift|postleitzahl|hausnummer|domicili?[oe]?|whatsapp|eircode)\b.*"
    r"|trip|(?:your |home )?street(?: name)?"
    rf"|(?:.* )?(?:{_WRITER}|{_OTHER}|account|profile)(?: \w+)? ?(?:id|uid|url|fullname)"
    r"|.*(?:メール|電話|携帯|住所|郵便番号|生年月日|連絡先|ユーザー ?id|投稿者 ?id).*"
)
_REFERENCE = re.compile(
    r"(?:.* )?(?:id|uid|uuid|ref|references?|referencia|identifi\w+|token|number|no|nr|num|numero"
    r"|\w*nummer|kennung)|(?:id|ref|reference|referencia|identifi\w+) .*|.*(?:番号|id)(?<![a-z]id)"
)
_CHOICE = re.compile(r"\b(?:type|kind|category|role|you)\b")  # as in "Type of respondent"
_TIME = re.compile(r"\b(?:time|timestamp|date|created|edited|updated|retrieved|utc)\b| at$")
_MAX_HEADING_WORDS = 7  # a longer one is a question, which may be about phones or mail


@lru_cache(maxsize=4096)
def is_own_name_key(key: str) -> bool:
    """On a post, does this field hold another name of its author?"""
    return bool(_OWN_NAME.fullmatch(_asked(key))) and not is_contact_key(key)


@lru_cache(maxsize=4096)
def is_name_key(key: str) -> bool:
    words = _asked(key)
    if words == "name" or _CHOICE.search(words) or len(words.split()) > _MAX_HEADING_WORDS:
        return False
    return bool(_ANY_NAME.fullmatch(words) or _OWN_NAME.fullmatch(words))


@lru_cache(maxsize=4096)
def is_contact_key(key: str) -> bool:
    """Addresses, phone numbers, account ids and pictures"""
    words = _asked(key)
    return len(words.split()) <= _MAX_HEADING_WORDS and bool(_CONTACT.fullmatch(words))


@lru_cache(maxsize=4096)
def is_reference_key(key: str) -> bool:
    """Response ids, and the numbers by which another system knows a person"""
    return bool(_REFERENCE.fullmatch(_asked(key)))


@lru_cache(maxsize=4096)
def is_time_key(key: str) -> bool:
    return bool(_TIME.search(_asked(key)))


def _asked(key: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", plain(key[-200:]))
    words = " ".join(re.findall(r"[^\W_]+", spaced)).lower()
    return " ".join(_FILLER.sub("", words).split())
