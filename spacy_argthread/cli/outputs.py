"""The options that say where threads go, and in which format."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ArgthreadError
from ..export.folders import check_folder
from ..export.formats import FORMATS, choose_format
from ..overwriting import check_replaceable
from ..thread import Thread


@dataclass
class Outputs:
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here instead of stdout. The extension picks the format.",
            rich_help_panel="Output",
        ),
    ] = None
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help=f"The output format, whatever the extension: {', '.join(FORMATS)}.",
            rich_help_panel="Output",
        ),
    ] = None

    @property
    def wants_tree(self) -> bool:
        """Whether a person is looking at stdout and asked for no format."""
        return self.output is None and self.to is None and sys.stdout.isatty()

    def check(self) -> None:
        """Refuse now what would otherwise fail after the analysis."""
        format, path = choose_format(self.to, self.path), self.path
        if path is None:
            if format.kind == "folder":
                raise ArgthreadError(f"{format.name} is a folder of files: name it with --output")
            if format.kind == "binary" and sys.stdout.isatty():
                raise ArgthreadError(f"{format.name} is not text: name a file with --output")
        elif not path.parent.is_dir():
            raise ArgthreadError(f"cannot write {path}: there is no folder {path.parent}")
        elif format.kind == "folder":
            check_folder(path)
        else:
            check_replaceable(path)

    def write(self, threads: Iterable[Thread]) -> None:
        """Nothing is replaced unless `threads` comes to its end without an error."""
        format = choose_format(self.to, self.path)
        if self.path is not None:
            format.save(self._checked_again(threads), self.path)
        else:
            format.write(threads, sys.stdout.buffer if format.kind == "binary" else sys.stdout)

    def _checked_again(self, threads: Iterable[Thread]) -> Iterator[Thread]:
        """Someone may have edited the old file while the analysis ran."""
        yield from threads
        self.check()

    @property
    def path(self) -> Path | None:
        return None if self.output is None or str(self.output) == "-" else Path(self.output)
