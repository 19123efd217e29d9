"""brat standoff files: a document for each thread, so that links can cross posts.

Beside NAME.txt and NAME.ann, NAME.argthread holds the thread and where each post starts.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..thread import Thread
from .stances import ATTACK, NEITHER, SUPPORT, stance_of
from .text import one_line, to_json, visible
from .view import arguments_of, model_of, reading_order, segmented

VERSION = 1
SIDECAR_SUFFIX = ".argthread"
FIRST_WORDS = "[argthread]"
ENTITIES = {"claim": "Claim", "premise": "Premise", "none": "Other"}
RELATIONS = {SUPPORT: "supports", ATTACK: "attacks", NEITHER: "neither", None: "links"}

_NOT_A_SPACE = re.compile(r"[^\S \u3000]")
_NOT_A_LINE_FEED = re.compile(r"[^\S \u3000\n]")
_CONFIGURATION = {
    "annotation.conf": "[entities]\nClaim\nPremise\nOther\n\n[relations]\n"
    + "".join(
        f"{name}\tArg1:Claim|Premise, Arg2:Claim|Premise|Other\n" for name in RELATIONS.values()
    )
    + "\n[events]\n\n[attributes]\n",
    "visual.conf": "[labels]\n\n[drawing]\n"
    "Claim\tbgColor:#9fd3f2\nPremise\tbgColor:#f7e9a0\nOther\tbgColor:#dddddd\n"
    "supports\tcolor:#0072b2\nattacks\tcolor:#d55e00, dashArray:3-3\n"
    "neither\tcolor:#666666\nlinks\tcolor:#999999, dashArray:1-3\n",
    "tools.conf": "[options]\nSentences\tsplitter:newline\n",
}


def write_brat(threads: Iterable[Thread], folder: Path) -> None:
    for name, content in _CONFIGURATION.items():
        _write(folder / name, content)
    for number, thread in enumerate(map(segmented, threads), 1):
        stem = "-".join([f"{number:05}", *re.findall("[A-Za-z0-9_]+", thread.id or "")])[:60]
        text, starts = _document(thread)
        sidecar = {"version": VERSION, "text": text, "starts": starts, "thread": thread.to_dict()}
        _write(folder / f"{stem}.txt", text)
        _write(folder / f"{stem}.ann", "".join(_annotations(thread, text, starts)))
        _write(folder / f"{stem}{SIDECAR_SUFFIX}", to_json(sidecar) + "\n")


def _document(thread: Thread) -> tuple[str, dict[str, int]]:
    """The text that brat shows, and the offset of each post in it."""
    title = " ".join([FIRST_WORDS, f"Thread {thread.id or ''}", *model_of(thread)])
    subject = {"Question": thread.question, "Proposal": thread.proposal}
    lines = [title, *(f"{name}: {text}" for name, text in subject.items() if text)]
    parts, starts = ["".join(one_line(line) + "\n" for line in lines)], {}
    length = len(parts[0])
    for post in reading_order(thread):
        by = f" by {post.author}" if post.author else ""
        to = f", replying to {post.parent}" if post.parent else ""
        heading = "\n" + one_line(f"--- Post {post.id}{by}{to} ---") + "\n"
        # Characters are swapped one for one. A brat span cannot cross a line.
        shown = list(_NOT_A_LINE_FEED.sub(" ", visible(post.text)))
        for sentence in post.sentences or ():
            if not sentence.code:
                span = slice(sentence.start, sentence.end)
                shown[span] = _NOT_A_SPACE.sub(" ", "".join(shown[span]))
        starts[post.id] = length + len(heading)
        parts.append(heading + "".join(shown) + "\n")
        length += len(parts[-1])
    return "".join(parts), starts


def _annotations(thread: Thread, text: str, starts: dict[str, int]) -> Iterator[str]:
    units = arguments_of(thread)
    ids = {place: f"T{i}" for i, place in enumerate(units, 1)}
    for place, unit in units.items():
        start = starts[unit.post.id] + unit.sentence.start
        words = text[start : start + len(unit.text)].lstrip("\n").partition("\n")[0]
        start = text.index(words, start)  # of code, only the first line is marked
        entity = ENTITIES[unit.sentence.role or "none"]
        yield f"{ids[place]}\t{entity} {start} {start + len(words)}\t{words}\n"
    links = [(place, unit.sentence.link) for place, unit in units.items() if unit.sentence.link]
    for i, (place, link) in enumerate(links, 1):
        target = ids[link.post, link.sentence]
        yield f"R{i}\t{RELATIONS[stance_of(link)]} Arg1:{ids[place]} Arg2:{target}\t\n"


def _write(path: Path, content: str) -> None:
    path.write_text(content, encoding="utf-8", newline="")
