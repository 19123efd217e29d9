"""`argthread serve`: the workbench."""

from __future__ import annotations

import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..analysis import Analysis
from ..messages import say


def serve(
    analysis: Analysis,
    folder: Annotated[
        Path, typer.Argument(metavar="[FOLDER]", help="Where the projects are kept.")
    ] = Path("~/argthread-projects"),
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes a free one.")
    ] = 0,
    no_open: Annotated[
        bool, typer.Option("--no-open", help="Print the link, and open no browser.")
    ] = False,
    theme_encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The sentence encoder for themes, as for digest.",
            envvar="ARGTHREAD_THEME_ENCODER",
            rich_help_panel="Analysis",
        ),
    ] = None,
) -> None:
    """Analyse, check and report on consultations, in your browser."""
    from ...workbench.server import serve

    def announce(link: str) -> None:
        print(link, flush=True)
        say("The workbench is at that link. Leave this window open, or press Ctrl-C to stop it.")

    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], signal.default_int_handler)  # end as tidily as Ctrl-C
    models = asdict(analysis.models) | {"theme_encoder": theme_encoder}
    serve(folder, models, port=port, open_browser=not no_open, announce=announce)
