"""`argthread report`: the digest and the thread view, in one HTML file."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...errors import ArgthreadError
from ...report.destination import check_destination, is_stdout, write_text
from ...report.words import PageLanguage
from ..analysis import Analysis
from ..edits import Edits
from ..inputs import Inputs
from ..messages import say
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
    from ...report.page import render_page
    from ...report.words import choose_language

    if not is_stdout(output) and output.suffix.lower() not in (".html", ".htm"):
        raise ArgthreadError(f"a report is a web page: end the name {output} in .html")
    check_destination(output)
    findings = questions.answer(inputs, analysis, edits)
    page = render_page(findings, lang=choose_language(findings.corpus, lang), title=title)
    write_text(page, output)
    if not is_stdout(output):
        say(f"Wrote {output}. Open it in a browser.")
    inputs.finish()
