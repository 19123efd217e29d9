"""WhatsApp's exported chats, from Android and iOS, with dates as any locale writes them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...io.sources import Source
from ...thread import Thread
from ..dates import DateColumn
from ..drafts import Draft
from ..run import Run
from ..values import present
from .logs import headings, read_log, without_marks

_DATE = r"(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?"
_CLOCK = (
    r"(?P<before>[^\d\[\]]{0,12}?)(?P<clock>\d\d?[:.]\d\d(?:[:.]\d\d)?)(?P<after>[^\d\[\]]{0,16}?)"
)
_REST = r"(?:(?P<name>[^\n]{1,80}?)\s?:(?:\s|$))?(?P<text>.*)"
_HEADINGS = [
    re.compile(rf"[\u200e\u200f\ufeff]*{start}{_REST}")
    for start in (
        rf"{_DATE}{_CLOCK}\s[-–]\s",  # Android
        rf"\[{_DATE}{_CLOCK}\]\s",  # iOS
        rf"\[{_CLOCK}{_DATE}\]\s",  # copied from the desktop
    )
]
_AFTERNOON = re.compile(
    r"(?i)\bp\.?\s?m|nachm|abends|mittags|tarde|noche|noite|午後|下午|晚上|中午|傍晚|오후|م|ÖS"
)
_MORNING = re.compile(r"(?i)\ba\.?\s?m|vorm|nachts|madrugada|午前|上午|凌晨|半夜|오전|ص|ÖÖ")
_DELETED = re.compile(
    r"(?:This message was deleted(?: by admin.*)?|You deleted this message(?: as admin)?"
    r"|Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Dit bericht is verwijderd"
    r"|Questo messaggio è stato eliminato|Aquest missatge s.ha (?:suprimit|eliminat)"
    r"|このメッセージは削除されました|(?:この)?メッセージを削除しました)[.。]?"
)
_FILE = re.compile(
    r"\A(?:.{1,200} • .{0,40}?)?\u200e?<[^<>:]{1,20} ?: ([^<>]+\.\w{2,5})>|<attached: ([^<>]+)>"
    r"|\A(.{1,200}\.\w{2,5}) \([\w ]*(?:attach|adjunt|anex|joint|angehängt|allegat|bijge|添付)\w*\)"
)
# "<Media omitted>" and "<This message was edited>", in any language
_REMARK = re.compile(
    r"\A(?:<[^<>]{4,50}>$|null\Z)|\u200e<[^<>]{4,50}>$"
    r"| <[^<>]{0,30}(?:edit|bearbeitet|modifi|bewerkt|編集)[^<>]{0,30}>$",
    re.MULTILINE,
)


def matches_text(source: Source) -> bool:
    return any(match["name"] for match in headings(source, _heading))


def read(source: Source, run: Run) -> Iterator[Thread]:
    def fill(draft: Draft, heading: re.Match[str], rest: str, dates: DateColumn) -> None:
        text = f"{heading['text']}\n{rest}".replace("\r", "").strip()
        name = without_marks(heading["name"] or "").lstrip("~").strip()
        draft.time = dates.note(_date(heading["date"], run.date_order), _clock(heading))
        if not name or re.search('["“„«]', name):  # a notice may quote a subject with a colon
            draft.text = f"{heading['name']}: {text}" if name else text
            draft.meta = {"notice": True}
            return
        for file in _FILE.finditer(without_marks(text)):
            run.attached.add(source.path.resolve().parent / "".join(file.groups("")))
        is_deleted = bool(_DELETED.fullmatch(without_marks(text)))
        own = _REMARK.sub("", _FILE.sub("", text))
        if heading.string.startswith("\u200e["):  # iOS marks a line with media, and its label
            own = re.sub(r"(?:\A.* • )?\u200e[^\u200e\n]{0,40}(?:\u200e.*)?$", "", own)
        is_apps = heading.string.lstrip("\u200e").startswith("[") and text.startswith("\u200e")
        own = "" if is_apps else without_marks(own).strip()
        draft.text, draft.author = own or text, name
        draft.meta = present(deleted=is_deleted, notice=not (own or is_deleted))

    return read_log(source, run, _heading, fill)


def _heading(line: str) -> re.Match[str] | None:
    line = line.replace("\u200f", "")
    return next(filter(None, (pattern.match(line) for pattern in _HEADINGS)), None)


def _date(written: str, order: str | None) -> str:
    """In Western digits. Where no part has four, the year is the last."""
    date = re.sub(r"\d", lambda digit: str(int(digit[0])), written.replace(" ", ""))
    return date if order == "ymd" else re.sub(r"^(\d\d?\D\d\d?\D)(\d\d)$", r"\g<1>20\2", date)


def _clock(heading: re.Match[str]) -> str:
    hour, minute, second, *_ = (*map(int, re.split("[:.]", heading["clock"])), 0)
    half = f"{heading['before']} {heading['after']}"
    if _AFTERNOON.search(half) and not _MORNING.search(half):
        hour = hour % 12 + 12
    elif _MORNING.search(half):
        hour %= 12
    return f"{hour:02}:{minute:02}:{second:02}"
