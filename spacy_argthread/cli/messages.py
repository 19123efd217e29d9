"""What a command says on stderr, and how it ends."""

from __future__ import annotations

import functools
import io
import os
import re
import sys
import warnings
from collections.abc import Callable
from typing import Any, ParamSpec

import typer
from rich.console import Console
from rich.text import Text

from ..errors import ArgthreadError

EXIT_REFUSED = 1
EXIT_UNUSABLE = 2
EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141

stderr = Console(stderr=True, highlight=False, markup=False, emoji=False)

# Control codes, bidirectional overrides and lone surrogates
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

P = ParamSpec("P")


def printable(text: str) -> str:
    """Show, instead of obeying, the characters with which a text could drive a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str, *, prefix: str = "", style: str = "") -> None:
    stderr.print(Text.assemble((prefix, style), printable(message)), soft_wrap=True)


def warn(message: object, *_: Any, **__: Any) -> None:
    say(str(message), prefix="warning: ", style="yellow")


def error(message: object) -> None:
    say(str(message), prefix="error: ", style="bold red")


def guarded(command: Callable[P, None]) -> Callable[P, None]:
    """Give a command plain warnings, UTF-8 output, and a message in place of a traceback."""

    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            with warnings.catch_warnings():
                warnings.showwarning = warn
                command(*args, **kwargs)
                sys.stdout.flush()
        except BrokenPipeError:  # as in `argthread analyze ... | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(EXIT_PIPE_CLOSED) from None
        except (ArgthreadError, OSError) as problem:
            error(problem)
            raise typer.Exit(EXIT_UNUSABLE) from None
        except KeyboardInterrupt:
            error("interrupted")
            raise typer.Exit(EXIT_INTERRUPTED) from None

    return run
