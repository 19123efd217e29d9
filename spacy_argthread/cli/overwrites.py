"""The one check, for every command, that what it writes is no input and nobody's work."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import IO, Any

from ..errors import ArgthreadError
from ..io.files import check_writable
from ..overwriting import check_receipt, check_replaceable, reserved
from ..readers.earlier_runs import note_output, noted_outputs
from ..readers.paths import STDIN, resolve
from ..running.journal import partial_of

_WRITTEN = ("output", "receipt")
_NAMED_INPUTS = ("paths", "gold", "themes")  # these, and every other option that is a Path
_NEVER_READ = (".html", ".htm", ".md", ".markdown", ".graphml", ".argdown", ".ad")

Identity = tuple[int, int] | str


@contextmanager
def sparing_inputs(options: Mapping[str, Any]) -> Iterator[None]:
    """Refuse to run the block if a command with these options would destroy a file."""
    outputs = {
        f"--{name}": Path(options[name])
        for name in _WRITTEN
        if options.get(name) is not None and str(options[name]) != "-"
    }
    written = {name: _identity(path) for name, path in outputs.items()}
    if "--output" not in outputs:
        written["stdout"] = _redirection(sys.stdout)
    for (name, one), (other_name, other) in combinations(written.items(), 2):
        if one is not None and one == other:
            raise ArgthreadError(f"{name} and {other_name} are one file. Give each its own name")

    inputs = list(_inputs(options))
    read = {_identity(path): str(path) for path in inputs if path.exists()}
    if "paths" in options and STDIN in (options["paths"] or [STDIN]):
        read[_redirection(sys.stdin)] = "stdin"
    read.pop(None, None)
    if written.get("stdout") in read:
        raise ArgthreadError(f"will not write to stdout: it goes to {read[written['stdout']]}")
    inside = []
    for path in outputs.values():
        _check(path, read, inputs, is_export="to" in options)
        check_writable(path)
        inside += _check_folders(path, inputs)
    if "--receipt" in outputs:
        check_receipt(outputs["--receipt"])
    if "to" not in options and "--output" in outputs and outputs["--output"].is_file():
        check_replaceable(outputs["--output"])  # a command with formats does so itself
    with ExitStack() as stack:
        if "--output" in outputs:
            stack.enter_context(reserved(outputs["--output"]))
        try:
            yield
        finally:
            for path in filter(Path.is_file, inside):
                note_output(path)


def _inputs(options: Mapping[str, Any]) -> Iterator[Path]:
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is None or name in _WRITTEN:
                continue
            if isinstance(value, Path):
                yield value
            elif name in _NAMED_INPUTS and value != STDIN:
                with suppress(ArgthreadError):  # the command says what is missing
                    yield from map(Path, resolve(value))
            elif name == "model" and os.path.isfile(os.path.join(value, "config.cfg")):
                yield Path(value)


def _check(
    path: Path, read: Mapping[Identity | None, str], inputs: list[Path], *, is_export: bool
) -> None:
    if not is_export and path.is_dir() and not (path / "config.cfg").exists():
        return  # a working folder, to which files are only added
    for target in (path, partial_of(path)):
        if (name := read.get(_identity(target))) is not None:
            alias = "" if name == str(target) else f" ({name})"
            raise ArgthreadError(
                f"will not replace {target}: it is also an input{alias}. Write to another name"
            )
    for source in inputs:
        if path.is_dir() and _is_within(source, path):
            raise ArgthreadError(f"will not replace {path}: it holds the input {source}")


def _check_folders(path: Path, inputs: list[Path]) -> list[Path]:
    """Of the files in an input folder, only one that a run wrote there may be replaced.

    Returns the file if it is such a one, or is about to be.
    """
    target = _real(path)
    if target.suffix.lower() in _NEVER_READ or target.name.startswith(".") or target.is_dir():
        return []
    identity = _identity(path) if path.is_file() else None
    for folder in filter(Path.is_dir, inputs):
        is_inside = _is_within(target, folder)
        if identity is None or target.name in noted_outputs(target.parent):
            if is_inside:
                return [target]
        elif is_inside or any(_identity(file) == identity for file in folder.rglob("*")):
            raise ArgthreadError(
                f"will not replace {path}: it is also an input, in the folder {folder}. Write to "
                "another name"
            )
    return []


def _is_within(path: Path, folder: Path) -> bool:
    return _identity(folder) in map(_identity, _real(path).parents)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _identity(path: Path) -> Identity | None:
    """The same for every name of one file or folder. None for a pipe or a device."""
    try:
        return _of_status(_real(path).stat(), path)
    except OSError:
        return None if os.path.exists(path) else os.path.normcase(_real(path))


def _redirection(stream: IO[str]) -> Identity | None:
    try:
        return _of_status(os.fstat(stream.fileno()), None)
    except (OSError, ValueError, AttributeError):
        return None


def _of_status(status: os.stat_result, path: Path | None) -> Identity | None:
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None
    if status.st_ino:  # some network drives have no file numbers
        return status.st_dev, status.st_ino
    return None if path is None else os.path.normcase(_real(path))
