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
    from ..corrections.rerun import Corrections
    from ..privacy.pseudonyms import Pseudonymizer


@dataclass
class Edits:
    corrections: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Apply the changes made in an exported CSV or XLSX sheet.",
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

    def apply(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """The sheet is read at once, so that a wrong file is refused before any analysis.

        Corrections come first: their rows are matched against the text as it was written.
        """
        if self.corrections is not None:
            from ..corrections.rerun import Corrections

            path = Path(self.corrections)
            if not path.is_file():
                problem = "is not a file" if path.exists() else "does not exist"
                raise ArgthreadError(f"--corrections takes a CSV or XLSX sheet; {path} {problem}")
            threads = _corrected(threads, Corrections(path, report=warn))
        if self.pseudonymize:
            from ..privacy.pseudonyms import Pseudonymizer

            threads = _pseudonymized(threads, Pseudonymizer(self.keep_meta or ()))
        return iter(threads)


def _corrected(threads: Iterable[Thread], corrections: Corrections) -> Iterator[Thread]:
    yield from corrections.apply(threads)
    say(corrections.summary(), prefix="corrections: ", style="bold")


def _pseudonymized(threads: Iterable[Thread], run: Pseudonymizer) -> Iterator[Thread]:
    yield from run.apply(threads)
    for name in run.unmatched():
        warn(f"--keep-meta: no field is named {brief(name)}")
    say(run.summary(), prefix="pseudonyms: ", style="bold")
