"""`argthread report`: the digest and the thread view, in one HTML file."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...api.formats import Format
from ...errors import ArgthreadError
from ...report.words import PageLanguage
from ..analysis import Analysis
from ..digests import STDOUT, write_digest
from ..edits import Edits
from ..inputs import Inputs
from ..questions import Questions


def report(
    inputs: Inputs,
    analysis: Analysis,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.html",
            help="The page to write, or - for stdout.",
            rich_help_panel="Output",
        ),
    ],
    edits: Edits,
    questions: Questions,
    title: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The page's heading.", rich_help_panel="Output"),
    ] = None,
    lang: Annotated[
        PageLanguage | None,
        typer.Option(
            help="The language that the page opens in; by default, that of the posts.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """Write the themes, the digest and argument maps as one web page that works offline."""
    if output != STDOUT and output.suffix.lower() not in (".html", ".htm"):
        raise ArgthreadError(f"a report is a web page: end the name {output} in .html")
    write_digest(inputs, analysis, edits, questions, output, Format.HTML, title=title, lang=lang)
