"""The `argthread` command. Each subcommand imports what is heavy only when it runs."""

from __future__ import annotations

import gc
from typing import Annotated

import typer

from ..about import __version__
from .commands.analyze import analyze
from .commands.benchmark import benchmark
from .commands.convert import convert
from .commands.demo import demo
from .commands.digest import digest
from .commands.evaluate import evaluate
from .commands.finetune import finetune
from .commands.pretrain import pretrain
from .commands.report import report
from .commands.serve import serve
from .groups import expand_groups
from .messages import guarded

app = typer.Typer(
    name="argthread",
    help="Turn discussion threads into argument graphs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS = (serve, demo, analyze, report, digest, convert, evaluate, finetune, benchmark, pretrain)
for _command in _COMMANDS:
    app.command()(guarded(expand_groups(_command)))


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Importing torch and spaCy makes a million objects that stay. Walking them again and again,
    # and once more at the exit, would be a quarter of a short run.
    gc.set_threshold(50_000, 50)
    try:
        app(prog_name="argthread")
    finally:
        gc.freeze()
