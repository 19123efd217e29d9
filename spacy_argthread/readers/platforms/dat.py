"""The .dat files of 2ch, 5ch and their kin, and Shitaraba's raw mode."""

from __future__ import annotations

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from ...errors import ThreadError
from ...io.decoding import JAPANESE, UNDECODED, UNICODE, detect_encoding
from ...io.sources import Source
from ...thread import Thread
from ..dates import to_time
from ..drafts import Draft
from ..pool import join
from ..run import Run
from ..values import paragraphs, present, to_text

_MAX_ANCHORS = 1000
_NUMBER = r"[0-9０-９]{1,5}(?![0-9０-９])"
_RANGE = rf"{_NUMBER}(?:[-－ー−‐~～〜]{_NUMBER})?"
# After a single mark, a number that runs on into words is the start of a quote.
_ANCHOR = re.compile(
    rf"(?:[>＞]{{2}}|[≫》]) ?({_RANGE}(?:[,，、]{_RANGE})*)"
    rf"|(?<!\S)[>＞]({_RANGE}(?:[,，、]{_RANGE})*)(?=\s|$|さん|氏|乙)"
)
_DATE = re.compile(r"(\d{2,4})/(\d\d?)/(\d\d?)\D{0,12}?(\d\d?:\d\d(?::\d\d)?)")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_REMOVED = re.compile(r"あぼ[ー～〜]ん|うふ[ー～〜]ん|＜削除＞|削除されました|\[?ここ壊れてます\]?")
_CLOSING = re.compile(r"Over ?\d+ ?Thread|停止|移転|書けませんよ", re.IGNORECASE)
_ANONYMOUS = re.compile("名無|ななし|名なし|匿名|nanashi|anonymous", re.IGNORECASE)


def matches_text(source: Source) -> bool:
    if source.suffix in (".csv", ".tsv", ".tab"):
        return False
    head = source.text_head().lstrip()
    lines = [line for line in head.split("\n", 20)[:20] if line.strip()]
    return (
        2 * sum(line.count("<>") >= 4 for line in lines) >= len(lines) > 0 and head[0] not in "{["
    )


def read(source: Source, run: Run) -> Iterator[Thread]:
    if not source.given_encoding:  # these files often have a character cut in half
        usual = "euc_jis_2004" if re.match(rb"\d+<>(.*?<>){5}", source.head(8192)) else "cp932"
        source.encoding = detect_encoding(source.head(), (*UNICODE, *JAPANESE), usual) or usual
    return join([source], run, _collect, _name_authors)


def _collect(source: Source, run: Run) -> Iterator[Draft]:
    number, is_numbered = 0, None
    for line_number, line in enumerate(source.lines(mark_long=True), 1):
        if not line.strip("\r\n\x1a\0 "):
            continue
        place = f"{source.name}:{line_number}"
        fields = UNDECODED.sub("\ufffd", line).rstrip("\r\n").split("<>")
        if is_numbered is None:
            is_numbered = len(fields) >= 6 and fields[0].isdecimal()
        given = fields.pop(0) if is_numbered else ""
        number = int(given) if given.isdecimal() and len(given) < 9 else number + 1
        if len(fields) == 1:
            with run.guard(place, 1, number):
                source.check_decoded(fields[0])  # a line past the limit
                raise ThreadError("has too few fields: the file is damaged or truncated")
            continue
        if len(fields) < (5 if line[-1] not in "\r\n" else 4):
            reason = "has too few fields: the file is " + (
                "damaged" if line[-1] in "\r\n" else "truncated"
            )
            run.refuse(ThreadError(reason, place, source.label, str(number)), 1)
            continue
        yield _draft(number, [*fields, "", ""], place, source.label, is_numbered)


def _draft(number: int, fields: list[str], place: str, thread: str, is_numbered: bool) -> Draft:
    name, mail, stamp, body, title, given_id = map(_plain, fields[:6])
    poster = re.search(r"ID:(\S+)", stamp)
    poster_id = poster[1] if poster else given_id.removeprefix("ID:") if is_numbered else ""
    date = _DATE.search(stamp)
    title = re.sub(r"\s*(\[[^\]]*転載[^\]]*\])?\s*©[25]ch\.net$", "", title) if number == 1 else ""
    anchors = _anchors(body, number)
    is_deleted = bool(_REMOVED.fullmatch(body) or (not date and _REMOVED.search(stamp)))
    is_closing = (not date and bool(_CLOSING.search(stamp))) or (
        number > 1000 and unicodedata.normalize("NFKC", name) == str(number)
    )
    return Draft(
        place,
        thread,
        str(number),
        paragraphs(title, _ANCHOR.sub(_usual_anchor, body)),
        str(anchors[0]) if anchors else None,
        time=date
        and to_time(
            "{}/{}/{} {} +09:00".format(*date.groups()), "ymd" if len(date[1]) == 2 else None
        ),
        meta=present(
            name=name,
            mail=mail,
            poster_id="" if poster_id.startswith("???") else poster_id,
            anchors=[str(anchor) for anchor in anchors] if len(anchors) > 1 else None,
            deleted=is_deleted,
            notice=is_closing,
        ),
        thread_meta=present(title=title),
        declared=number if is_numbered else None,
    )


def _plain(field: str) -> str:
    lines = re.split(r"<br ?/?>|<hr[^<>]*>", field, flags=re.IGNORECASE)
    # Only complete entities: html.unescape alone would read the "&copy" in an address's query.
    return to_text(
        "\n".join(
            re.sub(
                r"&#?\w{1,10};", lambda match: html.unescape(match[0]), _TAG.sub("", line)
            ).strip(" ")
            for line in lines
        )
    )


def _usual_anchor(match: re.Match[str]) -> str:
    """Write `>12` and `>> 12` as `>>12`, or their lines would pass for quotes."""
    return match[0] if re.match(r"[>＞]{2}\d", match[0]) else f">>{match[1] or match[2]}"


def _anchors(body: str, own: int) -> list[int]:
    """The earlier posts that the text points to, in the order named."""
    found: dict[int, None] = {}
    for match in _ANCHOR.finditer(body):
        for part in re.split("[,，、]", match[1] or match[2]):
            numbers = [int(digits) for digits in re.findall(r"\d+", part)]
            span = range(max(numbers[0], 1), min(max(numbers), own - 1) + 1)
            found.update(dict.fromkeys(span[: _MAX_ANCHORS - len(found)]))
    return list(found)


def _name_authors(drafts: list[Draft]) -> None:
    """A tripcode tells posters apart best, then the day's ID, then a name of their own."""
    ((usual, count),) = Counter(draft.meta.get("name") for draft in drafts).most_common(1)
    default = usual if count > max(2, len(drafts) / 2) else None
    for draft in drafts:
        name = draft.meta.pop("name", "")
        poster_id = draft.meta.get("poster_id")
        if name == default or (_ANONYMOUS.search(name) and "◆" not in name):
            name = ""
        if draft.meta.get("deleted") or draft.meta.get("notice"):
            continue
        draft.author = name if "◆" in name else poster_id or name or None
        if name and draft.author != name:
            draft.meta["name"] = name
