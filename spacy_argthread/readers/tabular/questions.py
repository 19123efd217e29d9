"""Which of a survey's columns hold open answers, and which say who answered."""

from __future__ import annotations

import re
from collections import Counter

from ...io.column_names import fold, hints_at_text
from ..values import is_null
from .columns import is_other_field, size_in_words, words_in

_NAME = re.compile(
    r"(?:q?\d+)?(?:whatis|whats|please(?:enter|give|state|provide|tellus)|enter|recipient)?"
    r"(?:your|respondent)?(?:first|given|last|family|sur|full|firstandlast)?name"
    r"(?:optional|required|\d)?|お?名前(?:任意)?|ご?氏名(?:任意)?|nom|prénom|nombre|apellidos|nome"
    r"|cognoms|vorname|nachname"
)
_CONTACT = re.compile(
    r"(?i)\b(?:name|e-?mail|address|phone|telephone|mobile|post ?code|zip|organi[sz]ation|company"
    r"|job title|occupation|city|town|country)\b|住所|氏名|名前|電話|メール|連絡先|所属|郵便番号"
)
_ASKS_FOR_VIEWS = re.compile(
    r"(?i)\b(?:why|explain|describe|reasons?|thoughts?|think|views?|ideas?|concerns?|worr\w+|should"
    r"|improve\w*|change|anything else|like|address (?:the|this)|how (?:can|could|would)"
    r"|por ?qué|per què|pourquoi|warum|(?:cambi|canvi|mejor|millor|amélior|verbesser|änder)\w+)\b"
    r"|理由|改善"
)
_QUESTION = re.compile(
    r"(?i)[?？]|^(?:please|tell us|describe|explain)\b|^(?:Q|問|設問) ?\d|ください|ですか|ますか"
)
_CHOICE = re.compile(
    r"(?i)(?:select|tick|check|choose|mark) (?:all|one|up to|any)|how (?:often|satisfied|likely)"
    r"|to what extent|which of the|best describes|複数回答|複数選択"
)
_SCALE = re.compile(
    r"(?i)(?:(?:strongly|somewhat|very|fairly|neither|nor|or|not|at|all|tend|to|i|do|don.t|know"
    r"|(?:dis)?agree|(?:dis)?satisfied|(?:un)?likely|(?:un)?important|support|oppose|sure|yes|no"
    r"|prefer|say|neutral|opinion|quite|good|poor|bad|idea)\b\W*)+"
)
_CHOSEN = re.compile(r"^[^&]*;$")  # how Microsoft Forms ends a list of options
_STOPS = tuple(".!?。！？")
_LONG = 20  # words. No option is so long, so an answer that repeats is a form letter.


def is_name(heading: str) -> bool:
    return bool(_NAME.fullmatch(fold(heading.rpartition(" - ")[2])))


def is_question(heading: str) -> bool:
    return bool(_QUESTION.search(heading))


def is_open(heading: str, answers: list[str], *, typed: bool = False) -> bool:
    """Whether people gave their views in their own words. `typed` says that the tool let them."""
    heading = heading.removesuffix(" - Text")  # as Qualtrics heads the box beside "Other"
    invites = hints_at_text(heading) or bool(_ASKS_FOR_VIEWS.search(heading))
    answers = [answer.strip() for answer in answers if not is_null(answer)]
    if is_name(heading) or is_other_field(heading) or not words_in(answers):
        return False
    if not typed and _CHOICE.search(heading) and not re.search(r"(?i)\bwhy\b|explain", heading):
        return False
    own = answers if typed else own_words(answers)
    size = sum(map(size_in_words, own)) / max(len(own), 1)
    n_sentences = sum(map(is_sentence, own))
    if _CONTACT.search(heading) and not invites:
        return size >= 12 or (size >= 6 and 2 * n_sentences > len(own))
    if typed:
        return invites or size >= 2.5
    stated = {answer for answer in answers if answer.endswith(_STOPS) and size_in_words(answer) > 5}
    if invites and 2 * len(stated) > len(set(answers)):  # even if they are all copies
        return True
    enough = 2 if invites else 3 if len(own) >= 10 else 6
    is_wordy = size >= enough or 2 * n_sentences > len(own)
    shortest = 3 if size >= 3 else 2  # "No" and "No comment" may fill a column
    n_longer = sum(size_in_words(answer) >= shortest for answer in answers)
    share = sum(size_in_words(answer) >= shortest for answer in own) / max(n_longer, 1)
    return is_wordy and (share > 0.5 or (invites and n_sentences > 0 and share > 0.2))


def own_words(answers: list[str]) -> list[str]:
    """The answers that are neither an option, which others gave too, nor a list of options."""

    def parts(answer: str) -> set[str]:
        return {part.strip() for part in re.split(r";|, (?=[A-Z])|,(?=\S)", answer)} - {""}

    uses = Counter(part for answer in answers for part in parts(answer))
    return [
        answer
        for answer in answers
        if any(size_in_words(part) >= _LONG for part in parts(answer))
        or (
            all(uses[part] == 1 for part in parts(answer))
            and not (_CHOSEN.search(answer) or _SCALE.fullmatch(answer[:100]))
        )
    ]


def is_sentence(answer: str) -> bool:
    size = size_in_words(answer)
    return size >= 10 or (size >= 3 and answer.endswith(_STOPS))
