"""What `digest` and `report` share: calling `make_digest`, and writing its result."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..api.formats import Format
from ..errors import ArgthreadError
from ..running.routing import MISMATCH, OtherLanguages
from .analysis import Analysis
from .edits import Edits
from .inputs import Inputs
from .messages import printable, say
from .progress import stages
from .questions import Questions

STDOUT = Path("-")


def write_digest(
    inputs: Inputs,
    analysis: Analysis,
    edits: Edits,
    questions: Questions,
    output: Path | None,
    format: Format | None,
    **looks: Any,
) -> None:
    """What is wrong with the output is reported before the analysis."""
    from ..api.making import make_digest
    from ..api.sources import NoPostsError
    from ..overwriting import check_replaceable

    output = None if output == STDOUT else output
    format = format or (Format.of(output) if output else Format.MARKDOWN)
    is_binary = format in (Format.DOCX, Format.XLSX)
    if output:
        check_replaceable(output)
    elif is_binary and sys.stdout.isatty():
        raise ArgthreadError(f"{format} cannot be shown in a terminal: add --output FILE.{format}")
    options = inputs.options() | asdict(analysis.models) | asdict(edits) | questions.keywords()
    try:
        with stages() as show:
            digest = make_digest(
                inputs.paths or "-", progress=show, on_note=say, **options, **looks
            )
    except NoPostsError as error:
        inputs.finish(error.receipt)
        raise
    if output:
        digest.save(output, format)
    elif is_binary:
        sys.stdout.buffer.write(digest.to_bytes(format))
    else:
        text = digest.to_bytes(format).decode()
        sys.stdout.write(printable(text) if format is Format.MARKDOWN else text)
    if output and format is Format.HTML:
        say(f"Wrote {output}. Open it in a browser.")
    for thread in digest.threads:
        if OtherLanguages().add(thread) == MISMATCH:
            inputs.note_other_language(thread, str((thread.model or {}).get("name"))[:2])
    inputs.finish(digest.receipt)
