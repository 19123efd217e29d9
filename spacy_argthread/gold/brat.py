"""Gold threads from brat standoff files."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import ThreadError, brief
from ..export import brat
from ..export.stances import STANCES, stance_of
from ..export.view import ARGUING, Place, Unit, segmented, units_of
from ..thread import Post, Thread
from .checked import PREFILLED
from .edits import Edit, as_gold, warn

_ROLES = {name.lower(): role for role, name in brat.ENTITIES.items()} | {"majorclaim": "claim"}
_STANCES = {name: stance for stance, name in brat.RELATIONS.items()} | {
    stance: stance for stance in STANCES
}
_SPAN = re.compile(
    r"(?P<id>T\S*)\t(?P<type>\S+) (?P<spans>\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)"
    r"(?:\t(?P<text>.*))?"
)
_RELATION = re.compile(r"R\S*\t(?P<type>\S+) Arg1:(?P<source>\S+) Arg2:(?P<target>\S+)\s*")
_OTHER_KINDS = re.compile(r"[AEMN#*]\S*\t.*")  # attributes, events, notes and the like


def is_brat(path: Path | str) -> bool:
    """Is this a brat .ann file, or a folder that holds some?"""
    return bool(_documents(Path(path)))


def read_brat(
    path: Path | str, *, on_error: Callable[[ThreadError], None] | None = None
) -> Iterator[Thread]:
    """A thread for each document. One that argthread did not export is a single post.

    A line that cannot be used is named in a `ThreadWarning`. A document that cannot be used raises
    `ThreadError`, unless `on_error` takes it.
    """
    for document in _documents(Path(path)):
        try:
            yield _read_document(document)
        except ThreadError as error:
            error.source = error.source or str(document)
            if on_error is None:
                raise
            on_error(error)


def _documents(path: Path) -> list[Path]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if file.suffix == ".ann" and not file.name.startswith(".")]


def _read_document(path: Path) -> Thread:
    thread, text, starts = _load(path)
    units = units_of(thread)
    marks = _Marks(text, [(starts[unit.post.id], unit) for unit in units.values()])
    lines = [(f"{path}:{n}", line) for n, line in enumerate(re.split("\r?\n", _read(path)), 1)]
    for where, line in lines:
        if span := _SPAN.fullmatch(line):
            marks.add_span(span, where)
        elif line.strip() and not (_RELATION.fullmatch(line) or _OTHER_KINDS.fullmatch(line)):
            warn(f"{where}: {brief(line)} is not a brat annotation")
    for where, line in lines:
        if relation := _RELATION.fullmatch(line):
            marks.add_relation(relation, where)
    if not marks.roles and not any(unit.sentence.role for unit in units.values()):
        return thread  # nobody has labelled it yet

    edits = []
    for place, unit in units.items():
        role, where = marks.roles.get(place, ("none", str(path)))
        target, stance, where = marks.links.get(place, (None, None, where))
        old = unit.sentence
        sets_link = (target, stance) != (unit.target, stance_of(old.link))
        sets_link |= old.role is None  # a first labelling also says what has no link
        if role != old.role or sets_link:
            edits.append(
                Edit(
                    place,
                    where,
                    role,
                    sets_role=role != old.role,
                    sets_link=sets_link,
                    target=target if sets_link else None,
                    stance=stance,
                    target_role=marks.roles[target][0] if target else None,
                )
            )
    if thread.model is not None and not edits:  # brat has no tick for what is right as it is
        thread = replace(thread, extra=thread.extra | {PREFILLED: True})
    return as_gold(thread, edits, unlabelled=marks.unclear - marks.roles.keys())


def _load(path: Path) -> tuple[Thread, str, dict[str, int]]:
    """The thread as exported, the text that the offsets count in, and where each post starts."""
    text_file, sidecar = path.with_suffix(".txt"), path.with_suffix(brat.SIDECAR_SUFFIX)
    text = _read(text_file)
    if not sidecar.exists():
        if text.startswith(brat.FIRST_WORDS):
            raise ThreadError(f"{sidecar.name}, which holds its posts, is missing")
        return (
            segmented(Thread([Post(text, id="1")], id=path.stem, source=str(path))),
            text,
            {"1": 0},
        )
    try:
        data = json.loads(_read(sidecar))
        if data["version"] != brat.VERSION:
            raise ThreadError(
                f"has brat export version {brief(data['version'])}, and this release of "
                f"spacy-argthread reads version {brat.VERSION}"
            )
        thread = Thread.from_dict(data["thread"], source=str(path))
        exported = str(data["text"])
        starts = {post.id: int(data["starts"][post.id]) for post in thread.posts}
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise ThreadError(f"{sidecar.name} is damaged ({error})") from error
    if text.replace("\r\n", "\n").rstrip() != exported.rstrip():
        raise ThreadError(f"{text_file.name} was changed after the export, so no offset is sure")
    return thread, exported, starts


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        raise ThreadError(f"{path.name} is missing") from None
    except UnicodeDecodeError:
        raise ThreadError(f"{path.name} is not UTF-8, as brat's files must be") from None


class _Marks:
    """A document's annotations, moved from spans to whole sentences."""

    def __init__(self, text: str, units: list[tuple[int, Unit]]) -> None:
        self.text = text
        self.places = [unit.place for _, unit in units]
        self.starts = [offset + unit.sentence.start for offset, unit in units]
        self.ends = [offset + unit.sentence.end for offset, unit in units]
        self.spans: dict[str, Place] = {}
        self.roles: dict[Place, tuple[str, str]] = {}
        self.links: dict[Place, tuple[Place | None, str | None, str]] = {}
        self.unclear: set[Place] = set()

    def add_span(self, span: re.Match[str], where: str) -> None:
        pieces = [tuple(map(int, piece.split())) for piece in span["spans"].split(";")]
        covered = self._covered(pieces)
        marked = " ".join(self.text[start:end] for start, end in pieces)
        role = _ROLES.get(span["type"].lower())
        if not covered:
            warn(f"{where}: {span['id']} marks no sentence")
        elif span["text"] is not None and span["text"].split() != marked.split():
            warn(f"{where}: the offsets of {span['id']} are not those of its text")
            self.unclear.update(covered)
        elif role is None:
            warn(f"{where}: the type must be Claim, Premise or Other, not {brief(span['type'])}")
            self.unclear.update(covered)
        else:
            self.spans[span["id"]] = covered[0]
            for place in covered:
                known, _ = self.roles.get(place, ("none", where))
                if {known, role} == set(ARGUING):
                    warn(f"{where}: a sentence with both a claim and a premise counts as a claim")
                if known == "none" or role == "claim":
                    self.roles[place] = role, where

    def add_relation(self, relation: re.Match[str], where: str) -> None:
        source, target = self.spans.get(relation["source"]), self.spans.get(relation["target"])
        kind = relation["type"].lower()
        if kind not in _STANCES:
            warn(
                f"{where}: the type must be supports or attacks, or else neither, not "
                f"{brief(relation['type'])}"
            )
        elif source is None or target is None:
            warn(f"{where}: it joins a span that is missing or unusable")
        elif source == target:
            warn(f"{where}: both of its ends are in one sentence")
        else:
            if source in self.links:
                warn(f"{where}: a sentence has one link, so this replaces {self.links[source][2]}")
            self.links[source] = target, _STANCES[kind], where

    def _covered(self, pieces: list[tuple[int, ...]]) -> list[Place]:
        """The sentence that has most of the span, then the others that it covers half of."""
        shared: dict[int, int] = {}
        for start, end in pieces:
            for i in range(bisect_right(self.ends, start), bisect_left(self.starts, end)):
                shared[i] = shared.get(i, 0) + min(end, self.ends[i]) - max(start, self.starts[i])
        ranked = sorted(shared, key=lambda i: -shared[i])
        halves = [i for i in ranked[1:] if 2 * shared[i] >= self.ends[i] - self.starts[i]]
        return [self.places[i] for i in ranked[:1] + halves]
