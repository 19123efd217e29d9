"""`Digest`: a consultation's findings, which can be read, edited and saved."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from .. import overwriting
from ..digest.breakdowns import break_down
from ..digest.consultation import Consultation
from ..digest.corpus import Corpus
from ..digest.recount import Recount
from ..digest.sheets import comment_records
from ..edits import schema
from ..edits.files import Loaded, Options, to_file
from ..errors import ArgthreadError, brief
from ..io.collector import paused_collection
from ..privacy.contacts import find_contacts
from ..readers.receipt import Receipt
from ..thread import Thread
from .drawing import draw, framed_page
from .editing import Changes, Editing
from .formats import Format
from .run import Progress, Run
from .sources import as_list

_MAX_SOURCES = 3


@dataclass
class Making:
    """How a digest was made: the arguments, and the function that makes another from such."""

    given: dict[str, Any]
    make: Callable[[dict[str, Any]], Digest]
    run: Run
    options: Options
    loaded: Loaded


class Digest(Editing):
    """Made by `make_digest`. It keeps all that was costly, so an edit only recounts."""

    def __init__(
        self, consultation: Consultation, edits: list[schema.Edit], making: Making
    ) -> None:
        self._consultation, self._making = consultation, making
        self._use(Recount(consultation, edits))
        self.to_dict()  # so that a column that was left out is refused now

    @property
    def corpus(self) -> Corpus:
        return self._findings.corpus

    @property
    def threads(self) -> list[Thread]:
        """As shown: with the sentences corrected, and without contact details."""
        return self.corpus.threads

    @cached_property
    def columns(self) -> list[str]:
        """Those that are worth a break-down."""
        ticks, table = self._consultation.ticks, self._consultation.table
        return [name for name in table.categories() if not (ticks and name == ticks.column)]

    @property
    def receipt(self) -> Receipt | None:
        return self._making.run.receipt

    @property
    def messages(self) -> list[str]:
        """The notes and warnings of its making."""
        return self._making.run.messages

    @property
    def unapplied(self) -> list[str]:
        """Why each edit that found no place did not. It stays in the list."""
        return self._making.loaded.problems + self._recount.outcome.problems

    @property
    def edits(self) -> list[dict[str, Any]]:
        """In order, as plain data. Setting it restores an earlier list of this digest's."""
        return [edit.to_dict() for edit in self._recount.edits]

    @edits.setter
    def edits(self, edits: Iterable[Mapping[str, Any]]) -> None:
        self._use(self._recount.with_edits(list(map(schema.parse_edit, edits))))

    @property
    def can_undo(self) -> bool:
        return any(not isinstance(edit, schema.Keep) for edit in self._recount.edits)

    def to_dict(self, by: str | Iterable[str] | None = None) -> dict[str, Any]:
        """The JSON digest. `by` names other columns to break down by. Do not change its parts."""
        given, table = self._making.given, self._consultation.table
        columns = [
            table.column(name, "--by") for name in as_list(given["by"] if by is None else by)
        ]
        titles = {thread.meta.get("title") for thread in self.threads if not thread.question}
        title = titles.pop() if len(self.threads) == len(titles) == 1 else None
        return self._recount.data | {
            "title": given["title"] or (title if isinstance(title, str) else None),
            "sources": self._file_names(),
            "left_out": table.left_out,
            "breakdowns": [break_down(self._findings, column) for column in columns],
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A flat dict for each comment, with the input's other columns."""
        return list(comment_records(self._findings, self._recount.data))

    def to_bytes(
        self, format: str, *, lang: str | None = None, by: str | Iterable[str] | None = None
    ) -> bytes:
        """As markdown, json, docx, xlsx, themes (a CSV codebook), html or corrections."""
        given, kind = self._making.given, Format.named(format)
        if kind is Format.CORRECTIONS:
            data = to_file(self._with_themes_kept(), self._making.options)
        else:
            data = self._page_data() if kind is Format.HTML else self.to_dict(by)
        return draw(kind, data, self._findings, lang=lang or given["lang"], top=given["top"])

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """In the format that the extension names. A file with someone's edits is not replaced."""
        path = Path(path)
        sources = [
            own for own in self._making.given["source"] if isinstance(own, str | os.PathLike)
        ]
        if path.exists() and any(Path(own).exists() and path.samefile(own) for own in sources):
            raise ArgthreadError(f"will not replace {path}: it is the input")
        overwriting.save(self.to_bytes(format or Format.of(path)), path)

    def queue(self, kind: str = "sample", n: int = 20) -> list[list[int]]:
        """The next comments to check, in steps that belong together.

        Those of the random `sample` give the intervals. Those that `teach` improve the rest most.
        """
        sample = self._recount.sample
        if kind not in ("sample", "teach"):
            raise ArgthreadError(f"a queue is sample or teach, not {brief(kind)}")
        steps = sample.most_doubted() if kind == "teach" else sample.unchecked()
        return [[post + 1 for post in step] for step, _ in zip(steps, range(n), strict=False)]

    @paused_collection()
    def undo(self) -> Changes:
        if not self.can_undo:
            raise ArgthreadError("there is nothing to undo")
        return self._change_to(self._recount.with_edits(self._recount.edits[:-1]))

    def keep_themes(self) -> None:
        """Fix the themes that were found, so that further comments do not reshuffle them."""
        self._use(self._recount.with_edits(self._with_themes_kept()))

    def add(self, source: Any, progress: Progress | None = None) -> Digest:
        """A new digest with a later export too. Its themes and edits are this one's."""
        sources = [*self._making.given["source"], *as_list(source)]
        return self._again(self._with_themes_kept(), source=sources, progress=progress)

    def recode(
        self,
        *,
        themes: str | os.PathLike[str] | None = None,
        group_by: str | None = None,
        n_themes: int | None = None,
    ) -> Digest:
        """A new digest with other themes, and this one's edits. Nothing is analysed again."""
        edits: list[schema.Edit] = [
            e for e in self._recount.edits if not isinstance(e, schema.Keep)
        ]
        return self._again(edits, themes=themes, group_by=group_by, n_themes=n_themes)

    def report_edits(self) -> None:
        run, outcome = self._making.run, self._recount.outcome
        for problem in self.unapplied:
            run.warn(problem)
        if revived := self._findings.edited.revived:
            names = ", ".join(map(brief, revived))
            run.warn(f"this run did not find these themes, so they keep their old names: {names}")
        run.note(f"corrections: {outcome.summary(len(self._making.loaded.problems))}")

    def __repr__(self) -> str:
        data = self._recount.data
        counts = f"{data['totals']['posts']:,} comments, {data['totals']['people']:,} people"
        return f"<Digest: {counts}, {len(data['themes'])} themes>"

    def _repr_html_(self) -> str:
        return framed_page(self._page_data(), self.corpus, lang=self._making.given["lang"])

    def _file_names(self) -> list[str]:
        """Of a few exports. A letter's file may be named after its writer."""
        files = self.receipt.files if self.receipt else []
        names = [PurePath(file["path"]).name for file in files if file["format"] != "letters"]
        is_shown = len(files) <= _MAX_SOURCES and not self._making.given["pseudonymize"]
        return [name for name in names if is_shown and not find_contacts(name)]

    def _page_data(self) -> dict[str, Any]:
        table = self._consultation.table
        wanted = [table.column(name, "--by").name for name in self._making.given["by"]]
        return self.to_dict(dict.fromkeys([*wanted, *self.columns]).keys())

    def _with_themes_kept(self) -> list[schema.Edit]:
        edits: list[schema.Edit] = [
            e for e in self._recount.edits if not isinstance(e, schema.Keep)
        ]
        source, questions = self._consultation.method["source"], self._consultation.questions
        codes = [code.to_dict() for question in questions.values() for code in question.codes]
        if source == "column" or not codes:
            return edits
        return [schema.parse_edit({"edit": "keep", "source": source, "themes": codes}), *edits]

    def _again(self, edits: list[schema.Edit], **changes: Any) -> Digest:
        given = self._making.given | {"progress": None, "n_themes": None} | changes
        given["corrections"] = [*self._making.loaded.sheets, *(edit.to_dict() for edit in edits)]
        return self._making.make(given)

    @paused_collection()
    def _add_edit(self, edit: dict[str, Any]) -> Changes:
        recount = self._recount.with_edits([*self._recount.edits, schema.parse_edit(edit, "edit")])
        if new := [p for p in recount.outcome.problems if p not in self._recount.outcome.problems]:
            raise ArgthreadError(new[0].removeprefix("edit: "))
        return self._change_to(recount)

    def _change_to(self, recount: Recount) -> Changes:
        changes = recount.changes_from(self._recount)
        self._use(recount)
        return changes

    def _use(self, recount: Recount) -> None:
        self._recount, self._findings = recount, recount.findings
