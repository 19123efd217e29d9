"""The earlier messages of a thread, in which a reply's lines are looked up."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

SURE = 12  # letters; a shorter stretch may be the same by chance

_MAX_SEARCHED = 100_000  # letters of each kind, which bounds the time that one line takes
_MAX_ANCESTORS = 20
# Mail programs add and rewrite links and images when they quote.
_REWRITTEN = re.compile(
    r"(?:https?://|mailto:|tel:)[^\s<>]*|\[(?:cid:|image)[^\]\n]{0,200}\]|^[> ]*\d{1,2}[.)] ",
    re.MULTILINE,
)
_NO_LETTER = re.compile(r"[^\w\n\U0001f300-\U0001faff]+|_+")  # an answer may be one emoji
_WIDE = re.compile("[\u3000-\ud7ff]")


def letters(text: str) -> str:
    """What is left of a line however it is wrapped, marked up or punctuated."""
    return _NO_LETTER.sub("", unicodedata.normalize("NFKC", _REWRITTEN.sub("", text))).casefold()


def weight(key: str) -> int:
    """In letters, of which a Japanese character is worth two."""
    return len(key) if key.isascii() else len(key) + len(_WIDE.findall(key))


@dataclass(frozen=True, slots=True)
class Message:
    parent: str | None
    author: str | None
    body: str  # its letters, with its line ends
    own: str  # the letters of what its author wrote


class Earlier:
    def __init__(self) -> None:
        self.messages: dict[str, Message] = {}
        self.lines: set[str] = set()
        self.recent = ""  # the latest lines that were new to the thread
        self.names: set[str] = set()

    def add(self, id: str, parent: str | None, author: str | None, body: str, text: str) -> None:
        own = "".join(letters(line) for line in text.split("\n") if not line.startswith(">"))
        self.messages[id] = Message(parent, author, letters(body), own)
        lines = self.messages[id].body.split("\n")
        new = "".join(line for line in lines if len(line) < SURE or line not in self.lines)
        self.recent = f"{self.recent}\n{new}"[-_MAX_SEARCHED:]
        self.lines.update(lines)
        self.names.update(word for word in re.findall(r"\w{2,}", (author or "").casefold()))


@dataclass
class Context:
    """One message's place. `parent` is the id that its headers name, if they name one."""

    earlier: Earlier
    author: str | None = None
    parent: str | None = None
    is_reply: bool = True

    @property
    def has_parent(self) -> bool:
        return self.parent in self.earlier.messages

    def has(self, key: str) -> bool:
        """Do these `letters` stand in an earlier message?"""
        return key in self.earlier.lines or key in self._searched

    def is_line(self, key: str) -> bool:
        """Are they a whole line of the parent, or of any message if that is not known?"""
        return key in self._parent_lines

    def mentions_author(self, text: str) -> bool:
        words = re.findall(r"\w+", re.sub("さん|様", " ", text.casefold()))
        return not self.earlier.names.isdisjoint(words)

    @cached_property
    def likely(self) -> list[Message]:
        """The messages above this one, or else the thread's latest."""
        latest = reversed(self.earlier.messages.values())
        return self.ancestors or list(islice(latest, _MAX_ANCESTORS))

    @cached_property
    def ancestors(self) -> list[Message]:
        def upwards(id: str | None) -> Iterator[Message]:
            while message := self.earlier.messages.get(id or ""):
                yield message
                id = message.parent

        return list(islice(upwards(self.parent), _MAX_ANCESTORS))

    @cached_property
    def _searched(self) -> str:
        parent = self.ancestors[0].body if self.ancestors else ""
        return parent[:_MAX_SEARCHED].replace("\n", "") + "\n" + self.earlier.recent

    @cached_property
    def _parent_lines(self) -> set[str]:
        return set(self.ancestors[0].body.split("\n")) if self.ancestors else self.earlier.lines
