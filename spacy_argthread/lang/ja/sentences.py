"""Where Japanese sentences end, in time linear in the text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..base import EMOJI

_HIRAGANA = "ぁ-ゖ"
_LETTERS = f"{_HIRAGANA}ァ-ヺー々\u4e00-\u9fffｦ-ﾟ"
_ANY = re.compile(f"[{_LETTERS}。！？｡]")
_CLOSERS = dict(zip("「『（(｢【“", "」』）)｣】”", strict=True))
_BRACKET = re.compile("[「『（(｢【“」』）)｣】”]")
_MAX_BRACKETED = 400  # beyond this, the opening bracket was more likely never closed

_FACE = (
    r"[(（](?:[笑泣汗怒爆涙]|苦笑|(?=[^()（）]{0,9}[´｀`^＾ω∀дД＿_ﾟ;；])"
    rf"[^()（）\d{_HIRAGANA}]{{2,12}})[)）]"
)
_MOOD = rf"(?:[{EMOJI}][{EMOJI}\ufe0f\u200d]*+|{_FACE}|[(（]?[ｗw]++(?![A-Za-zＡ-ｚ.\d]))"
_STOP = re.compile(
    rf"(?:(?P<stop>[。｡！？]|(?<=[{_LETTERS}」』）])(?:．|[!?](?=[!?]*+\s*+[{_LETTERS}「])))"
    rf"(?P<more>[。｡．！？!?]*+[」』）｣]*+)|(?<=[{_LETTERS}])(?P<mood>{_MOOD}))"
    rf"(?:\s?{_MOOD})*+[。｡！？]*+(?P<gap>\s*+)"
    rf"|(?<=\S)(?P<item>\s++)(?=[①-⑳][^①-⑳とのはがをにやもで、～〜])"
)
# A particle takes up what came before it: 本当か？と思う
_GOES_ON = re.compile(
    r"[、，,を]|って|と(?!ころ|ても|りあえ|に[かも]く|もかく|はいえ|くに|いうか|いう[わこ])"
    r"|[がはにのもや](?![ぁ-ゖ])|です|でしょ|なんて|みたい|など"
)
_STARTS_WITH_LETTER = re.compile(f"[{_LETTERS}「]")
_UNFINISHED = re.compile(
    rf"(?:[、，､]|[{_LETTERS}A-Za-z\d」）](?:[をが]|(?<!こんにち)(?<!こんばん)(?<!それで)は"
    r"|(?<![のか])に|たら|ると|れば|ながら|ので|けど|ような|という))$"
)
_NOT_PROSE = re.compile(rf"(?:h?ttps?|ftp)://\S+|[>＞]{{2}}[\d,\-]+|{_FACE}|[ｗw]+")
_PROSE = re.compile(rf"[{_HIRAGANA}ァ-ヺ\u4e00-\u9fffｦ-ｯｱ-ﾝ]|[^\W\d_]{{2}}")


def has_prose(sentence: str) -> bool:
    """False for a bare anchor, address, face or rule."""
    return bool(_PROSE.search(_NOT_PROSE.sub(" ", sentence)))


def runs_on(above: str, line: str) -> bool:
    """Whether the author broke this line in mid-sentence."""
    ends_open = bool(_UNFINISHED.search(above[-8:]))
    return ends_open and bool(_ANY.search(above)) and line[0] not in "【■●◆○※" and has_prose(line)


def sentence_gaps(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The end of each sentence in `text[start:end]` but the last, and the start of the next."""
    if not _ANY.search(text, start, end):
        return
    inside, opened = _bracketed(text, start, end), start
    for stop in _STOP.finditer(text, start, end):
        gap = stop.span("item" if stop["item"] else "gap")
        if gap[1] == end or stop.start() == opened:
            continue
        if (first := inside.get(stop.start())) is not None:
            # Only a bracket that is a whole sentence ends one.
            is_whole = first == opened and inside.get(gap[0]) != first
            if not is_whole or _GOES_ON.match(text, gap[1]):
                continue
        elif stop["mood"] and text[gap[0] - 1] not in "。｡！？":
            if _GOES_ON.match(text, gap[1]) or not _STARTS_WITH_LETTER.match(text, gap[1]):
                continue
        elif (
            (stop["stop"] or "。") in "！？!?" and not stop["gap"] and _GOES_ON.match(text, gap[1])
        ):
            continue
        yield gap
        opened = gap[1]


def _bracketed(text: str, start: int, end: int) -> dict[int, int]:
    """For each place inside a pair of brackets, where the outermost pair opens."""
    waiting: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    pairs: list[tuple[int, int]] = []
    for bracket in _BRACKET.finditer(text, start, end):
        if closer := _CLOSERS.get(bracket[0]):
            waiting[closer].append(bracket.start())
        elif waiting[bracket[0]]:
            first = waiting[bracket[0]].pop()
            if bracket.start() - first <= _MAX_BRACKETED:
                while pairs and pairs[-1][0] > first:
                    pairs.pop()
                pairs.append((first, bracket.end()))
    return {place: first for first, last in pairs for place in range(first + 1, last)}
