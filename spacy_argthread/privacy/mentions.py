"""Finding where a text names a person."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_CJK = "\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
# Japanese has no spaces, so a name may start or end anywhere in it.
_LETTER = rf"[^\W_{_CJK}]"
_IS_CJK = re.compile(f"[{_CJK}]")
_IN_WORD = re.compile(rf"(?<={_LETTER}){_LETTER}")
_START = re.compile(rf"(?<!{_LETTER})\S|(?!{_LETTER})\S")
_WORD = re.compile(rf"{_LETTER}+")
_ADDRESS = re.compile(r"(?<![\w.+%-])[\w.+%-]++@[\w-]++(?:\.[\w-]++)+", re.ASCII)
_MARK = re.compile(rf"(?<!{_LETTER})(?:[@＠]|u/)|/users?/")
_HANDLE = re.compile(rf"(?:{_LETTER}|_)(?:[.-]?(?:{_LETTER}|_))*|[{_CJK}]{{1,8}}?(?=さん|様|氏)")
_HONORIFICS = ("さん", "さま", "様", "氏", "くん", "ちゃん", "先生", "議員", "殿")
_MAX_NAME_CHARS = 100


class Mention(NamedTuple):
    start: int
    end: int
    person: str


class Names:
    """The spellings of people's names, searchable in time that does not grow with their number."""

    def __init__(self) -> None:
        self._people: dict[str, dict[str, str]] = defaultdict(dict)  # by folded, then exact form
        self._lengths: dict[str, set[int]] = defaultdict(set)  # by first character

    def add(self, spelling: str, person: str) -> None:
        if 0 < len(spelling) <= _MAX_NAME_CHARS:
            self._people[spelling.casefold()].setdefault(spelling, person)
            self._lengths[spelling[0].casefold()].add(len(spelling))

    def at(self, text: str, start: int, *, any_case: bool = False) -> Mention | None:
        """The longest name that starts here and does not end inside a word."""
        lengths = self._lengths.get(text[start : start + 1].casefold())
        if lengths is None:
            return None
        for end in sorted((start + n for n in lengths if start + n <= len(text)), reverse=True):
            written = text[start:end]
            spellings = self._people.get(written.casefold())
            if not spellings or _IN_WORD.match(text, end):
                continue
            if written in spellings:
                return Mention(start, end, spellings[written])
            for spelling, person in spellings.items():
                # "Will" is not mentioned by "will", but "will" may be by "Will".
                if any_case or not (written.islower() and _is_plain_word(spelling)):
                    return Mention(start, end, person)
        return None


class Directory:
    """Everyone in a run."""

    def __init__(self) -> None:
        self.everyone = Names()
        self.distinctive = Names()

    def add(self, name: str, person: str) -> None:
        self.everyone.add(name, person)
        is_short_cjk = len(name) < 3 and _IS_CJK.match(name)
        if _can_stand_bare(name) and not _is_plain_word(name) and not is_short_cjk:
            self.distinctive.add(name, person)


class Finder:
    """Finds mentions in one thread. `people` pairs each name in the thread with its person."""

    def __init__(
        self, directory: Directory, people: Sequence[tuple[str, str]], texts: Iterable[str]
    ) -> None:
        self._directory = directory
        self._local, self._surnames = Names(), Names()
        ordinary = {word for text in texts for word in _WORD.findall(text) if word.islower()}
        parts: dict[str, set[str]] = defaultdict(set)
        for name, person in people:
            if _can_stand_bare(name):
                self._local.add(name, person)
            words = re.split(r"[\s,・]+", name)
            if _IS_CJK.match(name):
                self._local.add("".join(words) if len(words) > 1 else "", person)
                for length in range(1, min(len(name), 4)):
                    self._surnames.add(name[:length], person)
            for word in words if len(words) > 1 else ():
                if _can_stand_bare(word) and word.lower() not in ordinary:
                    parts[word].add(person)
        for part, owners in parts.items():
            self._local.add(part, owners.pop() if len(owners) == 1 else part)

    def find(self, text: str, code: Sequence[range] = ()) -> Iterator[Mention]:
        """Mentions from left to right. In `code`, `@word` counts only if it is someone's name."""
        addresses = {match.start(): match for match in _ADDRESS.finditer(text)}
        marked = {match.end() for match in _MARK.finditer(text)}
        done = 0
        for start in (match.start() for match in _START.finditer(text)):
            if start < done:
                continue
            if address := addresses.get(start):
                mention: Mention | None = Mention(start, address.end(), address[0])
            elif start in marked:
                mention = self._marked(text, start, any(start in span for span in code))
            else:
                mention = self._bare(text, start)
            if mention:
                done = mention.end
                yield mention

    def _marked(self, text: str, start: int, in_code: bool) -> Mention | None:
        found = [self._directory.everyone.at(text, start, any_case=True), self._bare(text, start)]
        handle = _HANDLE.match(text, start)
        if handle and not in_code and not handle[0].replace(".", "").isdigit():
            found.append(Mention(start, handle.end(), handle[0].casefold()))
        return _longest(found)

    def _bare(self, text: str, start: int) -> Mention | None:
        found = [self._local.at(text, start), self._directory.distinctive.at(text, start)]
        surname = self._surnames.at(text, start)
        if surname and text.startswith(_HONORIFICS, surname.end):
            found.append(surname)
        return _longest(found)


def _longest(found: Iterable[Mention | None]) -> Mention | None:
    return max(filter(None, found), key=lambda mention: mention.end, default=None)


def _can_stand_bare(name: str) -> bool:
    """Without an @, a number or a very short name is more likely to be something else."""
    return any(map(str.isalpha, name)) and len(name) >= (2 if _IS_CJK.match(name) else 3)


def _is_plain_word(name: str) -> bool:
    return name.isalpha() and (name.islower() or name.istitle() or name.isupper())
