"""The options that change threads after their analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import ArgthreadError, brief
from ..thread import Thread
from .messages import say, warn

if TYPE_CHECKING:
    from ..corrections.review import Review
    from ..digest.findings import Findings
    from ..privacy.pseudonyms import Pseudonymizer
    from ..sheet.corrections import Corrections


@dataclass
class Edits:
    corrections: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Apply the changes made in an exported CSV or XLSX sheet, or saved from a report. "
            "May be repeated.",
            rich_help_panel="Output",
        ),
    ] = None
    pseudonymize: Annotated[
        bool,
        typer.Option(
            "--pseudonymize",
            help="Replace authors, and mentions of them, with person_1, person_2, ... Drop contact "
            "details, and each meta field that is not plainly a category, a number or a date.",
            rich_help_panel="Output",
        ),
    ] = False
    keep_meta: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="With --pseudonymize, keep this column or meta field. May be repeated.",
            rich_help_panel="Output",
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.keep_meta and not self.pseudonymize:
            raise ArgthreadError("--keep-meta needs --pseudonymize; without it, all fields stay")

    def apply(self, threads: Iterable[Thread], *, for_digest: bool = False) -> Iterator[Thread]:
        """The files are read at once, so that a wrong one is refused before any analysis.

        Corrections come first: their rows are matched against the text as it was written.
        `for_digest` leaves the reviews to `correct`.
        """
        sheets, reviews = self._files
        for sheet in sheets:
            threads = _corrected(threads, sheet)
        if reviews and not for_digest:
            threads = _reviewed(threads, reviews)
        if self.pseudonymize:
            from ..privacy.pseudonyms import Pseudonymizer

            added = {name.casefold() for review in reviews for name in review.added_columns}
            threads = _pseudonymized(threads, Pseudonymizer(self.keep_meta or ()), added)
        return iter(threads)

    def correct(self, guessed: Findings) -> Findings:
        """With what was corrected in a report's page, or in a digest's workbook."""
        from ..corrections.placing import Placing
        from ..digest.corrected import correct

        if not (reviews := self._files[1]):
            return guessed
        placing = Placing(reviews, guessed.corpus.threads, warn)
        findings = correct(guessed, placing)
        if self.pseudonymize and (left := findings.changes.drop_cells(self.keep_meta or ())):
            names = ", ".join(map(brief, left))
            warn(f"--pseudonymize drops the added columns {names} (--keep-meta NAME keeps one)")
        say(placing.summary(), prefix="corrections: ", style="bold")
        return findings

    @cached_property
    def _files(self) -> tuple[list[Corrections], list[Review]]:
        sheets, reviews = [], []
        for path in map(Path, self.corrections or ()):
            from ..corrections.saved import is_json, read_saved
            from ..corrections.workbook import read_workbook
            from ..sheet.corrections import Corrections

            if not path.is_file():
                problem = "is not a file" if path.exists() else "does not exist"
                raise ArgthreadError(
                    f"--corrections takes a sheet or a report's saved file; {path} {problem}"
                )
            if review := read_saved(path) if is_json(path) else read_workbook(path):
                reviews.append(review)
            else:
                sheets.append(Corrections(path, report=warn))
        return sheets, reviews


def _reviewed(threads: Iterable[Thread], reviews: list[Review]) -> Iterator[Thread]:
    from ..corrections.placing import Placing

    placing = Placing(reviews, list(threads), warn)
    yield from placing.threads
    if any(review.is_on_digest for review in reviews):
        warn("corrections of themes and verdicts are used only by digest and report")
    say(placing.summary(), prefix="corrections: ", style="bold")


def _corrected(threads: Iterable[Thread], corrections: Corrections) -> Iterator[Thread]:
    yield from corrections.apply(threads)
    say(corrections.summary(), prefix="corrections: ", style="bold")


def _pseudonymized(
    threads: Iterable[Thread], run: Pseudonymizer, added: set[str]
) -> Iterator[Thread]:
    yield from run.apply(threads)
    for name in run.unmatched():
        if name.casefold() not in added:
            warn(f"--keep-meta: no field is named {brief(name)}")
    say(run.summary(), prefix="pseudonyms: ", style="bold")
