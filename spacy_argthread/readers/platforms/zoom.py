"""Zoom's saved chats, and those that come with a recording."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator

from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..run import Run
from .logs import headings, read_log

_TIME = r"\ufeff?(?:(?P<date>\d{4}-\d\d-\d\d) )?(?P<clock>\d\d?:\d\d:\d\d(?: [AP]M)?)"
_FROM = (
    r"(?:From|De|Von|Da|Van|Från|Fra|Od|От|開始|送信元|差出人|从|從|发件人|發言|來自|발신자|시작)"
)
_TO = re.compile(
    r"\s+(?:to|an?|à|para|aan|naar|till?|do|кому|до|に|宛先|終了|到|对|對|至|수신자|대상)\s+", re.I
)
_HEADINGS = [
    re.compile(rf"{_TIME}\s+{_FROM}\s+(?P<people>.{{1,300}}?)\s*[:：](?:\s+|$)(?P<text>.*)"),
    re.compile(rf"{_TIME}\s+(?P<people>.{{1,100}} から .{{1,100}}?)\s*[:：]\s*(?P<text>.*)"),
    re.compile(rf"{_TIME}\t(?P<people>[^\t]{{1,300}}):\t(?P<text>.*)"),
]
_EVERYONE = re.compile(
    r"(?i)(?:every(?:one|body)|all (?:panelists and attendees|participants)|todos|tots|tothom"
    r"|allen?|alla|tout le monde|tous|tutti|iedereen|wszys\w+|все[мх]?|全員|皆様|所有人|모두"
    r"|모든 사람)(?: \(?in (?:the )?meeting\)?| ?[にへ].*)?"
)
_REPLY = re.compile(
    r"(?s)(?:Replying to|Respondi?endo a|Répondre à|En réponse à|Antwort\w* (?:auf|verfassen für))"
    r' ["“„«] ?(.{0,200}?)(?:\.\.\.|…)? ?["”“»]:?[ \t]*(?:\n|$)'
)
_REACTION = re.compile(
    r"(?s)(?:Reacted to|Removed an? \S+ reaction from|Reaccionó a|Se ha reaccionado a|Reagiu a"
    r'|A réagi à|Hat auf|Reaktion auf) ["“„«].{0,80}'
    r'|".{1,40}" ?に.{1,12}(?:反応|リアクション)しました'
)
_REPLIES_REACH_BACK = 500


def matches_text(source: Source) -> bool:
    return bool(headings(source, _heading))


def read(source: Source, run: Run) -> Iterator[Thread]:
    recent: deque[tuple[str, str]] = deque(maxlen=_REPLIES_REACH_BACK)

    def fill(draft: Draft, heading: re.Match[str], rest: str, dates: DateColumn) -> None:
        lines = (line.removeprefix("\t") for line in rest.splitlines())
        draft.text = "\n".join([heading["text"], *lines]).strip()
        draft.author, draft.is_private = _sender(heading["people"])
        draft.time = dates.note(heading["date"], heading["clock"])
        draft.meta = {} if draft.time else {"clock": heading["clock"]}
        if reply := _REPLY.match(draft.text):  # it names its parent by that one's first words
            start, draft.text = " ".join(reply[1].split()), draft.text[reply.end() :].strip()
            draft.parent = next((id for id, words in recent if words.startswith(start)), None)
            draft.meta |= {"parent_inferred": True} if draft.parent else {}
        if not draft.text or _REACTION.fullmatch(draft.text):
            draft.meta["notice"] = True
        recent.appendleft((draft.id, " ".join(draft.text[:200].split())))

    return read_log(source, run, _heading, fill)


def _heading(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(line) for pattern in _HEADINGS)), None)


def _sender(people: str) -> tuple[str, bool]:
    """The name, and whether the message went to fewer than everyone."""
    joins = [*_TO.finditer(people)] or [*re.finditer(" から ", people)]
    if not joins:
        return people.strip(), bool(re.search(r"(?i)\((?:priva|dire[ck]t)[^()]*\)$", people))
    for join in joins:
        if _EVERYONE.fullmatch(people[join.end() :]):
            return people[: join.start()], False
    return people[: joins[0].start()], True
