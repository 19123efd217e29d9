"""What a digest may show. No output is made from anything that has not been through here."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from ..edits import schema
from ..errors import brief
from ..privacy.pseudonyms import Pseudonymizer
from ..privacy.redaction import Redactor
from ..thread import Thread
from .run import Run


def redact(
    threads: list[Thread],
    edits: list[schema.Edit],
    run: Run,
    *,
    pseudonymize: bool,
    keep_meta: list[str],
) -> tuple[list[Thread], list[str]]:
    """The threads, and the columns that were left out. The edits are changed in place."""
    redactor = (Pseudonymizer if pseudonymize else Redactor)(keep_meta)
    threads = list(redactor.apply(threads))
    kept, added = {name.casefold() for name in keep_meta}, set[str]()

    def clean_cells(cells: dict[str, str]) -> dict[str, str]:
        added.update(cells)
        return {
            name: cell if name.casefold() in kept else redactor.clean(cell)
            for name, cell in cells.items()
            if name.casefold() in kept or not pseudonymize
        }

    _clean(edits, redactor.clean, clean_cells)
    for name in redactor.unmatched():
        if name.casefold() not in map(str.casefold, added):
            run.warn(f"--keep-meta: no field is named {brief(name)}")
    if pseudonymize and (dropped := sorted(n for n in added if n.casefold() not in kept)):
        names = ", ".join(map(brief, dropped))
        run.warn(f"--pseudonymize drops the added columns {names} (--keep-meta NAME keeps one)")
    if summary := redactor.summary():
        run.note(f"{'pseudonyms' if pseudonymize else 'privacy'}: {summary}")
    return threads, redactor.left_out


def _clean(
    value: Any, clean: Callable[[str], str], clean_cells: Callable[[dict[str, str]], dict[str, str]]
) -> None:
    """A theme's name is someone's sentence, and may come from a run that showed more."""
    if isinstance(value, list):
        for item in value:
            _clean(item, clean, clean_cells)
    elif isinstance(value, BaseModel) and not isinstance(value, schema.Comment):
        for name, item in value:
            if name == "added":
                setattr(value, name, clean_cells(item))
            elif name in ("name", "description") and item:
                setattr(value, name, clean(item))
            else:
                _clean(item, clean, clean_cells)
