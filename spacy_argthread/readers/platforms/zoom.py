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
# The words for "from", and those for "to" that go with each
_TO = {
    "From": "to",
    "De": "a|à|para",
    "Von": "an",
    "Da": "a",
    "Van": "aan|naar",
    "Från|Fra": "till?",
    "Od": "do",
    "От": "кому|до",
    "開始|送信元|差出人": "に|宛先|終了",
    "从|從|发件人|發言|來自": "到|对|對|至",
    "발신자|시작": "수신자|대상",
}
_TEXT = r"\s*[:：](?:\s+|$)(?P<text>.*)"
_HEADINGS = {
    **{
        re.compile(rf"{_TIME}\s+(?:{k})\s+(?P<people>.{{1,300}}?){_TEXT}"): v
        for k, v in _TO.items()
    },
    re.compile(rf"{_TIME}\s+(?P<people>.{{1,100}} から .{{1,100}}?){_TEXT}"): "から",
    re.compile(rf"{_TIME}\t(?P<people>[^\t]{{1,300}}):\t(?P<text>.*)"): "to(?= Everyone)",
}
_DIRECT = re.compile(
    r"(?i)[(（][^()]*(?:priv(?:at|ad|é)|dire[ck]t(?!or|eur|r)|プライベート|ダイレクト|私)[^()]*[)）]$"
)
_DEVICE = re.compile(r"(?i)zoom user|iphone|ipad")  # the name of all who chose none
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
        name, draft.is_private = _sender(heading)
        draft.author = None if _DEVICE.fullmatch(name) else name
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


def _sender(heading: re.Match[str]) -> tuple[str, bool]:
    """The name, and whether the message went to fewer than everyone."""
    people = heading["people"].strip()
    joins = list(re.finditer(rf"(?i)\s+(?:{_HEADINGS[heading.re]})\s+", people))
    for join in joins:
        if _EVERYONE.fullmatch(people[join.end() :]):
            return people[: join.start()], False
    return people, bool(joins or _DIRECT.search(people))
