"""The account of a run: what was read, and what became of everything else."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

from ..errors import ThreadError, brief
from ..thread import Thread

RECEIPT_VERSION = 1

_TAKEN_OUT = {"excluded", "private", "refused"}
_KINDS = ("text", "side", "category", "time", "id", "contact")


@dataclass
class Receipt:
    """`posts` counts the real posts of the threads handed on; docs/surveys.md has the rest."""

    threads: int = 0
    posts: int = 0
    deleted: int = 0
    notices: int = 0
    with_attachments: int = 0
    orphaned: int = 0
    placeholders: int = 0
    declared_missing: int = 0
    duplicates: int = 0
    excluded: int = 0
    private: int = 0
    attachments_read: int = 0
    blank_rows: int = 0
    repeats: int = 0
    namesakes: int = 0
    incomplete: list[str] = field(default_factory=list)
    columns: list[dict[str, Any]] = field(default_factory=list)
    files: list[dict[str, Any]] = field(default_factory=list)
    skipped: list[dict[str, Any]] = field(default_factory=list)
    refused: list[dict[str, Any]] = field(default_factory=list)

    @property
    def has_nothing_usable(self) -> bool:
        return not self.posts and (bool(self.refused) or not self.excluded)

    def count(self, thread: Thread) -> None:
        invented = {p.id: p for p in thread.posts if p.meta.get("placeholder") is True}
        absent = {id for id, post in invented.items() if not post.meta.keys() & _TAKEN_OUT}
        real = [post for post in thread.posts if post.id not in invented]
        self.threads += 1
        self.posts += len(real)
        self.placeholders += len(invented)
        self.deleted += sum(post.meta.get("deleted") is True for post in real)
        self.notices += sum(post.meta.get("notice") is True for post in real)
        self.with_attachments += sum(post.has_attachments for post in real)
        self.orphaned += sum(p.parent in absent or "missing_parent" in p.extra for p in real)

    def refuse(self, error: ThreadError, n_posts: int | None = None) -> None:
        self.refused.append(
            {
                "source": error.source,
                "thread": error.thread,
                "post": error.post,
                "posts": n_posts,
                "reason": error.reason,
            }
        )

    def take_back(self, thread: Thread, error: ThreadError) -> None:
        """Refuse a thread that was already counted."""
        counted = Receipt()
        counted.count(thread)
        for name, value in vars(counted).items():
            if isinstance(value, int):
                setattr(self, name, getattr(self, name) - value)
        self.refuse(error, counted.posts)

    def add(self, other: Receipt) -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def to_dict(self) -> dict[str, Any]:
        return {"version": RECEIPT_VERSION, **asdict(self)}

    def column_lines(self) -> list[str]:
        """The columns by kind, where there was more to tell than a post's own fields."""
        kinds: dict[str, dict[str, None]] = {kind: {} for kind in _KINDS}
        notes: dict[str, None] = {}
        for column in self.columns:
            kinds.setdefault(column["kind"], {})[brief(column["name"], 60)] = None
            if column["note"]:
                option = f"{'category' if column['kind'] == 'text' else 'text'}={column['name']}"
                change = f"--column {brief(option, 200)} changes that"
                notes[f"In {brief(column['name'])}, {column['note']}; {change}."] = None
        if len(kinds["text"]) < 2 and not any(kinds[k] for k in ("side", "category", "contact")):
            return list(notes)
        lines = [f"  {kind:<9}{_first(list(names), 8)}" for kind, names in kinds.items() if names]
        return ["Columns (--column KIND=NAME overrules):", *lines, *notes]

    def summary(self) -> str:
        """One line, which leaves out the counts that are zero."""
        kinds = Counter(
            file["format"]
            if file["encoding"] in (None, "utf-8", "utf-8-sig")
            else f"{file['format']} in {file['encoding']}"
            for file in self.files
        )
        line = f"Read {_many(self.posts, 'post')} in {_many(self.threads, 'thread')}"
        if kinds:
            line += f" from {_many(len(self.files), 'file')} ({', '.join(kinds)})"
        tables = [table for file in self.files for table in file.get("tables", ())]
        texts = {name for t in tables for name in t.get("questions", [t["columns"]["text"]])}
        if len(texts) == 1:
            line += f", text from column {brief(texts.pop(), 40)}"
        lost = sum(refusal["posts"] or 0 for refusal in self.refused)
        details = [
            (self.deleted, f"{self.deleted:,} deleted"),
            (self.notices, _many(self.notices, "notice")),
            (self.with_attachments, f"{self.with_attachments:,} with attachments (not read)"),
            (self.attachments_read, f"{_many(self.attachments_read, 'attachment')} read"),
            (self.private, f"{self.private:,} private (left out)"),
            (self.blank_rows, f"{_many(self.blank_rows, 'row')} with no text"),
            (self.repeats, f"{_many(self.repeats, 'repeat submission')} (a person counts once)"),
            (self.namesakes, f"{_many(self.namesakes, 'namesake')} kept apart"),
            (self.incomplete, f"incomplete: more pages follow {_some(self.incomplete)}"),
            (self.orphaned, f"{self.orphaned:,} orphaned (parent not in the file)"),
            (self.declared_missing, f"{self.declared_missing:,} declared but not in the file"),
            (self.duplicates, f"{_many(self.duplicates, 'duplicate')} merged"),
            (self.excluded, f"{self.excluded:,} excluded"),
            (self.skipped, f"skipped {_some([entry['path'] for entry in self.skipped])}"),
            (
                self.refused,
                f"{len(self.refused):,} refused" + (f" ({_many(lost, 'post')})" if lost else ""),
            ),
        ]
        return "; ".join([line, *(text for shown, text in details if shown)]) + "."


def _some(paths: list[str]) -> str:
    return _first([PurePath(path).name for path in paths], 3)


def _first(names: list[str], limit: int) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
