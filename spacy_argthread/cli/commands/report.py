"""`argthread report`: the digest and the thread view, in one HTML file."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...errors import ArgthreadError
from ...report.destination import check_destination, is_stdout, write_text
from ...report.words import Language
from ..analysis import Analysis
from ..edits import Edits
from ..inputs import Inputs
from ..messages import say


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
    title: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The page's heading.", rich_help_panel="Output"),
    ] = None,
    lang: Annotated[
        Language | None,
        typer.Option(
            help="The language that the page opens in; by default, that of the posts.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """Write a digest and argument maps as one web page that works offline."""
    from ...digest.claims import gather_claims
    from ...digest.corpus import Corpus
    from ...report.page import render_page
    from ...report.words import choose_language

    if not is_stdout(output) and output.suffix.lower() not in (".html", ".htm"):
        raise ArgthreadError(f"a report is a web page: end the name {output} in .html")
    check_destination(output, [*(inputs.paths or ()), edits.corrections])
    corpus = Corpus.of(edits.apply(analysis.run(inputs, keep_analysed=True)))
    page = render_page(gather_claims(corpus), lang=choose_language(corpus, lang), title=title)
    write_text(page, output)
    if not is_stdout(output):
        say(f"Wrote {output}. Open it in a browser.")
    inputs.finish()
