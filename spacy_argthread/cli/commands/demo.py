"""`argthread demo`: the bundled sample, analysed."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...errors import ArgthreadError, brief
from ...thread import Thread
from .. import messages, tree
from ..analysis import Analysis
from ..outputs import Outputs

SAMPLE = Path(__file__).parents[2] / "data" / "demo" / "en.json"
LANGUAGES = sorted(path.stem for path in SAMPLE.parent.glob("*.json"))


def demo(
    outputs: Outputs,
    analysis: Analysis,
    lang: Annotated[
        str | None,
        typer.Option(help="The sample's language: en or ja. The default is the pipeline's."),
    ] = None,
) -> None:
    """Analyse the bundled sample, an invented civic thread, and show the result.

    Unless --model is given, this uses sm, which needs no download.
    """
    hint = ""
    if analysis.model is None:
        analysis = replace(analysis, model="sm")
        hint = "\nThe other commands use a more accurate pipeline: see it with --model trf"
    outputs.check()
    if lang not in (None, *LANGUAGES):
        raise ArgthreadError(f"--lang must be {' or '.join(LANGUAGES)}, not {brief(lang)}")
    lang = lang or analysis.nlp.lang
    sample = SAMPLE.with_stem(str(lang)) if lang in LANGUAGES else SAMPLE
    thread = Thread.from_dict(json.loads(sample.read_text(encoding="utf-8")))
    name = analysis.llm_model or analysis.analyzer.name_for(thread)
    threads = list(analysis.analyse([thread]))
    if outputs.output is None and outputs.to is None:
        tree.show(threads)
    else:
        outputs.write(threads)
    messages.say(
        f"This thread is invented. Its labels are {name}'s own, mistakes included; "
        f"a percentage is a link's probability.{hint}\nTry your own: argthread analyze FILE"
    )
