"""The options that say what to ask of the comments: their themes, and their sides."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import ArgthreadError, brief


def _option(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Themes and sides", **more)


@dataclass
class Questions:
    themes: Annotated[
        Path | None,
        _option(
            "FILE",
            "Your own themes, in place of found ones: a CSV or XLSX sheet with the columns id, "
            "name, description and, if you like, examples.",
        ),
    ] = None
    group_by: Annotated[
        str | None, _option("COLUMN", "Take the themes from this column of the input.")
    ] = None
    n_themes: Annotated[
        int | None, _option("N", "How many themes to find for each question.", min=1, max=500)
    ] = None
    proposal: Annotated[
        str | None,
        _option("TEXT", "Count the comments as for this, against it, or with no clear side."),
    ] = None
    side: Annotated[
        str | None,
        _option(
            "COLUMN",
            "The column in which writers gave their own side; the model is then not asked. The "
            "default is a survey's one such column, and none turns that off.",
        ),
    ] = None
    side_value: Annotated[
        list[str] | None,
        _option(
            "VALUE=SIDE",
            "Count this value of the column as for, against or neither. May be repeated.",
        ),
    ] = None
    by: Annotated[
        list[str] | None,
        _option("COLUMN", "Compare the groups of this column in a table. May be repeated."),
    ] = None
    theme_encoder: Annotated[
        str | None,
        _option(
            "NAME",
            "The sentence encoder for themes: a folder, or a name on the Hugging Face hub; or "
            "words, for none. The default suits the language.",
            envvar="ARGTHREAD_THEME_ENCODER",
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """Those of `make_digest`."""
        keywords = asdict(self)
        pairs = [given.rpartition("=") for given in keywords.pop("side_value") or ()]
        for _, equals, side in pairs:
            if not equals:
                raise ArgthreadError(
                    f"--side-value takes VALUE=SIDE, as in Removed=against, not {brief(side)}"
                )
        return keywords | {"side_values": {value: side for value, _, side in pairs}}
