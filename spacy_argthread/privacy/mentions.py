"""Finding where a text names a person."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from .contacts import EMAIL_PATTERN, Mention
from .spelling import CJK, LETTER, plain, spellings

_IS_CJK = re.compile(f"[{CJK}]")
_IN_WORD = re.compile(rf"(?<={LETTER}){LETTER}")
_START = re.compile(rf"(?<!{LETTER})\S|(?!{LETTER})\S")
_WORD = re.compile(rf"{LETTER}+")
_MARK = re.compile(rf"(?<!{LETTER})(?:@|u/)|/users?/")
_HANDLE = re.compile(rf"(?:{LETTER}|_)(?:[.-]?(?:{LETTER}|_))*|[{CJK}]{{1,8}}?(?=さん|様|氏)")
_NOT_PROSE = re.compile(r"(?<!\S)(?=\S*?(?:[@/_]|\w\.\w))\S+")
_HONORIFICS = ("さん", "さま", "様", "氏", "くん", "ちゃん", "先生", "議員", "殿")
_TITLES = "Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Cllr|Councillor|Councilmember|Sra?|Mme|Herr|Frau"
_AFTER_TITLE = re.compile(rf"\b(?:{_TITLES})\.? $")
_NO_NAME = re.compile(rf"{_TITLES}|Jr|St|The|And|For|Of|Anonymous")
# As in "Ida Vole, Director, National Water Association", whose every word would else be her name
_OFFICE = re.compile(
    r"(?i)president|vice|director|executive|chair|chief|officer|manager|senior|counsel|secretary"
    r"|association|council|committee|commission|coalition|alliance|institute|society|foundation"
    r"|federation|union|trust|fund|center|centre|department|office|agency|university|chamber|group"
    r"|company|corporation|inc|llc|ltd|national|american|united|states?|federal|county|city|public"
    r"|policy|affairs|government|environmental|energy|water|air|clean|health|services?|industry"
)
_WITH_PARTICLES = re.compile(r"(?<!\S)(?:(?:v[ao]n|de[lnr]?|d[aiu]|dos|l[ae]|te[nr]|bin) )+\w+")
_IN_SENTENCE = re.compile(r"(?:\w[,;]? |[\w(]-|\()$")
_AS_SUBJECT = re.compile(r"[,:]|'s\b| (?:is|was|has|said|says|wrote|writes|makes|thinks)\b")
_MAX_NAME_CHARS = 100


class Names:
    """The spellings of people's names, searchable in time that does not grow with their number."""

    def __init__(self) -> None:
        self._people: dict[str, dict[str, str]] = defaultdict(dict)  # by folded, then exact form
        self._lengths: dict[str, set[int]] = defaultdict(set)  # by first character

    def add(self, name: str, person: str) -> None:
        for spelling in spellings(name) if 0 < len(name) <= _MAX_NAME_CHARS else ():
            self._people[spelling.casefold()].setdefault(spelling, person)
            self._lengths[spelling[0].casefold()].add(len(spelling))

    def at(self, text: str, start: int, *, any_case: bool = False) -> Mention | None:
        """The longest name that starts here in a `plain` text and does not end inside a word."""
        lengths = self._lengths.get(text[start : start + 1].casefold())
        if lengths is None:
            return None
        for end in sorted((start + n for n in lengths if start + n <= len(text)), reverse=True):
            written = text[start:end]
            known = self._people.get(written.casefold())
            if not known or _IN_WORD.match(text, end):
                continue
            if written in known:
                return Mention(start, end, known[written])
            for spelling, person in known.items():
                # "Will" is not mentioned by "will", but "will" may be by "Will".
                if any_case or not (written.islower() and _is_plain_word(spelling)):
                    return Mention(start, end, person)
        return None

    def whole(self, text: str) -> str | None:
        """The person whose name is all of the text."""
        mention = self.at(plain(text), 0)
        return mention.label if mention and mention.end == len(text) else None


class Directory:
    """Everyone in a run."""

    def __init__(self) -> None:
        self.everyone = Names()
        self.distinctive = Names()
        self.parts = Names()

    def add(self, name: str, person: str) -> None:
        self.everyone.add(name, person)
        is_short_cjk = len(name) < 3 and _IS_CJK.match(name)
        if can_stand_bare(name) and not _is_plain_word(name) and not is_short_cjk:
            self.distinctive.add(name, person)
        for part in _parts(name):
            self.parts.add(part, person)


