"""`argthread digest`: what was heard, as Markdown, JSON, DOCX or XLSX."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...errors import ArgthreadError
from ...io.seals import sealed_archive
from ...overwriting import check_replaceable
from ...report.destination import check_destination, is_stdout, write_bytes, write_text
from ...report.words import PageLanguage
from ..analysis import Analysis
from ..edits import Edits
from ..inputs import Inputs
from ..messages import printable
from ..questions import Questions


class Format(StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"
    DOCX = "docx"
    XLSX = "xlsx"
    THEMES = "themes"


_BY_SUFFIX = {
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".txt": Format.MARKDOWN,
    ".json": Format.JSON,
    ".docx": Format.DOCX,
    ".xlsx": Format.XLSX,
    ".csv": Format.THEMES,
}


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
            ".xlsx, or .csv for the themes alone, as a sheet for --themes.",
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
    lang: Annotated[
        PageLanguage | None,
        typer.Option(
            help="The language of the headings; by default, that of the posts.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> None:
    """List the themes and who holds them, what is claimed, contested and unanswered."""
    from ...digest.plain import digest_to_dict
    from ...report.markdown import to_markdown
    from ...report.outline import outline
    from ...report.safe_json import safe_json
    from ...report.words import choose_language

    check_destination(output)
    format = to or _format_of(output)
    if output is not None and not is_stdout(output):
        check_replaceable(output)
    if format in (Format.DOCX, Format.XLSX) and is_stdout(output) and sys.stdout.isatty():
        raise ArgthreadError(f"{format} cannot be shown in a terminal: add --output FILE.{format}")
    findings = questions.answer(inputs, analysis, edits)
    digest = digest_to_dict(findings, min_confidence=min_confidence)
    corpus = findings.corpus
    if format is Format.JSON:
        write_text(safe_json(digest, indent=2) + "\n", output)
    elif format is Format.MARKDOWN:
        blocks = outline(findings, digest, choose_language(corpus, lang), top)
        write_text(printable(to_markdown(blocks)), output)
    elif format is Format.DOCX:
        from ...report.word_document import to_docx

        blocks = outline(findings, digest, choose_language(corpus, lang), top)
        write_bytes(sealed_archive(to_docx(blocks)), output)
    else:
        from ...report.sheets import themes_to_csv, to_xlsx

        if format is Format.THEMES:
            write_text(themes_to_csv(findings, digest), output)
        else:
            write_bytes(to_xlsx(findings, digest, choose_language(corpus, lang)), output)
    inputs.finish()


def _format_of(output: Path | None) -> Format:
    if output is None or is_stdout(output):
        return Format.MARKDOWN
    if output.suffix.lower() not in _BY_SUFFIX:
        raise ArgthreadError(
            f"cannot tell the format of {output} from its name. End it in .md, .json, .docx, .xlsx "
            "or .csv, or add --to FORMAT"
        )
    return _BY_SUFFIX[output.suffix.lower()]
