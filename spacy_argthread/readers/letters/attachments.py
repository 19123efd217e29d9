"""The files that a docket's comments have attached, where they were downloaded with it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...errors import ThreadError
from ...io.sources import NotADiscussion, Source
from ...thread import MAX_POST_CHARS
from ..drafts import Draft
from ..run import Run
from ..values import paragraphs
from .documents import NoText, read_document

_READABLE = (".docx", ".pdf", ".txt")  # of several forms of one document, the best first
_NEAR = ("*", "*/*", "*[Aa]ttach*/*/*", "*[Dd]ownload*/*/*")
# A comment with no word of its own, such as regulations.gov's "See attached file(s)"
_POINTER = re.compile(
    r"(?i)(?:\W*(?:please|see|find|the|my|our|is|are|attach(?:ed|ments?)|(?:file|document|letter"
    r"|comment|feedback|pdf)(?:s|\(s\))?|thank you|thanks)(?!\w))*+\W*"
)


def n_listed(cell: Any) -> int:
    """The length of a list of attachments, which a table has as text."""
    return len(cell) if isinstance(cell, list) else str(cell).count("{")


class Attachments:
    """Finds files by how their names start, or by their folder's: `ID_attachment_1.pdf`,
    `ID/attachment_1.pdf`. They may be in the input, or near a file that the user named."""

    def __init__(self, sources: list[Source], run: Run) -> None:
        self._run = run
        self._files: dict[str, list[Source]] = defaultdict(list)
        self._used: set[Source] = set()
        known = {source.path.resolve(): source for source in run.sources}
        named = [s.path for s in sources if not s.in_folder and s.path == Path(s.name)]  # no pipes
        for folder in {path.parent for path in named}:
            for path in sorted(path for pattern in _NEAR for path in folder.glob(pattern)):
                if path.suffix.lower() in _READABLE and path.is_file():
                    known.setdefault(path.resolve(), Source(path, str(path), None, str(folder)))
        own = set(sources)
        for file in (file for file in known.values() if file not in own):
            name = file.path.name.casefold()
            starts = {name[: end.start()] for end in re.finditer(r"[\W_]|$", name)}
            for key in starts | {file.path.parent.name.casefold()}:
                self._files[key].append(file)

    def claim(self, key: str | None) -> None:
        """Keep these files from being read as letters of their own."""
        self._run.attached.update(file.path.resolve() for file in self._find([key]))

    def add_to(self, draft: Draft, keys: Iterable[str | None], n_declared: int) -> None:
        """Append the documents' text. `meta.attachments` counts those that are not read."""
        forms: dict[str, list[Source]] = defaultdict(list)
        for file in self._find(keys):
            self._run.attached.add(file.path.resolve())
            forms[file.stem.removesuffix("_extracted")].append(file)
        own = draft.text
        is_pointer = _POINTER.fullmatch(own) and (not own or "attach" in own.lower())
        text, n_read = "" if is_pointer else own, 0
        for files in () if draft.meta.get("deleted") or draft.is_private else forms.values():
            if found := self._read(files, MAX_POST_CHARS - len(text) - 2):
                text, n_read = paragraphs(text, found), n_read + 1
        n_unread = max(n_declared, len(forms), int(bool(is_pointer))) - n_read
        if n_read:
            draft.text, draft.meta["attachments_read"] = text, n_read
        if n_unread and not draft.meta.get("deleted"):
            draft.meta["attachments"] = n_unread
            if is_pointer and not n_read:
                draft.meta |= {"attachment_only": True, "notice": True}

    def _find(self, keys: Iterable[str | None]) -> list[Source]:
        found = (file for key in keys if key for file in self._files.get(key.casefold(), ()))
        return list(dict.fromkeys(found))

    def _read(self, forms: list[Source], room: int) -> str:
        """The text of the first form that has any."""
        run = self._run
        readable = [file for suffix in _READABLE for file in forms if file.suffix == suffix]
        for file in readable:
            is_new, file.skipped = file not in self._used, True  # pages of an export may overlap
            self._used.add(file)
            report = run if is_new else run.quiet()
            with report.guard(file.name):
                try:
                    text = read_document(file, report)
                except (NoText, NotADiscussion) as error:
                    report.warn(f"not read: {error}", file.name)
                    report.skip(file, str(error))
                    continue
                if len(text) > room:
                    raise ThreadError(
                        f"would take its comment past the limit of {MAX_POST_CHARS:,} characters"
                    )
                report.receipt.attachments_read += 1
                return text
        return ""
