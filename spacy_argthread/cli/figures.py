"""Measured figures, as a table for people and as JSON for programs."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console, RenderableType

from ..io.files import replace_atomically


def show_figures(data: Mapping[str, object], output: Path | None, *table: RenderableType) -> None:
    """The JSON goes to `output`, or else to a piped stdout in place of the table."""
    text = json.dumps(data, indent=2) + "\n"
    if output is not None:
        with replace_atomically(output) as stream:
            stream.write(text)
    if output is None and not sys.stdout.isatty():
        sys.stdout.write(text)
    else:
        Console(markup=False).print(*table)
