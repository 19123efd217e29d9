"""The options that say where threads go, and in which format."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ArgthreadError
from ..export.formats import FORMATS, choose_format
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
        choose_format(self.to, self._path)
        if self._path is not None and not self._path.parent.is_dir():
            raise ArgthreadError(f"cannot write {self._path}: no folder {self._path.parent}")

    def write(self, threads: Iterable[Thread]) -> None:
        format = choose_format(self.to, self._path)
        if self._path is not None:
            format.save(threads, self._path)
        else:
            format.write(threads, sys.stdout)

    @property
    def _path(self) -> Path | None:
        return None if self.output is None or str(self.output) == "-" else Path(self.output)
