"""The options that say what to read, and the receipt that accounts for it."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import ArgthreadError, ThreadError, brief, locate
from ..io.files import replace_atomically
from ..lang import get_language
from ..readers.formats import NAMES
from ..thread import Thread
from . import messages

if TYPE_CHECKING:
    from ..readers.reading import Reading
    from ..readers.receipt import Receipt

MAX_LANGUAGE_WARNINGS = 3
Refusal = Callable[[Thread], str | None]


def _option(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Input")


@dataclass
class Inputs:
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH",
            help="Files or folders, compressed or not. With - or no path, stdin is read.",
            show_default=False,
        ),
    ] = None
    format: Annotated[
        str | None,
        _option("--format", metavar="FORMAT", help=f"Instead of detecting it: {', '.join(NAMES)}."),
    ] = None
    encoding: Annotated[
        str | None,
        _option("--encoding", metavar="NAME", help="Instead of detecting it: utf-8, cp932, ..."),
    ] = None
    column: Annotated[
        list[str] | None,
        _option(
            "--column",
            metavar="KIND=NAME",
            help="Overrule a column's kind, as in text=Comment: text, category, side, time, id, "
            "contact, author, parent, thread, title, replies, other or ignore. May be repeated.",
        ),
    ] = None
    date_order: Annotated[
        str | None,
        _option("--date-order", metavar="ORDER", help="For dates like 01/02/24: dmy, mdy or ymd."),
    ] = None
    exclude: Annotated[
        Path | None,
        _option("--exclude", metavar="FILE", help="Drop the posts whose ids it lists, one a line."),
    ] = None
    receipt: Annotated[
        Path | None,
        _option("--receipt", metavar="FILE", help="Write the account of what was read as JSON."),
    ] = None

    def __post_init__(self) -> None:
        self._n_other_language = 0

    def threads(self, refusal: Refusal | None = None) -> Iterator[Thread]:
        """Print each refusal and go on. `refusal` gives a further reason against a thread.

        If nothing is usable, the command ends here, before an output file is replaced.
        """
        return self._threads(self.reading, refusal)

    def fraction_read(self) -> float | None:
        return self.reading.fraction_read()

    def note_other_language(self, thread: Thread, lang: str) -> None:
        """Count a thread that is not in `lang`, the pipeline's, and name the first few."""
        self._n_other_language += 1
        if self._n_other_language <= MAX_LANGUAGE_WARNINGS:
            message = (
                f"the text does not look like {get_language(lang).name}, the pipeline's language, "
                "so the results will be unreliable; --model chooses another pipeline"
            )
            messages.warn(locate(message, source=thread.source, thread=thread.id))

    def finish(self, receipt: Receipt | None = None) -> None:
        """Give the receipt, and end the command with an error if anything was refused."""
        receipt = receipt or self.reading.receipt
        for line in receipt.column_lines():
            messages.say(line)
        messages.say(receipt.summary())
        if self.receipt is not None:
            data = receipt.to_dict() | {"other_language": self._n_other_language}
            with replace_atomically(self.receipt) as stream:
                stream.write(json.dumps(data, ensure_ascii=False, indent=2) + "\n")
        if receipt.has_nothing_usable:
            if not receipt.refused:
                messages.error(f"found no posts in {', '.join(self.paths or ['stdin'])}")
            raise typer.Exit(messages.EXIT_UNUSABLE)
        if receipt.refused:
            raise typer.Exit(messages.EXIT_REFUSED)

    def _threads(self, reading: Reading, refusal: Refusal | None) -> Iterator[Thread]:
        for thread in reading.threads():
            if refusal and (reason := refusal(thread)):
                error = ThreadError(reason, thread.source, thread.id)
                reading.receipt.take_back(thread, error)
                messages.error(error)
            else:
                yield thread
        if reading.receipt.has_nothing_usable:
            self.finish()

    @cached_property
    def reading(self) -> Reading:
        from ..readers.reading import Reading

        return Reading(self.paths or ["-"], allow_empty=False, **self.options())

    def options(self) -> dict[str, Any]:
        """The keywords of `read`."""
        if not self.paths and sys.stdin.isatty():
            raise ArgthreadError("nothing to read: give the PATH of a file or folder")
        if self.receipt is not None and not self.receipt.parent.is_dir():
            raise ArgthreadError(f"cannot write {self.receipt}: no folder {self.receipt.parent}")
        return {
            "format": self.format,
            "encoding": self.encoding,
            "columns": _parse_columns(self.column or []),
            "exclude": self.exclude,
            "date_order": self.date_order,
            "on_error": messages.error,
        }


def _parse_columns(options: list[str]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for given in options:
        kind, equals, name = given.partition("=")
        if not equals:
            raise ArgthreadError(
                f"--column takes KIND=NAME, as in text=Comment, not {brief(given)}"
            )
        columns.setdefault(kind.strip().lower(), []).append(name)
    return columns