class Finder:
    """Finds mentions in one thread. `people` pairs each name in the thread with its person."""

    def __init__(
        self, directory: Directory, people: Sequence[tuple[str, str]], texts: Iterable[str]
    ) -> None:
        self._directory = directory
        self._local, self._surnames, self._doubtful = Names(), Names(), Names()
        prose = (_NOT_PROSE.sub(" ", EMAIL_PATTERN.sub(" ", plain(text))) for text in texts)
        ordinary = {word for text in prose for word in _WORD.findall(text) if word.islower()}
        parts: dict[str, set[str]] = defaultdict(set)
        for name, person in people:
            if can_stand_bare(name):
                self._local.add(name, person)
            words = re.split(r"[\s,・]+", name)
            if len(words) > 1:  # as in a handle or a link
                for joint in ("",) if _IS_CJK.match(name) else ("", "-", ".", "_"):
                    self._local.add(joint.join(words).lower(), person)
            if _IS_CJK.match(name):
                for length in range(1, min(len(name), 4)):
                    self._surnames.add(name[:length], person)
            for part in _parts(name):
                parts[part].add(person)
        for part, owners in parts.items():
            is_sure = can_stand_bare(part) and plain(part).lower() not in ordinary
            names = self._local if is_sure else self._doubtful
            person = owners.pop() if len(owners) == 1 else part
            names.add(part, person)
            if is_sure and f"{plain(part).lower()}s" not in ordinary:  # the Voles, Müllers Idee
                names.add(f"{part}s", person)

    def find(self, text: str, known: Iterable[Mention], code: Sequence[range]) -> Iterator[Mention]:
        """These and the `known` ones, in order. In `code`, `@word` counts only if it is a name."""
        text = plain(text)
        contacts = {mention.start: mention for mention in known}
        marked = {match.end() for match in _MARK.finditer(text)}
        done = 0
        for start in sorted({*contacts, *(match.start() for match in _START.finditer(text))}):
            if start < done:
                if start in contacts and contacts[start].end > done:  # "Dr Vole" in an address
                    yield contacts[start]._replace(start=done)
                    done = contacts[start].end
                continue
            if start in marked:
                mention = self._marked(text, start, any(start in span for span in code))
            else:
                mention = self._bare(text, start)
            if mention := _longest([mention, contacts.get(start)]):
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
        if text[start].isupper():
            before = text[max(0, start - 16) : start]
            word = self._doubtful.at(text, start)
            if word and (_IN_SENTENCE.search(before) or _AS_SUBJECT.match(text, word.end)):
                found.append(word)
            if _AFTER_TITLE.search(before):
                found += [word, self._directory.parts.at(text, start)]
                found.append(self._directory.everyone.at(text, start))
        return _longest(found)


def can_stand_bare(name: str) -> bool:
    """Without an @, a number or a very short name is more likely to be something else."""
    return any(map(str.isalpha, name)) and len(name) >= (2 if _IS_CJK.match(name) else 3)


def _parts(name: str) -> list[str]:
    """`Ida Wren-Vole` has Ida, Wren-Vole, Wren and Vole, and so has `ida.wren-vole@example.org`."""
    bare = name.partition("@")[0] or name[1:].partition("@")[0]
    words = [word.strip("\"'.") for word in re.split(r"[\s,・()<>]+", bare)]
    pieces = re.findall(r"(?:[^\W\d_]|[\u0300-\u036f])+", bare)
    if len(words) == 1 and len(pieces) < 2 and bare == name:
        return []
    if len(words) == 1 and not bare[0].isupper():  # of a handle, only real lengths of names
        pieces = [piece for piece in pieces if len(piece) > 2]
    found = [*words * (len(words) > 1), *pieces, *_WITH_PARTICLES.findall(bare)]
    if not any(map(str.isupper, bare)):
        found = [part.title() for part in found]
    return [
        part
        for part in dict.fromkeys(found)
        if len(part) > 1 and not part.islower() and not _NO_NAME.fullmatch(part)
        if any(map(str.isalpha, part)) and not (len(words) > 2 and _OFFICE.fullmatch(part))
    ]


def _longest(found: Iterable[Mention | None]) -> Mention | None:
    return max(filter(None, found), key=lambda mention: mention.end, default=None)


def _is_plain_word(name: str) -> bool:
    return name.isalpha() and (name.islower() or name.istitle() or name.isupper())
