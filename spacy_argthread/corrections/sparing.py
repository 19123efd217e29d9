"""No command replaces a file that holds someone's corrections."""

from __future__ import annotations

from pathlib import Path

from ..errors import ArgthreadError
from .rows import holds_work
from .saved import is_saved
from .workbook import is_edited


def spare_corrections(path: Path, *, as_sheet: bool) -> None:
    """`as_sheet` says that a sheet is about to be written, so that one may be there."""
    if not path.is_file():
        return
    if is_saved(path):
        problem = "it holds the corrections that a report saved"
    elif as_sheet and (is_edited(path) or holds_work(path)):
        problem = "it was edited after its export"
    else:
        return
    raise ArgthreadError(
        f"will not replace {path}: {problem}. Write to another name, and add --corrections "
        f"{path} to carry the corrections over"
    )
