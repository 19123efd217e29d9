"""The options that change threads after their analysis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import ArgthreadError, brief
from ..thread import Thread
from .messages import say, warn

if TYPE_CHECKING:
    from ..edits.files import Loaded
    from ..privacy.pseudonyms import Pseudonymizer
    from ..sheet.corrections import Corrections


@dataclass
class Edits:
    corrections: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Apply the changes made in an exported CSV or XLSX sheet, or in the workbench. "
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
            help="Keep this column or meta field, which a digest or --pseudonymize would leave "
            "out. May be repeated.",
            rich_help_panel="Output",
        ),
    ] = None

    def apply(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """For the commands that write threads, in which every field stays by default.

        The files are read at once, so that a wrong one is refused before any analysis.
        Corrections come first: their rows are matched against the text as it was written.
        """
        if self.keep_meta and not self.pseudonymize:
            raise ArgthreadError("--keep-meta needs --pseudonymize; without it, all fields stay")
        if self.corrections:
            from ..edits.files import load_corrections

            loaded = load_corrections(self.corrections, warn)
            for sheet in loaded.sheets:
                threads = _corrected(threads, sheet)
            if len(loaded.sheets) < len(self.corrections):
                threads = _edited(threads, loaded)
        if self.pseudonymize:
            from ..privacy.pseudonyms import Pseudonymizer

            threads = _pseudonymized(threads, Pseudonymizer(self.keep_meta or ()))
        return iter(threads)


def _edited(threads: Iterable[Thread], loaded: Loaded) -> Iterator[Thread]:
    from ..edits.locating import Locator
    from ..edits.schema import Sentence
    from ..edits.sentences import correct_sentences

    sentences = [edit for edit in loaded.edits if isinstance(edit, Sentence)]
    corrected, outcome = correct_sentences(Locator(list(threads)), sentences)
    yield from corrected
    for problem in loaded.problems + outcome.problems:
        warn(problem)
    if len(sentences) < len(loaded.edits):
        warn("corrections of themes and verdicts are used only by digest and report")
    say(outcome.summary(len(loaded.problems)), prefix="corrections: ", style="bold")


def _corrected(threads: Iterable[Thread], corrections: Corrections) -> Iterator[Thread]:
    yield from corrections.apply(threads)
    say(corrections.summary(), prefix="corrections: ", style="bold")


def _pseudonymized(threads: Iterable[Thread], run: Pseudonymizer) -> Iterator[Thread]:
    yield from run.apply(threads)
    for name in run.unmatched():
        warn(f"--keep-meta: no field is named {brief(name)}")
    say(run.summary(), prefix="pseudonyms: ", style="bold")
