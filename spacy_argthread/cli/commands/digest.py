"""`argthread digest`: what was heard, as Markdown, JSON, DOCX or XLSX."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...api.formats import Format
from ...report.words import PageLanguage
from ..analysis import Analysis
from ..digests import write_digest
from ..edits import Edits
from ..inputs import Inputs
from ..questions import Questions


def digest(
    inputs: Inputs,
    analysis: Analysis,
    edits: Edits,
    questions: Questions,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here instead of stdout. The extension picks the format: .md, .json, .docx, "
            ".xlsx, .html, or .csv for the themes alone, as a sheet for --themes.",
            rich_help_panel="Output",
        ),
    ] = None,
    to: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False,
            help="The format, whatever the extension; markdown by default.",
            rich_help_panel="Output",
        ),
    ] = None,
    min_confidence: Annotated[
        float,
        typer.Option(
            min=0,
            max=1,
            metavar="P",
            help="Leave out the guesses of which the model is less sure than this.",
            rich_help_panel="Output",
        ),
    ] = 0.0,
    top: Annotated[
        int,
        typer.Option(
            min=1,
            metavar="N",
            help="The length of each list in Markdown and DOCX. JSON holds everything.",
            rich_help_panel="Output",
        ),
    ] = 10,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The heading.", rich_help_panel="Output")
    ] = None,
    lang: Annotated[
        PageLanguage | None,
        typer.Option(
            help="The language of the headings; by default, that of the posts.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """List the themes and who holds them, what is claimed, contested and unanswered."""
    looks = {"min_confidence": min_confidence, "top": top, "title": title, "lang": lang}
    write_digest(inputs, analysis, edits, questions, output, to, **looks)
