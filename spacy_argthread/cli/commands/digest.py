"""`argthread digest`: what is claimed, contested and unanswered, as Markdown or JSON."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...errors import ArgthreadError
from ...report.destination import check_destination, is_stdout, write_text
from ...report.words import Language
from ..analysis import Analysis
from ..edits import Edits
from ..inputs import Inputs
from ..messages import printable


class Format(StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"


_BY_SUFFIX = {
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".txt": Format.MARKDOWN,
    ".json": Format.JSON,
}


def digest(
    inputs: Inputs,
    analysis: Analysis,
    edits: Edits,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here instead of stdout. The extension, .md or .json, picks the format.",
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
            help="The length of each list in Markdown. JSON holds everything.",
            rich_help_panel="Output",
        ),
    ] = 10,
    lang: Annotated[
        Language | None,
        typer.Option(
            help="The language of the Markdown's headings; by default, that of the posts.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """List what is claimed and why, what is contested and what went unanswered."""
    from ...digest.claims import gather_claims
    from ...digest.corpus import Corpus
    from ...digest.plain import digest_to_dict
    from ...report.markdown import digest_to_markdown
    from ...report.safe_json import safe_json
    from ...report.words import choose_language

    check_destination(output, [*(inputs.paths or ()), edits.corrections])
    format = to or _format_of(output)
    claims = gather_claims(Corpus.of(edits.apply(analysis.run(inputs, keep_analysed=True))))
    if format is Format.JSON:
        text = safe_json(digest_to_dict(claims, min_confidence=min_confidence), indent=2) + "\n"
    else:
        language = choose_language(claims.corpus, lang)
        text = printable(
            digest_to_markdown(claims, lang=language, top=top, min_confidence=min_confidence)
        )
    write_text(text, output)
    inputs.finish()


def _format_of(output: Path | None) -> Format:
    if output is None or is_stdout(output):
        return Format.MARKDOWN
    if output.suffix.lower() not in _BY_SUFFIX:
        raise ArgthreadError(
            f"cannot tell the format of {output} from its name. End it in .md or .json, or add "
            "--to markdown or --to json"
        )
    return _BY_SUFFIX[output.suffix.lower()]
